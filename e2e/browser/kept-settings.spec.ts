// What is typed in the rule tester, and a refusal to trust, outlive the views that show them.

import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("the rule tester keeps its call across pages and a reload", async ({ app, page }) => {
  await app.open();
  await app.button("Settings").click();
  await app.button("Rules").click();
  await page.getByLabel("Call to try").fill("make all");
  await app.button("Projects").click();
  await app.button("Rules").click();
  await expect(page.getByLabel("Call to try")).toHaveValue("make all");
  await page.reload();
  await expect(page.getByLabel("Call to try")).toHaveValue("make all");
});

test("a refusal to trust is shown after its dialog has closed", async ({ app, page, world }) => {
  let release: (() => void) | undefined;
  await page.routeWebSocket(/./, (socket) => {
    const host = socket.connectToServer();
    socket.onMessage((frame) => {
      if (String(frame).includes('"trust_project"')) release = () => host.send(frame);
      else host.send(frame);
    });
  });
  const allow = (rule: string) =>
    world.write(".claude/settings.json", JSON.stringify({ permissions: { allow: [rule] } }));
  allow("Bash(npm test *)");
  await app.open();
  await app.button("Review…").click();
  await app.button("Trust project").click();
  await expect.poll(() => release).toBeDefined();
  await app.button("Not now").click();
  allow("Bash(rm *)");
  release?.();
  await expect(page.getByText("changed after it was shown")).toBeVisible();
});
