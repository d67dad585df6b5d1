// Files in the page: links to them, finding them, and editing them beside an agent that does too.

import { symlinkSync, truncateSync } from "node:fs";
import { pair } from "../devices/support.ts";
import { audit } from "../phone/audit.ts";
import { expect, run, say } from "../support/index.ts";
import { CART } from "../tasks/support.ts";
import { type App, test } from "./app.ts";
import { GUIDE, prices } from "./shop.ts";

test.use({ viewport: { width: 1280, height: 800 } });

const marked = (app: App) => app.region("Files").locator("[aria-current=location]");

async function goTo(app: App, typed: string, name: string) {
  await app.page.keyboard.press("Control+P");
  await app.page.getByRole("combobox", { name: "Go to file" }).fill(typed);
  await expect(app.page.getByRole("option")).toHaveText([new RegExp(`^${name}`)]);
  await app.page.keyboard.press("Enter");
}

test.beforeEach(({ world }) => {
  world.write("src/cart.ts", CART);
  world.write("src/prices.ts", prices());
  world.write("docs/guide.md", GUIDE);
});

test("paths in an answer, a tool's output and a terminal open at their line, and none leads outside", async ({
  app,
  page,
  world,
}) => {
  const outside = `${world.home}/outside.txt`;
  world.write(outside, "private\n");
  symlinkSync(outside, world.path("leak.txt"));
  const answer = `See \`src/prices.ts:100\`, not src/none.ts, leak.txt, ${outside} or [this](${outside}).`;
  await world.model.script(run("grep -n 'return' src/*.ts"), say(answer));
  await app.openChat({ mode: "bypass" });
  await app.send("Where");
  await expect(app.transcript.getByRole("link")).toHaveText(["src/prices.ts:100"]);
  await app.transcript.getByRole("link").click();
  await expect(marked(app)).toContainText("price100 ");
  await expect(marked(app)).toBeInViewport();
  await expect(page.getByRole("treeitem", { selected: true })).toHaveText("prices.ts");
  await audit(page, "file");

  await page.evaluate(() => (window.open = (url) => ((document.body.dataset.opened = String(url)), null)));
  await app.button("Open in VS Code").click();
  await expect(page.locator("body")).toHaveAttribute(
    "data-opened",
    `vscode://file${world.project}/src/prices.ts:100:1`,
  );
  await page.getByRole("treeitem", { name: "leak.txt" }).click();
  await expect(app.region("Files")).toContainText("leads out of the workspace");

  await page.getByRole("tab", { name: "Where" }).click();
  await app.fold(/^Run/).click();
  await app.transcript.getByRole("link", { name: "src/cart.ts:4" }).click();
  await expect(marked(app)).toContainText("return sum");

  const terminal = await world.terminal();
  await terminal.type("clear; printf '界 at src/%s.ts:2:7\\n' cart\r");
  await app.row("Shell").click();
  const printed = app.screen.getByText("cart.ts:2:7");
  await printed.hover({ force: true });
  await expect(page.locator(".xterm-cursor-pointer")).toBeVisible();
  await page.mouse.down();
  await page.mouse.up();
  await expect(marked(app)).toContainText("let sum");
});

test("files are found by name and by text, Markdown is rendered, and large and binary files say so", async ({
  app,
  page,
  world,
}) => {
  world.write("data.bin", "\0");
  world.write("huge.log", "");
  truncateSync(world.path("huge.log"), 100 << 20);
  await world.terminal();
  await app.open();
  await app.row("Shell").click();
  await app.button("Files").click();
  await page.getByRole("treeitem", { name: "huge.log" }).click();
  await expect(app.region("Files")).toContainText("huge.log is 100 MB");
  await page.getByRole("treeitem", { name: "data.bin" }).click();
  await expect(app.region("Files")).toContainText("data.bin is a binary file");

  await goTo(app, "guide", "guide.md");
  await expect(page.getByRole("heading", { name: "The shop" })).toBeVisible();
  await page.keyboard.press("Control+Shift+H");
  await page.keyboard.type("price11");
  await expect(app.region("Files").getByRole("status")).toHaveText(
    "11 lines in 1 file. Too large to search: 1 file.",
  );
  await audit(page, "search");
  await page.getByRole("link", { name: "the cart" }).click();
  await expect(marked(app)).toContainText("for (const item");
  await page.getByRole("treeitem", { name: /^119 / }).click();
  await expect(marked(app)).toContainText("price119 ");
  // Enter comes before the list does.
  await page.keyboard.press("Control+P");
  await page.keyboard.type("srccart:5\n");
  await expect(marked(app)).toHaveText("5}");
});

test("an edit survives a reload, and is merged with a newer version, never saved over it", async ({
  app,
  page,
  world,
}) => {
  await world.terminal();
  await app.open();
  await app.row("Shell").click();
  await app.button("Files").click();
  await goTo(app, "srccart:2", "cart.ts");
  await app.button("Edit").click();
  await page.keyboard.type("  // Mine\n");
  const theirs = `${CART}// Theirs\n`;
  world.write("src/cart.ts", theirs);
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await page.reload();
  const field = page.getByRole("textbox", { name: "Edit src/cart.ts" });
  await expect(field).toHaveValue(/Mine/);
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await field.press("Control+S");
  await app.button("Merge with the new version").click();
  await expect(field).toHaveValue(/Mine.*Theirs/s);
  expect(world.read("src/cart.ts")).toBe(theirs);
  await app.button("Save").click();
  await expect(page.getByRole("group", { name: "Text of src/cart.ts" })).toContainText("// Mine");
  expect(world.read("src/cart.ts")).toBe(theirs.replace("\n", "\n  // Mine\n"));
});

test("a device sees no key in a file, and cannot save the mask in its place", async ({ world }) => {
  const key = "sk-0123456789abcdef";
  world.writeSettings(`[agents.claude.env]\nSHOP_KEY = "${key}"\n`);
  world.write(".env", `KEY=${key}\n`);
  const phone = await (await pair(world, "control")).connect();
  const file = { folder: world.project, path: ".env" };
  const events: { text: string; version: string }[] = [];
  const stream = phone.stream({ event: (event) => events.push(event as never), end() {} });
  await phone.call("watch_file", { stream, ...file });
  await expect.poll(() => events.map(({ text }) => text)).toEqual(["KEY=••••••••\n"]);
  const edited = { ...file, text: `${events[0].text}MORE=1\n`, version: events[0].version };
  await expect(phone.call("save_file", edited)).rejects.toThrow("hidden from this device");
  expect(world.read(".env")).toBe(`KEY=${key}\n`);
});
