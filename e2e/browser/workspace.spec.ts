import { expect, run, say } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { App, test } from "./app.ts";

test("a wrong link is told apart from a host that is down, and the right one then works", async ({
  app,
  page,
  world,
}) => {
  const { link, token } = await world.serve();
  await page.goto(link.replace(token, "wrong"));
  await expect(page.getByText("This link does not open Reins")).toBeVisible();
  await page.goto(link);
  await expect(app.button("Continue")).toBeVisible();
});

test("a pick before starting is for that session only", async ({ app, page }) => {
  await app.open();
  await app.pick(app.picker("Permissions"), "Full access");
  await expect(page.getByText("Starts in Full access, set by this session's own choice.")).toBeVisible();
  await app.button("Start chat").click();
  await expect(app.picker("Permissions")).toHaveAttribute("data-confirmed", "true");
  await expect(app.row("Untitled chat")).toContainText("Full access");

  await page.keyboard.press("Control+Shift+O");
  await expect(page.getByText("Starts in Ask for approval, set by Agent Permissions.")).toBeVisible();
  expect(app.saved()).toEqual({});
});

test("a session is renamed, stopped and removed", async ({ app, page }) => {
  const chat = await app.openChat();
  async function choose(item: string) {
    await app.button("Session actions").click();
    await page.getByRole("menuitem", { name: item }).click();
  }
  await choose("Rename…");
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
  await page.keyboard.type("Tidy up\n");
  await expect(app.row("Tidy up")).toBeVisible();
  await choose("Stop");
  await chat.sessionWhere(({ running }) => !running);
  await choose("Remove…");
  await app.button("Remove").click();
  await expect(app.row("Tidy up")).toBeHidden();
  await expect(app.button("Start chat")).toBeVisible();
});

test("the keyboard reaches sessions, their mode and the list of shortcuts", async ({ app, page, world }) => {
  await world.terminal();
  const chat = await app.openChat();
  await page.keyboard.press("Control+Shift+BracketRight");
  await expect(app.screen).toContainText("$");
  await page.keyboard.press("Control+Shift+BracketLeft");
  await expect(app.message).toBeFocused();

  await page.keyboard.press("Control+Shift+M");
  await expect(page.getByRole("menu")).toBeVisible();
  await expect(page.getByRole("menuitemradio").first()).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await chat.mode("accept-edits");
  await page.keyboard.press("Control+/");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("New chat");
});

