// What keeps the screen calm: finished turns in the inbox, one row for a task, folded calls, panes, the palette and Back.

import { DENY, Driver } from "../gate/support.ts";
import { expect, fail, run, say, write } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { test } from "./app.ts";

test("a turn that ends out of sight notifies once, and waits in the inbox until it is opened", async ({
  app,
  page,
  context,
  world,
}) => {
  const shown: string[] = [];
  await context.exposeFunction("record", (text: string) => shown.push(text));
  await context.addInitScript(`window.Notification = class {
    static permission = "granted";
    constructor(title, { body }) { record(title + " | " + body); }
    close() {}
  }`);
  const chat = await app.openChat();
  await chat.turn("Count the herons");
  await expect(page.locator(".turn-line")).toBeVisible();
  await chat.sessionWhere((session) => !session.unread);
  await app.button("Settings").click();
  const other = await context.newPage();
  await other.goto(page.url());
  await app.button("Decisions", other).click();

  await chat.turn("Again");
  await expect.poll(() => shown).toEqual(["Claude has finished: Count the herons | Ready to review."]);
  await world.reins(["run", "claude", "A script has its answer"]);
  const failing = await world.chat({ agent: "claude" });
  await world.model.script(fail(401));
  await failing.turn("Count the storks");
  await expect
    .poll(() => shown.slice(1))
    .toEqual([expect.stringMatching(/^Claude failed: Count the storks/)]);

  await app.button("Inbox").click();
  const ready = app.region("Ready to review").getByRole("listitem");
  await expect(ready).toHaveText([/storks.*Failed/, /herons.*Done/]);
  await ready.last().click();
  await expect(app.transcript).toContainText("Again");
  await chat.sessionWhere((session) => !session.unread);
  await page.goBack();
  await expect(ready).toHaveCount(1);
  await app.button("Mark all as read").click();
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
});

