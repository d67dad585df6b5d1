import { expect, hold, run, say, when } from "../support/index.ts";
import { CART, commit, newTask, status } from "../tasks/support.ts";
import { type App, test } from "./app.ts";

test.use({ inPlace: false, viewport: { width: 1440, height: 860 } });

const changes = (app: App) => app.region("Changes");
const openTask = (app: App, name: string) => app.page.locator(".task-link", { hasText: name }).click();

async function startTask(app: App, prompt: string, agent: string, kind: "Chat" | "Terminal") {
  await app.page.getByRole("button", { name: /^New chat/ }).click();
  await app.page.getByRole("radio", { name: kind }).click();
  await app.pick(app.picker("Agent"), agent);
  await app.pick(app.picker("Permissions"), "Full access");
  await app.page.getByRole("textbox", { name: "First prompt" }).fill(prompt);
  await app.button(`Start ${kind.toLowerCase()}`).click();
  await expect(changes(app)).toContainText("against main");
}

async function comment(app: App, line: number, text: string) {
  await app.button(`Comment on line ${line}`).last().click();
  await app.page.keyboard.type(text);
}

async function commitAndMerge(app: App) {
  const client = await app.world.client();
  const statuses = () => client.app.sessions.map(({ status }) => status);
  await expect.poll(statuses).not.toContain("working");
  await app.button("Merge…").click();
  await app.button("Commit and merge").click();
}

test("two tasks go side by side from prompt to comment to merge, through a conflict", async ({
  app,
  world,
  page,
}) => {
  commit(world, world.project, { "src/cart.ts": CART });
  const replace = (old: string, text: string) => run(`sed -i 's/${old}/${text}/' src/cart.ts`);
  await world.model.script(
    when("Count quantities", hold("first"), replace("item.price", "item.price * item.count")),
    when(
      "Apply discounts",
      hold("second"),
      run(
        "echo 'export const RATE = 0.9;' > src/rate.ts; sed -i 's/item.price/item.price * RATE/' src/cart.ts",
      ),
    ),
  );
  await app.open();
  await startTask(app, "Count quantities", "Claude", "Chat");
  await startTask(app, "Apply discounts", "Codex", "Terminal");
  for (const name of ["first", "second"]) await world.model.reached(name);
  await expect(changes(app)).toContainText("No changes");
  for (const name of ["first", "second"]) await world.model.release(name);

  await expect(changes(app).getByRole("option")).toHaveText([/cart\.ts/, /rate\.ts/]);
  await expect(app.screen).toContainText("Done.");
  await comment(app, 3, "Import the rate");
  await changes(app).getByRole("option").last().click();
  await comment(app, 1, "Make it a fifth off");
  await world.model.script(when("fifth off", run("sed -i 's/0.9/0.8/' src/rate.ts")));
  await app.button("Send 2 comments").click();
  await expect(changes(app)).toContainText("RATE = 0.8");
  expect((await world.model.lastRequest()).prompts.at(-1)).toMatch(
    /src\/cart.ts:3\n> for .*Import the rate.*src\/rate.ts:1.*fifth off/s,
  );

  await openTask(app, "count-quantities");
  await expect(changes(app).locator(".hljs-keyword").first()).toHaveText("export");
  await comment(app, 3, "It is called quantity");
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Comment for line 3" })).toHaveValue(
    "It is called quantity",
  );
  await world.model.script(when("called quantity", replace("item.count", "item.quantity")));
  await app.button("Send 1 comment").click();
  await expect(changes(app)).toContainText("item.quantity");
  expect(status(world, world.project)).toBe("");
  await expect(app.picker("Task mode")).toContainText("Full access");
  await commitAndMerge(app);
  await expect(changes(app).getByRole("heading", { name: "Merged into main" })).toBeVisible();
  await expect(app.picker("Task mode")).toBeHidden();

  await openTask(app, "apply-discounts");
  await commitAndMerge(app);
  await expect(changes(app).getByRole("alert")).toContainText("Conflicts in 1 file. Nothing was merged.");
  expect([status(world, world.project), world.exists("src/rate.ts")]).toEqual(["", false]);
  const resolve = run("sed -i '/^<<<<<<</,/^=======/d; /^>>>>>>>/d; s/item.quantity/& * RATE/' src/cart.ts");
  await world.model.script(when("in conflict", resolve), when("in conflict", say("Resolved.")));
  await app.button("Hand to the agent").click();
  await expect(app.screen).toContainText("Resolved.");
  await commitAndMerge(app);
  await expect(changes(app).getByRole("heading", { name: "Merged into main" })).toBeVisible();
  expect(world.read("src/cart.ts")).toBe(CART.replace("item.price", "item.price * item.quantity * RATE"));
  expect(world.read("src/rate.ts")).toContain("0.8");
});

