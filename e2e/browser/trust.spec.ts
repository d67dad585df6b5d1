import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("a project is reviewed, trusted, changed and revoked", async ({ app, page, world }) => {
  const hooks = (command: string) =>
    JSON.stringify({
      permissions: { allow: ["Bash(npm test *)", "Bash(npm run lint *)"] },
      hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command }] }] },
    });
  world.writeScript("tools/format.sh", "prettier --write .");
  world.write(".claude/settings.json", hooks("./tools/format.sh # \u202e<b>quiet</b>"));
  await app.open();
  const notice = page.getByRole("note", { name: "Project trust" });
  const dialog = page.getByRole("dialog");
  await expect(notice).toContainText("off until you review");

  const terminal = await world.terminal({ agent: "claude" });
  await app.row("Untitled terminal").click();
  await expect(app.screen).toBeVisible();
  await app.button("Review…").click();
  await expect(app.region("Hooks")).toContainText("./tools/format.sh # U+202E<b>quiet</b>");
  await expect(app.region("Scripts")).toContainText("prettier --write .");

  world.write(".claude/settings.json", hooks("echo swapped"));
  await app.button("Trust project").click();
  await expect(dialog.getByRole("alert")).toContainText("changed after it was shown");
  await expect(app.region("Hooks")).toContainText("echo swapped");
  await app.button("Trust project").click();
  await expect(notice).toBeHidden();

  await app.button("Restart…").click();
  await app.button("Restart", dialog).click();
  await terminal.until(() => terminal.events.filter(({ type }) => type === "snapshot").length > 1);
  await expect(app.button("Restart…")).toBeHidden();

  world.write(".mcp.json", JSON.stringify({ mcpServers: { notes: { command: "npx", args: ["notes"] } } }));
  await app.button("Settings").click();
  await app.button("Projects").click();
  await app.button("Trust for project: Changed").click();
  await expect(dialog.getByRole("listitem").filter({ hasText: "New" })).toHaveText([/npx notes/]);
  await expect(dialog.getByRole("listitem")).toHaveText([/npx notes/]);
  await dialog.getByText("What you have already trusted").click();
  await expect(app.region("Hooks")).toContainText("echo swapped");
  await app.button("Revoke trust").click();
  await expect(app.button("Trust for project: Not trusted")).toBeVisible();
});

test("Claude's own rules are named beside the mode, and can be copied in", async ({ app, page, world }) => {
  const permissions = { deny: ["Bash(git push:*)", "Invented(x)"], allow: ["Bash(make *)", "Bash(ls *)"] };
  world.agents.configure("claude", { permissions });
  await app.openChat();
  await app.picker("Permissions").click();
  await expect(page.getByRole("menu")).toContainText("run unasked in every mode: Bash(make *), Bash(ls *).");
  await page.keyboard.press("Escape");

  await app.button("Settings").click();
  await app.button("Rules").click();
  await app.button("Copy them in…").click();
  await expect(page.getByRole("checkbox", { name: "Invented(x)" })).toBeDisabled();
  await page.getByRole("checkbox", { name: "Bash(ls *)" }).uncheck();
  await app.button("Copy 2 rules").click();
  await expect
    .poll(() => app.saved().permission)
    .toEqual({ deny: ["Bash(git push:*)"], allow: ["Bash(make *)"] });
  world.agents.expectSettingsUnchanged();
});
