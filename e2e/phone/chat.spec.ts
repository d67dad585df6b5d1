import { AGENTS, expect, run, say } from "../support/index.ts";
import { commit, status } from "../tasks/support.ts";
import { bottomOf, test } from "./support.ts";

for (const agent of AGENTS) {
  test(`${agent}: a phone pairs, approves a command, then changes the mode, which the desk and the agent follow`, async ({
    phone,
    desk,
    world,
  }) => {
    const chat = await desk.openChat({ agent });
    await world.model.script(run("touch approved", { escalate: true }));
    await chat.send("Go");
    await phone.pair();
    await expect(phone.navigation.getByRole("button", { name: "Inbox 1" })).toHaveAttribute(
      "aria-current",
      "page",
    );
    await expect(phone.button("Allow once")).toBeEnabled();
    expect(world.exists("approved")).toBe(false);
    await phone.button("Allow once").tap();
    await chat.turnEnded();
    expect(world.exists("approved")).toBe(true);

    await phone.openSession("Go");
    await phone.picker("Permissions").tap();
    await desk.picker("Permissions").click();
    await expect(desk.page.getByRole("menuitemradio")).toHaveCount((await chat.mode()).offered.length);
    const wording = await desk.page.locator(".menu-item").allTextContents();
    await expect(phone.drawer.locator(".menu-item")).toHaveText(wording);
    const warning = "[data-warning] .option-label";
    const colour = await desk.page.locator(warning).evaluate((label) => getComputedStyle(label).color);
    await expect(phone.drawer.locator(warning)).toHaveCSS("color", colour);
    await desk.page.keyboard.press("Escape");

    await phone.button("Full access for 30 minutes").tap();
    await expect(phone.drawer).toBeHidden();
    await expect(desk.picker("Permissions")).toContainText(/Full access.*(30|29)m/);
    await world.model.script(run("touch ../unasked"), say("Made it."));
    await phone.message.fill("Again");
    await phone.button("Send").tap();
    await expect(desk.transcript).toContainText("Made it.");
    expect(world.exists("../unasked")).toBe(true);

    await phone.pick(phone.picker("Permissions"), "Ask for approval");
    await expect(desk.picker("Permissions")).not.toContainText("Full access");
    await world.model.script(run("touch denied", { escalate: true }), say("Left it."));
    await chat.send("Once more");
    await phone.page.getByRole("button", { name: /^Run this command\?/ }).tap();
    await phone.button("Deny", phone.drawer).tap();
    await expect(phone.transcript).toContainText("Left it.");
    expect(world.exists("denied")).toBe(false);
  });
}

test("the drawer holds the focus, swipes shut, and gives the focus back", async ({ phone, page, world }) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.mode();
  await phone.open();
  await phone.openSession("Untitled chat");
  await phone.picker("Permissions").tap();
  await expect(phone.drawer).toBeFocused();
  const stops = await phone.drawer.getByRole("button").count();
  for (const key of ["Tab", "Shift+Tab"]) {
    for (let press = 0; press < stops + 2; press++) {
      await page.keyboard.press(key);
      await expect(phone.drawer.locator("button:focus")).toHaveCount(1);
    }
  }
  await phone.swipe(phone.drawer.getByRole("button", { name: /^Ask for approval/ }), 380);
  await expect(phone.drawer).toBeHidden();
  await expect(phone.picker("Permissions")).toBeFocused();
  expect(chat.session.mode?.chosen).toBe("ask");

  await phone.picker("Model").tap();
  await phone.drawer.getByRole("button", { name: /^Haiku/ }).tap();
  await chat.until(() => chat.state.choice.model === "haiku", "the model to change");
});

test("a long command is shown to its end, and everything keeps above the keyboard", async ({
  phone,
  page,
  world,
}) => {
  const chat = await world.chat({ agent: "claude" });
  const command = `echo ${"long ".repeat(400)}> first; touch the-last-part`;
  await world.model.script(run(command));
  await chat.send("Go");
  await phone.open();
  await phone.openSession("Go");
  await phone.message.tap();
  const keyboard = await phone.raiseKeyboard();
  expect(await bottomOf(page.locator(".composer"))).toBeLessThanOrEqual(keyboard);

  await page.getByRole("button", { name: /^Run this command\?/ }).tap();
  const shown = phone.drawer.locator("pre");
  await expect(shown).toHaveText(command);
  expect(
    await shown.evaluate((pre) => pre.scrollWidth - pre.clientWidth + pre.scrollHeight - pre.clientHeight),
  ).toBe(0);
  await page.getByRole("textbox", { name: "Note for the agent" }).tap();
  expect(await bottomOf(phone.drawer)).toBeLessThanOrEqual(keyboard);
  await phone.button("Allow once").tap();
  await chat.turnEnded();
  expect(world.exists("the-last-part")).toBe(true);
  await expect(phone.drawer).toBeHidden();
  await phone.message.tap();
  await expect(phone.message).toBeFocused();
});

test.describe(() => {
  test.use({ inPlace: false });

  test("a task is started, commented on and committed, and Back retraces the way", async ({
    phone,
    page,
    world,
  }) => {
    commit(world, world.project, { "rate.ts": "export const RATE = 1;\n" });
    await world.model.script(run("sed -i s/1/0.9/ rate.ts"), say("Lowered."));
    await phone.open();
    await phone.go("New");
    await page.getByRole("textbox", { name: "First prompt" }).fill("Lower the rate");
    await phone.pick(phone.picker("Permissions"), "Full access");
    await phone.button("Start chat").tap();
    await expect(phone.transcript).toContainText("Lowered.");

    await phone.button("Changes").tap();
    await page.locator(".diff-line", { hasText: "RATE = 0.9" }).tap();
    await page.keyboard.type("Make it a fifth off");
    await world.model.script(run("sed -i s/0.9/0.8/ rate.ts"));
    await phone.button("Send 1 comment").tap();
    await expect(phone.region("Changes")).toContainText("RATE = 0.8");
    await phone.button("Commit…").tap();
    await phone.button("Commit", phone.drawer).tap();
    await expect(phone.region("Changes")).toContainText("Committed.");
    const [task] = await (await world.client()).call("list_tasks");
    expect(world.git("show", `${task.branch}:rate.ts`)).toContain("0.8");
    expect(status(world, task.folder)).toBe("");

    await page.goBack();
    await expect(phone.message).toBeVisible();
    await page.reload();
    await expect(phone.message).toBeVisible();
    await page.goBack();
    await expect(page.getByText("Nothing needs you")).toBeVisible();
    await page.goForward();
    await expect(phone.message).toBeVisible();
  });
});
