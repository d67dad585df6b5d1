// From an issue's link to a merged pull request, with a failed check fixed on the way.

import { test as inBrowser } from "../browser/app.ts";
import { expect, run, say, type World, when } from "../support/index.ts";
import { type GitHub, withGitHub } from "./github.ts";
import { wrongTotals } from "./support.ts";

const test = inBrowser.extend<{ github: GitHub }>({ github: withGitHub });
test.use({ inPlace: false, viewport: { width: 1440, height: 860 } });

const WRITTEN = "## What changed\n\nTotals multiply.\n\n## How it was tested\n\nBy the checks.";

/** Each step is taken only by an agent that was given the text that calls for it. */
const scriptAgent = (world: World) =>
  world.model.script(
    when("> It happens with pears too.", run("echo 'price * count' > cart.ts")),
    when("## How it was tested", say(`Count quantities\n\n${WRITTEN}`)),
    when("> FAIL total: expected 0.3, got", run("echo 'round(price * count)' > cart.ts")),
  );

function expectMergedAndTidy(world: World, github: GitHub) {
  expect(github.pulls).toMatchObject([
    { state: "MERGED", title: "Count quantities", body: `${WRITTEN}\n\nCloses #1` },
  ]);
  expect(github.read("main", "cart.ts")).toBe("round(price * count)");
  expect(github.git("acme", "log", "--format=%s", "main")).toBe("Count quantities (#2)\nStart");
  expect(github.git("acme", "branch", "--format=%(refname:short)")).toBe("main");
  expect(world.git("branch", "--all", "--format=%(refname:short)")).not.toContain("totals");
  expect(world.git("worktree", "list").trim().split("\n")).toHaveLength(1);
}

test("in the page", async ({ app, page, world, github }) => {
  const link = wrongTotals(github);
  await scriptAgent(world);
  await app.open();
  await app.pick(app.picker("Permissions"), "Full access");
  await page.getByRole("textbox", { name: "First prompt" }).fill(`${link} Keep it small.`);
  await expect(page.getByRole("status", { name: "Link" })).toContainText("#1 Totals ignore quantities");
  await app.button("Start chat").click();
  await expect(app.transcript).toContainText("Done.");
  expect((await world.model.lastRequest()).prompts.join()).toMatch(/pears too\.\s+Keep it small\./);

  await app.button("New pull request…").click();
  const form = page.getByRole("dialog");
  await expect(form.getByLabel("Title", { exact: true })).toHaveValue("Totals ignore quantities");
  await app.button("Have the agent write it").click();
  await expect(form.getByLabel("Description")).toHaveValue(`${WRITTEN}\n\nCloses #1`);
  await app.button("Open pull request").click();
  const [pull, mark] = [app.region("Pull request"), page.locator(".task-link .pull-mark")];
  await expect(mark).toHaveAccessibleName("Pull request #2: Open, 1 of 2 checks failed");

  await app.button("Send the failure").click();
  await expect(app.transcript.getByText("Done.")).toHaveCount(2);
  await app.button("Commit…").click();
  await page.getByRole("textbox", { name: "Commit message" }).fill("Round the total");
  await app.button("Commit", form).click();
  await expect(app.region("Changes")).toContainText("Committed");
  await app.button("Push").click();
  // The push alone has Reins ask again.
  await expect(pull).toContainText("2 checks passed");

  await app.button("Merge on GitHub…").click();
  await expect(form.getByRole("radio", { name: "Squash" })).toBeChecked();
  await app.button("Merge", form).click();
  await app.button("Tidy up").click();
  await expect(page.getByText("Removed the task, and deleted")).toBeVisible();
  expectMergedAndTidy(world, github);
});

test("in a script", async ({ world, github }) => {
  const link = wrongTotals(github);
  await scriptAgent(world);
  const script = world.writeScript(
    `${world.outside}/fix`,
    `set -e
PATH=${world.build}:$PATH
cd "$(reins task new totals --from "$1" --mode bypass)"
reins run claude --from "$1" </dev/null
reins task commit totals -m "Count quantities"
reins task pr totals --write
until reins task pr totals --wait; do
  reins task pr totals --failures | reins run claude -- "Fix this." -
  reins task commit totals -m "Fix the checks"
  reins task push totals
done
cd "$2"
reins task pr totals --merge=squash
reins task pr totals --tidy`,
  );
  const { code, stdout, stderr } = await world.run([script, link, world.project]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/1 of 2 checks failed[^]*2 checks passed[^]*\(merged[^]*deleted totals on GitHub/);
  expectMergedAndTidy(world, github);
});
