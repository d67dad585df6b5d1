// Requests outside their chat, "Always", notifications, and what the badge says of time and of the gate.

import { deployer, Driver, forbidHooks, rules, sent } from "../gate/support.ts";
import { expect, say } from "../support/index.ts";
import { test } from "./app.ts";

const NEXT = "Control+Shift+Y";
const COMMAND = "Run this command?";

test("the inbox holds a chat's and a terminal's requests, and is worked through from the keyboard", async ({
  app,
  page,
  world,
}) => {
  world.writeSettings(rules({ ask: ["Bash(deploy *)"] }));
  const deploy = deployer(world, "bypass");
  const chat = await Driver.start(world, { agent: "claude", surface: "chat" }, "bypass");
  await chat.begin(deploy("first"));
  await chat.inbox.next();
  await world.model.clear();
  const terminal = await Driver.start(world, { agent: "codex", surface: "terminal" }, "bypass");
  await terminal.begin(deploy("second"));
  await app.open();
  await expect(page).toHaveTitle(/^\(2\) /);

  const [first, second] = ["first", "second"].map((file) => app.region(COMMAND).filter({ hasText: file }));
  for (const card of [first, second, first]) {
    await page.keyboard.press(NEXT);
    await expect(card).toBeFocused();
  }

  await app.button("Inbox 2").click();
  await expect(second).toContainText(`Where${world.project}WhoCodexWhyThe user's ask rule Bash(deploy *)`);
  await expect(app.button("Always…")).toBeHidden();
  await expect(app.button("Allow once", first)).toBeEnabled();
  await page.keyboard.press(NEXT);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect.poll(() => world.exists("first")).toBe(true);
  await expect(second).toBeFocused();

  await second.getByRole("textbox").fill("Half a thou");
  await terminal.inbox.answer(terminal.inbox.items.at(-1)!, { type: "deny", note: null });
  await expect(page.getByRole("alert")).toContainText("answered elsewhere");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await expect(page).toHaveTitle("Inbox · Reins");
  expect(world.exists("second")).toBe(false);
});

test("a terminal shows the gate's request without losing the focus, and stays quiet about the agent's own", async ({
  app,
  page,
  world,
}) => {
  world.writeSettings(rules({ ask: ["Bash(deploy held)"] }));
  const deploy = deployer(world, "ask");
  const driver = await Driver.start(world, { agent: "claude", surface: "terminal" }, "ask");
  await app.open();
  await app.row("Claude").click();
  const input = page.locator(".xterm textarea");
  await expect(input).toBeFocused();
  const ended = await driver.begin(deploy("held"), deploy("mirrored"));

  const card = app.region(COMMAND);
  await expect(card).toContainText("deploy held");
  await expect(input).toBeFocused();
  await card.getByRole("textbox").fill("Not from here");
  await page.keyboard.press("Enter");
  await expect.poll(() => sent(world)).toContain("Not from here");
  await expect(input).toBeFocused();

  await expect(app.screen).toContainText("Do you want to proceed?");
  await expect(card).toBeHidden();
  await app.button("Answer in the terminal, or here").click();
  await app.button("Allow once").click();
  await ended();
  expect([world.exists("held"), world.exists("mirrored")]).toEqual([false, true]);
});

test("Always saves the rule as edited, and says when it is wrong or would not match", async ({
  app,
  page,
  world,
}) => {
  const deploy = deployer(world, "ask");
  await app.openChat();
  await world.model.script(deploy("one"), deploy("two"), say("Both are out."));
  await app.send("Go");
  await app.button("Always…").click();
  const card = app.region(COMMAND);
  const rule = page.getByRole("textbox", { name: "Rule" });
  await expect(rule).toHaveValue("Bash(deploy one)");

  await rule.fill("Bash(deploy 🚀 && ls)");
  await expect(card.locator("mark")).toHaveText("&");
  await expect(app.button("Save and allow")).toBeDisabled();
  await rule.fill("Bash(deploy other)");
  await expect(card).toContainText("would not match");
  await rule.fill("Bash(deploy *)");
  await expect(card).not.toContainText("would not match");
  await rule.press("Enter");
  await expect(app.transcript).toContainText("Both are out.");
  expect([world.exists("one"), world.exists("two")]).toEqual([true, true]);
  expect(app.saved()).toEqual({ projects: { [world.project]: { allow: ["Bash(deploy *)"] } } });
});

