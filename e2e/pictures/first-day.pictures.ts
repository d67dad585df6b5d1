// Follows docs/first-day.md with the real Claude Code, and takes a picture at each step.

import { join } from "node:path";
import { test as inBrowser } from "../browser/app.ts";
import { GitHub } from "../github/github.ts";
import { edit, expect, run, say, tool, write } from "../support/index.ts";
import { commit } from "../tasks/support.ts";

const test = inBrowser.extend({ inPlace: false, viewport: { width: 1280, height: 760 } });

const ACCOUNTS = `const accounts = new Map();

export function signUp(email, name) {
  accounts.set(email.toLowerCase(), { name });
}

export function signIn(email) {
  const account = accounts.get(email);
  if (!account) throw new Error("No such account");
  return account;
}
`;

const CHECK = `import assert from "node:assert";
import test from "node:test";
import { signIn, signUp } from "../src/accounts.js";

test("an email's letter case does not matter", () => {
  signUp("buyer@example.com", "Buyer");
  assert.equal(signIn("Buyer@example.com").name, "Buyer");
});
`;

test("from a prompt to a pull request", async ({ app, page, world }) => {
  world.provide("npm");
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } });
  commit(world, world.project, { "package.json": manifest, "src/accounts.js": ACCOUNTS });
  const github = await GitHub.open(world);
  github.checks = () => ["lint", "test"].map((name) => ({ name, conclusion: "SUCCESS" }));
  async function picture(name: string) {
    // The test's temporary folder stands for a home folder.
    await page.evaluate((root) => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue!.replace(root, "~");
    }, world.root);
    const path = join(import.meta.dirname, `../../docs/pictures/${name}.png`);
    await page.screenshot({ path, animations: "disabled" });
  }
  const dialog = page.getByRole("dialog");

  await app.open();
  await app.pick(app.picker("Permissions"), "Accept edits");
  await page.getByRole("textbox", { name: "First prompt" }).fill("Fix sign-in for emails with capitals");
  await picture("start");

  await world.model.script(
    tool("Read", { file_path: "src/accounts.js" }),
    [
      say("`signUp` stores the email in lower case, but `signIn` looks it up as it was typed."),
      edit("src/accounts.js", "accounts.get(email)", "accounts.get(email.toLowerCase())"),
    ],
    write("test/accounts.test.js", CHECK),
    run("npm test"),
    say("Sign-in now ignores letter case, and a new test covers it."),
  );
  await app.button("Start chat").click();
  await expect(app.button("Allow once")).toBeEnabled();
  await app.button("Keep asking").click();
  await expect(app.region("Changes").getByRole("option")).toHaveCount(2);
  await picture("request");

  await app.button("Always…").click();
  await expect(page.getByRole("textbox", { name: "Rule" })).toHaveValue("Bash(npm test *)");
  await expect(app.button("Save and allow")).toBeEnabled();
  await picture("rule");
  await app.button("Save and allow").press("Enter");
  await expect(page.locator(".turn-line")).toContainText("2 files");

  await app.button("Rewind or fork").click();
  await page.getByRole("menuitem", { name: /^Rewind/ }).press("Enter");
  await expect(dialog.getByRole("listitem")).toHaveCount(2);
  await picture("rewind");
  await app.button("Cancel").press("Enter");

  await app.button("Open the review").click();
  await app.button("Comment on line 8", app.region("Review")).last().click();
  await page.keyboard.type("Trim spaces here too.");
  await picture("review");
  await world.model.script(
    edit("src/accounts.js", "get(email.to", "get(email.trim().to"),
    say("Sign-in now trims the email as well."),
  );
  await app.button("Send 1 comment").click();
  await page.getByRole("tab").first().click();
  await expect(page.locator(".turn-line")).toHaveCount(2);
  await app.button("Commit…").click();
  await app.button("Commit", dialog).press("Enter");
  await expect(app.region("Changes")).toContainText("Committed");

  await app.button("New pull request…").click();
  await app.button("Open pull request").click();
  await expect(app.region("Pull request")).toContainText("2 checks passed");
  await picture("pull-request");
  github.close();
});