test("twenty tasks fit, each on one row with its lines and its mode, and one pill says the mode", async ({
  app,
  page,
  world,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  for (let count = 1; count < 20; count++)
    await world.terminal({ task: (await newTask(world, { name: `task-${count}` })).id });
  const task = await newTask(world, { name: "herons", mode: "bypass" });
  await world.model.script(run("seq 3 > herons.txt"));
  await (await world.chat({ agent: "claude", task: task.id })).turn("Count them");
  await app.open();
  const rows = page.locator(".task-link");
  await expect(rows).toHaveCount(20);
  await expect(rows.last()).toBeInViewport({ ratio: 1 });
  await expect(rows.first()).toHaveText(/^herons.*Done\+3Full access(now|1m)$/);
  await expect(rows.first()).toHaveAttribute(
    "title",
    /^Count them\nClaude · Full access · \d+ MB of memory$/,
  );

  await rows.first().click();
  await expect(app.picker("Permissions")).toContainText("Full access");
  await expect(page.locator(".picker:is(.badge, .pill):has(.mode-name)")).toHaveCount(1);
  await app.button("New tab").click();
  await page.getByRole("menuitem", { name: "Shell" }).click();
  await expect(page.getByRole("list", { name: "herons" }).getByRole("listitem")).toHaveCount(2);
  await expect(page.locator(".picker.badge")).toHaveText("Task mode: Full access");
});

test("an agent's terminal is named after its first prompt", async ({ world }) => {
  for (const agent of ["claude", "codex"] as const) {
    const driver = await Driver.start(world, { agent, surface: "terminal" }, "ask");
    await driver.turn([], DENY);
    await driver.turn([], DENY);
    expect((await driver.view.sessionWhere((session) => session.title !== "")).title).toBe("Begin 1");
  }
});

test("finished calls fold into a summary while the turn shows its time, and search still finds one", async ({
  app,
  page,
  world,
}) => {
  await app.openChat({ mode: "bypass" });
  await world.model.script(
    run("echo egret"),
    run("false"),
    write(world.path("a.txt"), "1\n2\n"),
    run("until [ -e go ]; do sleep 0.1; done"),
    say("One line\nAnother line"),
  );
  await app.send("Go");
  await expect(app.fold(/^2 commands, 1 edit/)).toContainText("+21 failed");
  await expect(app.fold(/^Run /)).toHaveText([/until/]);
  await expect(page.locator(".running-time")).toHaveText(/^([2-9]|\d\d) s$/);
  world.write("go", "");
  await expect(app.transcript.getByText("Another line")).toHaveJSProperty(
    "innerText",
    "One line\nAnother line",
  );
  await app.fold(/^3 commands, 1 edit/).click();
  await expect(app.fold(/^Run /)).toHaveCount(3);
  await app.fold(/^3 commands/).press("Enter");
  await expect(app.fold(/^Run /)).toHaveCount(0);

  await page.keyboard.press("Control+Shift+F");
  await page.keyboard.type("egret");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Output" })).toHaveText("egret");
});

test("Mermaid is drawn as a picture that loads nothing, and stays text where it cannot be", async ({
  app,
  page,
  world,
}) => {
  await app.openChat();
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const planted = `<img src='${new URL(page.url()).origin}/planted'>`;
  const block = (code: string) => "```mermaid\n" + code + "\n```\n\n";
  await world.model.script(
    say(block(`graph LR\n A["${planted}"] --> B[Paid]`) + block("nonsense here") + "Done."),
  );
  await app.send("Draw it");
  const picture = app.transcript.getByRole("img", { name: /^graph LR/ });
  await expect
    .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(100);
  await expect(app.transcript.locator("pre")).toHaveText(["nonsense here"]);
  expect(fetched.filter((url) => /planted|fonts\.g/.test(url))).toEqual([]);
});

test("no pane gets too narrow, and a tab can be dropped anywhere on one", async ({ app, page, world }) => {
  const shell = await world.terminal();
  await shell.client.call("rename_session", { session: shell.id, title: "First" });
  await app.open();
  await app.row("First").click();
  await expect(app.screen).toContainText("$");
  for (let count = 0; count < 4; count++) await page.keyboard.press("Control+Shift+D");
  const panes = page.locator(".pane");
  await expect(panes).toHaveCount(5);
  const narrowest = () => panes.evaluateAll((all) => Math.min(...all.map((pane) => pane.clientWidth)));
  await expect.poll(narrowest).toBeGreaterThanOrEqual(239);
  await page.getByRole("tab", { name: "First" }).dragTo(panes.nth(2).locator(".pane-body"));
  await expect(panes).toHaveCount(4);
  await expect(panes.nth(1).getByRole("tab")).toHaveText(["First"]);
});

test("the open tab stays in sight when the window gets narrow", async ({ app, page, world }) => {
  const task = await newTask(world);
  const titles = ["First", "Second", "Third", "Fourth", "Fifth"];
  for (const title of titles) {
    const shell = await world.terminal({ task: task.id });
    await shell.client.call("rename_session", { session: shell.id, title });
  }
  await app.open();
  for (const title of titles) await app.row(title).click();
  await expect(page.getByRole("tab")).toHaveCount(5);
  await page.setViewportSize({ width: 480, height: 800 });
  await expect(page.getByRole("tab", { name: "First" })).not.toBeInViewport();
  await expect(page.getByRole("tab", { name: "Fifth" })).toBeInViewport({ ratio: 0.9 });
});

test("the palette has the screen's actions, and finds a session by its agent and without accents", async ({
  app,
  page,
  world,
}) => {
  const task = await newTask(world, { name: "work" });
  world.write(`${task.folder}/a.txt`, "1\n");
  const chat = await world.chat({ agent: "codex", task: task.id });
  await chat.client.call("rename_session", { session: chat.id, title: "Résumé café" });
  await app.open();
  async function choose(text: string, name: string) {
    await page.keyboard.press("Control+K");
    await page.keyboard.type(text);
    await expect(page.getByRole("dialog").getByRole("option").first()).toContainText(name);
    await page.keyboard.press("Enter");
  }
  await choose("codex cafe", "Résumé café");
  await expect(app.button("Commit…")).toBeEnabled();
  await choose("commit", "Commit…");
  await expect(page.getByRole("dialog")).toContainText("a.txt");
  await page.keyboard.press("Escape");
  await choose("rename task", "Rename task…");
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("work");
});

test("Back goes through the sessions that were open, and past one that has been removed", async ({
  app,
  page,
  world,
}) => {
  const [client, ids] = [await world.client(), [] as string[]];
  await app.open();
  for (const title of ["First", "Second", "Third"]) {
    const { id } = await world.terminal();
    ids.push(id);
    await client.call("rename_session", { session: id, title });
    await app.row(title).click();
    await expect(page).toHaveTitle(`${title} · Reins`);
  }
  await page.goBack();
  await expect(page).toHaveTitle("Second · Reins");
  await page.goForward();
  await expect(page).toHaveTitle("Third · Reins");
  await client.call("remove_session", { session: ids[1] });
  await expect(app.row("Second")).toBeHidden();
  await page.goBack();
  await expect(page).toHaveTitle("First · Reins");
});
