// A second click never lands on something new.

import { expect, hold, say } from "../support/index.ts";
import { test } from "./app.ts";
import { pressTwice } from "./presses.ts";

test("a double click on Send does not stop the turn, and one on Remove takes one queued message", async ({
  app,
  world,
}) => {
  const chat = await app.openChat();
  await world.model.script([hold(), say("Not stopped.")]);
  await app.message.fill("Go");
  const working = () => expect(app.button("Stop")).toBeVisible();
  expect(await pressTwice(app.button("Send"), "mouse", working)).toBe("Stop");

  for (const text of ["One", "Two", "Three"]) await app.send(text);
  const queue = app.region("Queued messages").getByRole("listitem");
  await expect(queue).toHaveCount(3);
  const remove = app.button("Remove from the queue").last();
  expect(await pressTwice(remove, "mouse", () => expect(queue).toHaveCount(2))).toMatch(/^Remove/);
  await world.model.release();
  await expect(app.transcript).toContainText("Not stopped.");
  await chat.until(() => chat.bodies("user").length === 3);
  expect(chat.bodies("user").map(({ message }) => message.text)).toEqual(["Go", "One", "Two"]);
});

test("a removed rule's neighbour is spared, the keyboard is not held up, and removing can be undone", async ({
  app,
  page,
}) => {
  await app.openSettings('[permission]\ndeny = ["Bash(a)", "Bash(b)", "Bash(c)"]\n');
  await app.button("Rules").click();
  const first = app.button("Remove Bash(c)");
  expect(await pressTwice(first, "mouse", () => expect(first).toBeHidden())).toBe("Remove Bash(b)");
  await app.button("Remove Bash(a)").press("Enter");
  await expect.poll(() => app.saved()).toEqual({ permission: { deny: ["Bash(b)"] } });

  await page.reload();
  await app.button("Undo removing Bash(c)").click();
  await expect.poll(() => app.saved()).toEqual({ permission: { deny: ["Bash(b)", "Bash(c)"] } });
});

test("what comes under a resting mouse ignores it for a moment, but not once it has moved", async ({
  app,
  page,
  world,
}) => {
  await app.openSettings('[permission]\ndeny = ["Bash(a)", "Bash(b)", "Bash(c)"]\n');
  await app.button("Rules").click();
  await app.button("Remove Bash(c)").hover();
  await page.evaluate(`{ const now = performance.now(); performance.now = () => now; }`);
  world.writeSettings('[permission]\ndeny = ["Bash(a)", "Bash(b)"]\n');
  await expect(page.locator(".click-shield")).toBeAttached();
  await page.mouse.down();
  await page.mouse.up();
  await app.button("Remove Bash(a)").click();
  await expect.poll(() => app.saved()).toEqual({ permission: { deny: ["Bash(b)"] } });
});