test("the theme follows the system until one is chosen, which is remembered", async ({ app, page }) => {
  await app.openSettings();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await app.button("General").click();
  await page.getByRole("radio", { name: "Light" }).check();
  await page.reload();
  await expect(page.getByRole("radio", { name: "Light" })).toBeChecked();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("the first screen loads nothing that it does not show, and a waiting chat is still", async ({
  app,
  page,
  world,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await app.open();
  await expect(app.button("Start chat")).toBeEnabled();
  expect(fetched.filter((url) => /Terminal|Settings|Chat|highlight|wasm/.test(url))).toEqual([]);

  await world.model.script(run("touch made"));
  await page.getByRole("textbox", { name: "First prompt" }).fill("Go");
  await app.button("Start chat").click();
  await expect(app.button("Allow once")).toBeEnabled();
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("a task's tabs and splits come back after the host is killed, and resume one process each", async ({
  app,
  page,
  world,
}) => {
  const task = await newTask(world, { name: "fix-login" });
  const chat = await world.chat({ agent: "claude", task: task.id });
  await chat.turn("Remember the walrus");
  const watched = new Set<number>();
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      if (typeof payload !== "string") return;
      const { command, params } = JSON.parse(payload);
      if (command === "watch_terminal") watched.add(params.stream);
      if (command === "unwatch") watched.delete(params.stream);
    }),
  );
  await app.open();
  await expect(app.row("walrus").getByRole("img", { name: "Unread" })).toBeVisible();
  await expect(app.row("walrus")).toHaveAttribute("title", /\d MB/);
  await app.row("fix-login").click();
  await expect(app.region("Changes")).toBeVisible();
  await chat.sessionWhere(({ unread }) => !unread);

  await app.button("New tab").click();
  await page.getByRole("menuitem", { name: "Shell" }).click();
  await expect(app.screen).toContainText("$");
  await page.keyboard.type("touch here\n");
  await expect.poll(() => world.exists(`${task.folder}/here`)).toBe(true);
  expect(watched.size).toBe(1);
  await page.keyboard.press("Control+Shift+Comma");
  await expect(app.message).toBeFocused();
  await expect.poll(() => watched.size).toBe(0);

  await page.keyboard.press("Control+Shift+D");
  await expect(app.screen).toContainText("touch here");
  await expect(app.message).toBeFocused();
  await page.keyboard.press("Control+Semicolon");
  await expect(page.locator(".xterm textarea")).toBeFocused();
  const divider = page.getByRole("separator", { name: "Split" });
  await divider.press("ArrowLeft");
  await expect(divider).not.toHaveAttribute("aria-valuenow", "50");
  const share = await divider.getAttribute("aria-valuenow");

  const other = new App(await page.context().newPage(), world);
  await other.open();
  await other.page.getByRole("tab", { name: "Shell" }).press("Delete");
  await expect(other.page.getByRole("tab")).toHaveText(["Remember the walrus"]);
  await other.page.close();

  await world.restart("kill");
  await page.reload();
  await expect(page.getByRole("tab")).toHaveText(["Shell", "Remember the walrus"]);
  await expect(divider).toHaveAttribute("aria-valuenow", share!);
  const client = await world.client();
  const running = async () => Object.keys(await client.call("read_memory")).length;
  expect(await running()).toBe(0);
  await page.getByRole("button", { name: /^(Restart|Start again)$/ }).click();
  await world.model.script(say("Still here."));
  await app.send("Go on");
  await expect(app.transcript).toContainText("Still here.");
  expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the walrus");
  expect(world.processes().filter(({ command }) => /^\S*claude .*stream-json/.test(command))).toHaveLength(1);
  expect(await running()).toBe(2);
});

test("a search opens a long chat at its hit, and takes the query as text", async ({ app, page, world }) => {
  const chat = await world.chat({ agent: "claude" });
  const filler = Array.from({ length: 130 }, (_, line) => say(`Line ${line}`));
  await world.model.script([
    ...filler.slice(0, 20),
    say("The <b>walrus</b> is NOT here."),
    ...filler.slice(20),
  ]);
  await chat.turn("Count");
  const { stdout } = await world.reins(["search", "--json", '"WALR', "not*"]);
  expect(JSON.parse(stdout)).toEqual([
    { session: chat.id, position: 21, author: "agent", text: "The <b>walrus</b> is NOT here." },
  ]);

  await app.open();
  await page.keyboard.press("Control+K");
  await page.keyboard.type("walrus\n");
  await expect(page.getByRole("option")).toContainText("The <b>walrus</b> is NOT here.");
  await page.keyboard.press("Enter");
  await expect(app.transcript.locator("[data-found]")).toContainText("walrus");
  await expect(app.transcript.locator("[data-found]")).toBeInViewport();
  await expect(app.button("Latest")).toBeVisible();
});

test("keys are remapped, and a terminal keeps its own and can be searched and restyled", async ({
  app,
  page,
  world,
}) => {
  await world.terminal();
  await app.openSettings();
  await app.button("General").click();
  await app.pick(app.picker("Terminal colours"), "Midnight");
  await app.button("Keyboard").click();
  await app.picker("Keys for Inbox").click();
  await page.keyboard.press("Control+Shift+O");
  await expect(page.getByText("Same keys as")).toHaveText([/New chat/, /Inbox/]);
  await page.reload();
  await expect(app.picker("Keys for Inbox")).toContainText("CtrlShiftO");
  await page.keyboard.press("Control+Shift+O");
  await expect(page).toHaveTitle("Inbox · Reins");

  await page.keyboard.press("Control+K");
  await page.keyboard.type("shell\n");
  await expect(app.screen).toContainText("$");
  await expect(page.locator(".terminal-view")).toHaveCSS("color-scheme", "dark");
  await page.keyboard.type("echo needle$((6 * 7)); seq 200; echo ready$((1 + 1)); cat -v\n");
  await expect(app.screen).toContainText("ready2");
  await page.keyboard.press("Control+K");
  await expect(app.screen).toContainText("^K");
  const rows = await app.screen.locator("> div").count();
  await page.keyboard.press("Control+Equal");
  await expect.poll(() => app.screen.locator("> div").count()).toBeLessThan(rows);

  await page.keyboard.press("Control+Shift+P");
  await page.keyboard.type("find in\nNEEDLE42");
  await expect(page.getByRole("search")).toContainText("1 of 1");
  await expect(app.screen).toContainText("needle42");
  await page.keyboard.press("Escape");
  await expect(page.locator(".xterm textarea")).toBeFocused();
});
