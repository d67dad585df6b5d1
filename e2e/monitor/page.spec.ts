// What the page says of the monitor, and its requests on a phone.

import { fileURLToPath } from "node:url";
import { rules } from "../gate/support.ts";
import { test } from "../phone/support.ts";
import { expect, run } from "../support/index.ts";

test.skip(process.platform !== "linux", "The monitor needs Linux.");

test("a script's request says what started it, and goes on when the phone allows it", async ({
  phone,
  world,
}) => {
  world.writeSettings(rules({ ask: ["Bash(touch *)"] }));
  world.provide("make");
  world.write("Makefile", "release:\n\ttouch first\n\techo > released\n");
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await world.model.script(run("make release"));
  await chat.send();
  await chat.nextRequest();
  await phone.pair();
  await expect(phone.region("Run this command?")).toContainText("`make release` tried `touch first`");
  expect(world.exists("first")).toBe(false);
  await phone.button("Allow once").tap();
  await chat.turnEnded();
  expect(world.exists("released")).toBe(true);
});

test("the mode menu and Settings say what is enforced, and Settings turns the monitor off", async ({
  desk,
  world,
}) => {
  const { page } = desk;
  await desk.openChat();
  await desk.picker("Permissions").click();
  await expect(page.getByRole("menu")).toContainText("every program that it runs");
  await page.keyboard.press("Escape");

  await desk.button("Settings").click();
  await page.getByText("Rules", { exact: true }).click();
  const coverage = desk.region("What is enforced");
  await expect(coverage).toContainText("every program");
  await coverage.getByRole("radiogroup", { name: "The monitor" }).getByText("Off").click();
  await expect.poll(() => desk.saved()).toEqual({ monitor: false });
  await expect(coverage).toContainText("but not what their scripts go on to do");

  await world.chat({ agent: "codex", prompt: "Second" });
  await desk.row("Second").click();
  await expect(desk.picker("Permissions")).toContainText("No monitor");
});

test("a terminal says why its agent's own edit was refused", async ({ desk, world }) => {
  const script = fileURLToPath(new URL("own-agent.mjs", import.meta.url));
  world.writeSettings(`[agents.helper]\ncommand = "node ${script}"\n${rules({ deny: ["Edit(kept)"] })}`);
  const terminal = await world.terminal({ agent: "helper" });
  await terminal.shows("Listening");
  await desk.open();
  await desk.row("Untitled terminal").click();
  await terminal.type(`${JSON.stringify({ write: "kept", end: "" })}\r`);
  const notice = desk.page.getByRole("status").filter({ hasText: "deny rule Edit(kept)" });
  await expect(notice).toContainText("The agent tried to change kept.");
  await desk.button("Dismiss", notice).click();
  await expect(notice).toBeHidden();
});
