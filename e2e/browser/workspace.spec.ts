import { expect, run, say } from "../support/index.ts";
import { test } from "./app.ts";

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
  await expect(app.picker("Session mode")).toHaveAttribute("data-confirmed", "true");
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
  await page.waitForFunction(() => performance.getEntriesByName("usable").length === 1);
  expect(fetched.filter((url) => /Terminal|Settings|Chat|highlight|wasm/.test(url))).toEqual([]);

  await world.model.script(run("touch made"));
  await page.getByRole("textbox", { name: "First prompt" }).fill("Go");
  await app.button("Start chat").click();
  await expect(app.button("Allow once")).toBeEnabled();
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("at phone width there is one column, and a long command is shown to its end", async ({
  app,
  page,
  world,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open();
  await world.model.script(run(`echo ${"long ".repeat(400)}> first; touch the-last-part`), say("Made."));
  await page.getByRole("textbox", { name: "First prompt" }).fill("Go");
  await app.button("Start chat").click();

  await expect(app.button("Allow once")).toBeInViewport();
  const command = app.region("Run this command?").locator("pre");
  await expect(command).toContainText(/the-last-part$/);
  expect(
    await command.evaluate((pre) => [pre.scrollWidth - pre.clientWidth, pre.scrollHeight - pre.clientHeight]),
  ).toEqual([0, 0]);
  await app.button("Allow once").click();
  await expect(app.transcript).toContainText("Made.");

  await expect(app.row("Go")).toBeHidden();
  await app.button("Sessions").click();
  await expect(app.message).toBeHidden();
  await app.row("Go").click();
  await expect(app.button("Send")).toBeInViewport({ ratio: 1 });
});
