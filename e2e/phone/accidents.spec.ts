// Double taps, and a phone that is turned.

import { pressTwice } from "../browser/presses.ts";
import { expect, run, tool } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { PHONE, test } from "./support.ts";

test("a double tap on the mode pill grants nothing", async ({ phone, world }) => {
  const chat = await world.chat({ agent: "claude", mode: "ask" });
  await phone.pair();
  await phone.openSession("Untitled chat");
  await chat.mode("ask");
  // Without its footnote, the drawer has a way to Full access just where the pill was.
  await phone.page.evaluate(() => document.styleSheets[0].insertRule(".menu-note { display: none }"));
  const opened = () => phone.button("Close", phone.drawer).tap({ trial: true });
  expect(await pressTwice(phone.picker("Permissions"), "finger", opened)).toMatch(/^Full access/);
  await phone.drawer.getByRole("button", { name: /^Accept edits/ }).tap();
  expect(await chat.mode("accept-edits")).toMatchObject({ chosen: "accept-edits" });
});

test("a double tap on Merge… merges nothing", async ({ phone, page, world }) => {
  const task = await newTask(world);
  world.write(`${task.folder}/new.txt`, "new");
  await (await world.client()).call("commit_changes", { folder: task.folder, message: "Add" });
  await phone.pair();
  await phone.go("Sessions");
  await page.locator(".task-link").tap();
  await page
    .getByRole("button", { name: /changes/i })
    .first()
    .tap();
  const opened = () => phone.button("Close", phone.drawer).tap({ trial: true });
  expect(await pressTwice(phone.button("Merge…"), "finger", opened)).toBe("Merge");
  await phone.button("Close", phone.drawer).tap();
  expect(world.exists("new.txt")).toBe(false);
});

test("an answer that moves up under the finger ignores it for a moment", async ({ phone, page, world }) => {
  const chats = [];
  for (const file of ["first", "second"]) {
    const chat = await world.chat({ agent: "claude" });
    await world.model.script(run(`touch ${file}`));
    await chat.send("Go");
    chats.push({ chat, request: await chat.nextRequest() });
  }
  await page.clock.install();
  await phone.pair();
  const allow = phone.button("Allow once");
  await allow.last().tap({ trial: true });
  await allow.first().scrollIntoViewIfNeeded();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  const [{ chat, request }, second] = chats;
  const answer = { type: "deny", note: null } as const;
  await chat.client.call("answer_request", { session: chat.id, position: request.position, answer });
  await expect(allow).toHaveCount(1);
  await page.clock.runFor(50);
  const { x, y } = (await allow.boundingBox())!;
  await page.touchscreen.tap(x + 20, y + 20);
  await page.clock.resume();
  await phone.button("Deny").tap();
  await second.chat.turnEnded();
  expect(world.exists("second")).toBe(false);
});

test("a note and an answer in the making survive rotation, leaving and a reload", async ({
  phone,
  page,
  world,
}) => {
  const chat = await world.chat({ agent: "claude" });
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which colour?", header: "Colour", multiSelect: false, options }];
  await world.model.script(run("touch made"), tool("AskUserQuestion", { questions }));
  await chat.send("Go");
  await phone.pair();
  const { width, height } = PHONE.viewport;
  for (const [name, answer] of [
    ["Note for the agent", "Deny"],
    ["Your own answer", "Answer"],
  ]) {
    const field = page.getByRole("textbox", { name });
    await phone.go("Inbox");
    await field.fill(`Typed before ${answer}`);
    await phone.openSession("Go");
    await page.locator(".request-line").tap();
    await expect(field).toHaveValue(`Typed before ${answer}`);
    await page.setViewportSize({ width: height, height: width });
    await expect(phone.drawer).toBeHidden();
    await expect(field).toHaveValue(`Typed before ${answer}`);
    await page.reload();
    await phone.button(answer).tap();
    await page.setViewportSize({ width, height });
    await phone.back();
  }
  await chat.turnEnded();
  expect(JSON.stringify(await world.model.lastRequest())).toMatch(/Typed before Deny.*Typed before Answer/);
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Typed");
});

test("removing a session leads back to the list, and Back is right after the phone was turned", async ({
  phone,
  page,
  world,
}) => {
  const client = await world.client();
  for (const title of ["First", "Second"])
    await client.call("rename_session", { session: (await world.chat({ agent: "claude" })).id, title });
  await phone.pair();
  await phone.openSession("First");
  await phone.button("Session actions").tap();
  await phone.button("Remove…", phone.drawer).tap();
  await phone.button("Remove", phone.drawer).tap();
  await expect(page.locator(".session-link")).toHaveText([/Second/]);

  await page.setViewportSize({ width: PHONE.viewport.height, height: PHONE.viewport.width });
  await phone.row("Second").tap();
  await expect(phone.message).toBeVisible();
  await page.setViewportSize(PHONE.viewport);
  await phone.back();
  await expect(phone.row("Second")).toBeVisible();
  await expect(phone.message).toBeHidden();
});

test("pairing again replaces the phone's row, which can be renamed", async ({ phone, desk, world }) => {
  const ids = async () => (await (await world.client()).call("list_devices")).devices.map(({ id }) => id);
  await phone.pair();
  const before = await ids();
  await phone.pair();
  const [id, ...others] = await ids();
  expect([others, before.includes(id)]).toEqual([[], false]);

  expect(await world.reins(["devices", "rename", id, " "])).toMatchObject({ code: 1 });
  await world.reins(["devices", "rename", id, "Work phone"]);
  await desk.openSettings();
  await desk.button("Devices").click();
  await desk.button("Rename Work phone").click();
  await desk.page.getByRole("textbox", { name: "Name" }).fill("Old phone");
  await desk.page.keyboard.press("Enter");
  await expect.poll(async () => (await world.reins(["devices"])).stdout).toContain("Old phone");
});