test("one window of two notifies, and none while the request is in view or the switch is off", async ({
  app,
  page,
  context,
  world,
}) => {
  // A headless browser has no notifications of its own.
  const shown: string[] = [];
  await context.exposeFunction("record", (text: string) => shown.push(text));
  await context.addInitScript(`window.Notification = class {
    static get permission() { return localStorage.permission ?? "default"; }
    static async requestPermission() { return (localStorage.permission = "granted"); }
    constructor(title, { body }) { record(title + " | " + body); window.notified = this; }
    close() { record("closed"); }
  }`);
  const chat = await app.openChat();
  await app.button("Inbox").click();
  await app.button("Notify me of requests").click();

  async function ask(file: string, meanwhile: () => Promise<unknown>) {
    await world.model.script(deployer(world, "ask")(file));
    await chat.send("Go");
    const request = await chat.nextRequest();
    await meanwhile();
    await chat.deny(request);
    await chat.turnEnded();
  }
  await ask("seen", () => expect(app.button("Allow once")).toBeEnabled());

  const other = await context.newPage();
  await other.goto(page.url());
  await app.button("Decisions", other).click();
  await app.button("Settings").click();
  await app.button("General").click();
  const notifications = page.getByRole("radiogroup", { name: "Notifications" });
  await notifications.getByLabel("Off").click();
  await ask("muted", async () => {
    // A card's guard outlasts the wait before a notification.
    await other.evaluate("document.hasFocus = () => false");
    await app.button("Inbox 1", other).click();
    await expect(app.button("Allow once", other)).toBeEnabled();
  });

  await notifications.getByLabel("On").click();
  await ask("'<b>\u202E'", async () => {
    await expect(app.button("Allow once", other)).toBeEnabled();
    await expect.poll(() => shown).not.toEqual([]);
  });
  await expect
    .poll(() => shown)
    .toEqual(["Claude needs you: Go | Run this command?\ndeploy '<b>[U+202E]'", "closed"]);
});

test("Full access is given for a time, counts down, and falls back", async ({ app, page, world }) => {
  const chat = await app.openChat({ agent: "codex" });
  await page.clock.install();
  const [badge, row] = [app.picker("Permissions"), page.locator(".session-link")];
  async function give(name: string) {
    await app.picker("Permissions").click();
    await page.getByRole("menuitem", { name: `Full access for ${name}` }).click();
  }

  await give("30 minutes");
  await expect(badge).toContainText("30m");
  await world.model.script(deployer(world, "bypass")("made"));
  await chat.turn();
  expect(world.exists("made")).toBe(true);
  await page.clock.fastForward("20:00");
  await expect(row).toContainText(/Full access(10|9)m/);
  await page.clock.setSystemTime(Date.now());

  await give("another time");
  await page.getByRole("textbox", { name: "How long" }).fill("1.5");
  await page.getByLabel("Hours").click();
  await app.button("Give Full access").click();
  await expect(badge).toContainText(/1h 3[01]m/);

  await give("the next turn");
  await expect(badge).toHaveText("Permissions: Full accessnext turn");
  await chat.turn();
  await expect(badge).toHaveText("Permissions: Ask for approval");
});

test("where a policy forbids the gate, the person can go on, and the badge says so", async ({
  app,
  page,
  world,
}) => {
  forbidHooks(world, "codex");
  await app.open();
  await app.pick(app.picker("Agent"), "Codex");
  for (const kind of ["Chat", "Terminal"]) {
    await app.button("New chat").click();
    await page.getByRole("radio", { name: kind }).click();
    await app.button(`Start ${kind.toLowerCase()}`).click();
    await expect(page.getByRole("alert")).toContainText("managed policy");
    await app.button("Go on without the gate…").click();
    await app.button("Go on without it").click();
    await expect(app.picker(kind === "Chat" ? "Permissions" : "Session mode")).toContainText("Gate off");
  }
  await app.picker("Session mode").click();
  await expect(page.getByRole("menu")).toContainText("managed policy");
  await expect(page.getByRole("menuitem", { name: /^Full access for/ })).toHaveCount(0);
});
