import type { Locator } from "@playwright/test";
import { AGENTS, edit, expect, hold, run, say, tool, when, write } from "../support/index.ts";
import { test } from "./app.ts";

test("an approval takes no focus, ignores input at first, and is answered from the keyboard", async ({
  app,
  page,
  world,
}) => {
  await page.clock.install();
  await app.openChat();
  await world.model.script([hold(), run("touch made")]);
  await app.send("Go");
  await world.model.reached();
  await app.message.fill("still typing");

  // The guard's timer stays stopped from here. The transcript's own brief one is stepped until the card shows.
  await page.clock.pauseAt(Date.now() + 60_000);
  await world.model.release();
  const card = app.region("Run this command?");
  await expect
    .poll(async () => page.clock.runFor(40).then(() => card.isVisible()), { intervals: [50] })
    .toBe(true);
  await expect(app.message).toBeFocused();
  await expect(app.button("Allow once")).toBeDisabled();
  await page.clock.resume();

  await expect(app.button("Allow once")).toBeEnabled();
  await expect(card).toContainText(`Where${world.project}WhoClaudeWhy`);
  expect(world.exists("made")).toBe(false);
  await page.keyboard.press("Control+Shift+Y");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect.poll(() => world.exists("made")).toBe(true);
  await expect(app.message).toBeFocused();
  await expect(app.message).toHaveValue("still typing");
});

test("one key answers a focused card, and an edit shows its place and offers its folder and Accept edits", async ({
  app,
  page,
  world,
}) => {
  const file = world.path("src/sum.py");
  world.write(file, "a\nb\nc\nd\nreturn 0\ne\n");
  const chat = await app.openChat();
  await world.model.script(
    run("touch denied"),
    tool("Read", { file_path: file }),
    edit(file, "0", "1"),
    write(world.path("unasked")),
    say("Mended."),
  );
  await app.send("Go");
  async function press(card: Locator, key: string) {
    await expect(app.button("Allow once", card)).toBeEnabled();
    await page.keyboard.press("Control+Shift+Y");
    await expect(card).toHaveAttribute("data-keys");
    await page.keyboard.press(key);
  }

  const command = app.region("Run this command?");
  await command.getByRole("textbox").pressSequentially("yes");
  // A sentence that was meant for the composer answers nothing.
  await page.keyboard.press("Control+Shift+Y");
  await expect(command).toHaveAttribute("data-keys");
  await page.keyboard.type("try");
  await press(command, "n");
  await expect(app.message).toBeFocused();

  const card = app.region("Edit this file?");
  await expect(card.locator(".diff-number")).toHaveText(["2", "3", "4", "5", "5", "6"]);
  await expect(card).toContainText("In Ask for approval, each change to a file waits for you.");
  await press(card, "a");
  await expect(card.getByRole("textbox", { name: "Rule" })).toHaveValue("Edit(./src/**)");
  await app.button("Back", card).click();
  await press(card, "e");
  await expect(app.transcript).toContainText("Mended.");
  await chat.mode("accept-edits");
  expect([world.exists("denied"), world.exists("unasked")]).toEqual([false, true]);
  expect(world.read(file)).toContain("return 1");
});

test("a project's first session offers rules for its checks, which Settings then lists", async ({
  app,
  page,
  world,
}) => {
  world.write("Cargo.toml", "");
  world.writeScript(`${world.bin}/cargo`, "touch tested");
  const chat = await app.openChat();
  const offer = page.getByRole("note", { name: "This project's checks" });
  await expect(offer).toContainText("Bash(cargo test *)");
  const second = await world.chat({ agent: "claude" });
  expect(await chat.client.call("starter_rules", { session: second.id })).toEqual([]);
  await app.button("Allow in this project").click();
  await expect(offer).toBeHidden();
  await world.model.script(run("cargo test --all"));
  expect((await chat.turn()).requests).toEqual([]);
  expect(world.exists("tested")).toBe(true);

  await app.openSettings();
  await app.button("Rules").click();
  await app.picker("Whose rules").click();
  await page.getByRole("menuitemradio").last().click();
  await app.button("Remove Bash(cargo test *)").click();
  const allow = ["clippy", "check", "build"].map((verb) => `Bash(cargo ${verb} *)`);
  await expect.poll(() => app.saved()).toEqual({ projects: { [world.project]: { allow } } });
});

