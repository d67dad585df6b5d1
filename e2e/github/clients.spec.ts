// Pull requests on a phone, in a window that is not looked at, and on another machine.

import { test as inBrowser } from "../browser/app.ts";
import { audit } from "../phone/audit.ts";
import { test as onPhone } from "../phone/support.ts";
import { test as overSsh } from "../ssh/remote.ts";
import { expect } from "../support/index.ts";
import { commit } from "../tasks/support.ts";
import { GitHub, withGitHub } from "./github.ts";
import { opened, PASSED, workedOn } from "./support.ts";

onPhone.extend<{ github: GitHub }>({ github: withGitHub })(
  "a phone opens a draft with a text that outlasts a reload, and sends the review to the agent",
  async ({ phone, page, world, github }) => {
    github.checks = () => [PASSED];
    github.templates = { "bug.md": "## The bug", "PULL_REQUEST_TEMPLATE.md": "## What" };
    await workedOn(world);
    await phone.pair();
    await phone.go("Sessions");
    await page.locator(".task-link").tap();
    await phone.button("Changes").tap();
    await phone.button("New pull request…").tap();
    const description = page.getByLabel("Description");
    await expect(description).toHaveValue("## What");
    await page.getByLabel("Template").selectOption("bug.md");
    await description.fill("## The bug\n\nTotals.");
    await page.getByLabel("Open as a draft").tap();
    await audit(page, "new-pull-request");
    await page.reload();
    await phone.button("New pull request…").tap();
    await phone.button("Open pull request").tap();
    await expect(phone.region("Pull request")).toContainText("Draft");
    expect(github.pulls).toMatchObject([{ draft: true, body: "## The bug\n\nTotals." }]);

    github.pulls[0].threads.push({
      path: "count.txt",
      line: 1,
      hunk: "@@\n+work",
      comments: [{ body: "<b>Why?</b>" }],
    });
    await phone.button("#1 Change count.txt").tap();
    await expect(phone.drawer).toContainText("count.txt:1+workocto <b>Why?</b>");
    await phone.button("Close").tap();
    await phone.button("Send 1 review comment").tap();
    await expect
      .poll(async () => JSON.stringify(await world.model.requests()))
      .toContain("> count.txt:1\\n> +work");
    await phone.button("Mark as ready").tap();
    await expect(phone.button("Merge on GitHub…")).toBeVisible();
    await audit(page, "pull-request");
  },
);

inBrowser.extend<{ github: GitHub }>({ github: withGitHub })(
  "checks that end notify a window without the focus, and a signed-out gh leaves the remote's link",
  async ({ app, page, context, world, github }) => {
    const shown: string[] = [];
    await context.exposeFunction("record", (text: string) => shown.push(text));
    await context.addInitScript(`document.hasFocus = () => false;
      window.Notification = class {
        static permission = "granted";
        constructor(title, { body }) { record(title + " | " + body); }
        close() {}
      }`);
    github.checks = () => [{ name: "test" }];
    const [task] = [await opened(world), await workedOn(world, "other")];
    await app.open();
    await expect(page.getByRole("img", { name: "Pull request #1: Open, 1 check running" })).toBeVisible();
    github.checks = () => [PASSED];
    await (await world.client()).call("read_pull_request", { task: task.id });
    await expect.poll(() => shown).toEqual(["count | 1 check passed on #1."]);
    await expect(page.locator(".toast")).toContainText("count: 1 check passed on #1.");
    await app.button("Dismiss").click();

    github.signOut();
    await page.locator(".task-link", { hasText: "other" }).click();
    await app.button("New pull request…").click();
    const form = page.getByRole("dialog");
    await expect(form).toContainText("`gh` is not signed in to github.com.");
    await app.button("Push", form).click();
    await expect(form).toContainText("https://github.com/acme/shop/pull/new/other");
  },
);

overSsh("on an SSH host, that machine's gh is used", async ({ world, remote }) => {
  const github = await GitHub.open(remote.far);
  github.checks = () => [PASSED];
  const link = github.addIssue({ title: "Totals are wrong" });
  const task = (...words: string[]) => world.reins([...remote.at(), "task", ...words]);
  commit(remote.far, (await task("new", "totals", "--from", link)).stdout.trim(), { "cart.ts": "1\n" });
  expect((await task("pr", "totals")).stdout).toContain("#2 Change cart.ts (open, 1 check passed)");
  expect(await task("pr", "totals", "--merge")).toMatchObject({ code: 0 });
  expect(github.pulls).toMatchObject([{ state: "MERGED", body: "Closes #1" }]);
  github.close();
});