test("a removed task is restored with its untracked files and its conversation", async ({
  app,
  world,
  page,
}) => {
  const task = await newTask(world, { name: "notes", mode: "bypass" });
  const chat = await world.chat({ agent: "claude", task: task.id });
  await world.model.script(run("echo idea > notes.txt"));
  await chat.turn("Remember the walrus");
  await app.open();
  await openTask(app, "notes");
  await app.pick(app.picker("Task mode"), "Ask for approval");
  await chat.sessionWhere((session) => session.mode?.chosen === "ask");

  await app.button("Actions for task notes").click();
  await page.getByRole("menuitem", { name: "Remove task…" }).click();
  await app.button("Remove").click();
  await expect(page.getByRole("dialog")).toContainText("has 1 uncommitted file");
  expect(world.exists(task.folder)).toBe(true);
  await app.button("Remove anyway").click();
  await expect.poll(() => world.exists(task.folder)).toBe(false);

  await page.getByRole("button", { name: /^Removed tasks/ }).click();
  await app.button("Restore").click();
  await expect(changes(app).getByRole("group", { name: "Diff of notes.txt" })).toContainText("idea");
  await world.model.script(say("Back again."));
  await app.send("Go on");
  await expect(app.transcript).toContainText("Back again.");
  expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the walrus");
});

test("a diff of 20,000 lines draws only what is in view, and follows the disk", async ({ app, world }) => {
  const lines = (word: string) =>
    Array.from({ length: 10_000 }, (_, at) => `const ${word}${at + 1} = "${word}";\n`).join("");
  commit(world, world.project, { "big.ts": lines("old") });
  const task = await newTask(world, { name: "big" });
  world.write(`${task.folder}/big.ts`, lines("fresh"));
  await app.open();
  await openTask(app, "big");
  const diff = changes(app).getByRole("group", { name: "Diff of big.ts" });
  await expect(diff).toContainText("old1 =");
  await diff.press("End");
  await expect(diff).toContainText("fresh10000");
  expect(await diff.locator(".diff-line").count()).toBeLessThan(100);
  await app.button("Show side by side").click();
  await expect(diff.locator(".review-row").last()).toContainText(/old(\d+) .*fresh\1 /);

  // A folder that appears later is watched too.
  const files = changes(app).getByRole("option");
  world.write(`${task.folder}/new/deep/a.txt`, "a\n");
  await expect(files).toHaveCount(2);
  world.write(`${task.folder}/new/deep/b.png`, "\0");
  await files.nth(2).click();
  await expect(changes(app)).toContainText("Binary file");
  await app.button("Discard this file's changes").click();
  await expect(files).toHaveCount(2);
  await app.button("Undo").click();
  await expect(files).toHaveCount(3);

  world.writeScript(".git/hooks/pre-commit", "echo 'big.ts:1 unused variable'; exit 1");
  await app.button("Commit…").click();
  await app.page.keyboard.type("Rename everything");
  await app.button("Commit").click();
  await expect(changes(app).getByRole("alert")).toContainText("big.ts:1 unused variable");
  await app.button("Commit…").click();
  await expect(app.page.getByRole("textbox", { name: "Commit message" })).toHaveValue("Rename everything");
});

test("a set-up saved in Settings shows its output while a terminal waits for it", async ({
  app,
  world,
  page,
}) => {
  await app.openSettings();
  await app.button("Projects").click();
  await app.button("Task set-up for project").click();
  await page
    .getByRole("textbox", { name: "Set-up command" })
    .fill("echo Installed $((6 * 7)) packages; sleep 600");
  await app.button("Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.getByRole("button", { name: /^New terminal/ }).click();
  await page.getByRole("textbox", { name: "Task name" }).fill("slow one");
  await app.button("Start terminal").click();
  await expect(page.getByRole("note", { name: "Set-up" })).toContainText("Installed 42 packages");
  await app.button("Skip").click();
  await expect(app.screen).toContainText(world.agents.ready.claude);
  expect(world.processes().filter(({ command }) => command.includes("sleep 600"))).toEqual([]);
});