for (const agent of AGENTS) {
  test(`${agent}: a change is shown whole, with hidden characters spelled out`, async ({ app, world }) => {
    await app.openChat({ agent });
    await world.model.script(write(world.path("note.txt"), "plain\nsafe\u202Etxt.exe\u200B\n"));
    await app.send("Go");
    const card = app.region("Write this file?");
    await expect(card.locator("code")).toHaveText(["plain", "safeU+202Etxt.exeU+200B"]);
    await app.button("Deny", card).click();
    await expect(app.row("Go")).toContainText("Done");
    expect(world.exists("note.txt")).toBe(false);
  });

  test(`${agent}: what is allowed for the session is not asked again`, async ({ app, world }) => {
    await app.openChat({ agent });
    const command = run("touch made", { escalate: true });
    await world.model.script(command);
    await app.send("Go");
    await app.button("Allow for this session").click();
    await expect(app.row("Go")).toContainText("Done");
    world.remove("made");
    await world.model.script(command, say("Made again."));
    await app.send("Again");
    await expect(app.transcript).toContainText("Made again.");
    expect(world.exists("made")).toBe(true);
  });
}

test("a subagent's request names it, and its work is folded under its call", async ({ app, world }) => {
  await app.openChat();
  await world.model.script(
    when("Delegate", tool("Agent", { description: "Errand boy", prompt: "Do the errand" })),
    when("Do the errand", run("touch errand")),
  );
  await app.send("Delegate");
  await expect(app.region("Run this command?")).toContainText("A subagent of Claude: Errand boy");
  await app.button("Allow once").click();
  await expect.poll(() => world.exists("errand")).toBe(true);
  await expect(app.fold(/^Run touch errand/)).toBeHidden();
  await app.fold(/^Subagent Errand boy/).click();
  await expect(app.fold(/^Run touch errand/)).toBeVisible();
});

test("a question is answered with picks and the person's own words", async ({ app, page, world }) => {
  await app.openChat();
  const options = ["Red", "Blue"].map((label) => ({ label, description: `${label} paint` }));
  const questions = [{ question: "Which colours?", header: "Paint", multiSelect: true, options }];
  await world.model.script(tool("AskUserQuestion", { questions }), say("Painting."));
  await app.send("Go");
  await page.getByRole("checkbox", { name: /^Blue/ }).check();
  await page.getByRole("textbox", { name: "Your own answer" }).fill("mauve");
  await app.button("Answer").click();
  await expect(app.transcript).toContainText("Painting.");
  expect((await world.model.lastRequest()).results.join()).toContain("Blue, mauve");
});

test("a plan is reviewed while the pill says that the agent is planning", async ({ app, world }) => {
  const chat = await app.openChat();
  await world.model.script(tool("EnterPlanMode"));
  await chat.turn();
  await expect(app.picker("Permissions")).toContainText("Planning");
  const [file] = /\/[^\s"\\]+\/plans\/[\w-]+\.md/.exec(
    JSON.stringify((await world.model.lastRequest()).body),
  )!;
  await world.model.script(write(file, "# Dig a hole\n"), tool("ExitPlanMode"));
  await app.send("Show me");
  await expect(
    app.region("Go ahead with this plan?").getByRole("heading", { name: "Dig a hole" }),
  ).toBeVisible();
  await app.button("Approve the plan").click();
  await expect(app.picker("Permissions")).toHaveText("Permissions: Ask for approval");
});

test("a request that another client answers goes away here", async ({ app, world }) => {
  const chat = await app.openChat();
  await world.model.script(run("touch made"));
  await app.send("Go");
  await expect(app.button("Allow once")).toBeEnabled();
  await chat.deny(await chat.nextRequest(), "Not today");
  await expect(app.button("Allow once")).toBeHidden();
  await expect(app.fold(/^You denied/)).toContainText("Not today");
});
