// The changes pane under ordinary accidents: a second click, a second tab, a reload, leaving the screen.

import { expect, say } from "../support/index.ts";
import { CART, commit, newTask, status } from "../tasks/support.ts";
import { App, test } from "./app.ts";

test.use({ inPlace: false, viewport: { width: 1440, height: 860 } });

const changes = (app: App) => app.region("Changes");

async function openTask(app: App, name: string) {
  await app.open();
  await app.page.locator(".task-link", { hasText: name }).click();
}

test("a double click discards one file and merges nothing, and the discard stays listed", async ({
  app,
  world,
  page,
}) => {
  const { folder } = await newTask(world, { name: "work" });
  for (const name of ["a", "b"]) world.write(`${folder}/${name}.txt`, `${name}\n`);
  await openTask(app, "work");
  await app.button("Discard this file's changes").dblclick({ delay: 100 });
  await expect(app.button("1 discarded")).toBeVisible();
  expect(status(world, folder)).toBe("?? b.txt\n");

  commit(world, folder, { "b.txt": "b\n" });
  await expect(app.button("Commit…")).toBeDisabled();
  await app.button("Merge…").dblclick({ delay: 100 });
  await expect(page.getByRole("dialog")).toContainText("Merges 1 commit");
  await page.reload();
  world.write(`${folder}/a.txt`, "newer\n");
  await app.button("1 discarded").click();
  await app.button("Bring back").click();
  await expect(changes(app).getByRole("alert")).toContainText("a.txt has changed since it was discarded");
  await app.button("Bring back anyway").click();
  await expect(changes(app)).toContainText("Brought back a.txt.");
  expect([world.read(`${folder}/a.txt`), world.exists("b.txt")]).toEqual(["a\n", false]);
});

test("comments from two tabs go once, with the numbers that their lines have by then", async ({
  app,
  world,
  page,
}) => {
  const task = await newTask(world, { name: "work" });
  await world.chat({ agent: "claude", task: task.id });
  world.write(`${task.folder}/cart.ts`, CART);
  await openTask(app, "work");
  const other = new App(await page.context().newPage(), world);
  await openTask(other, "work");
  for (const [tab, line] of [
    [app, 2],
    [other, 4],
  ] as const) {
    await tab.button(`Comment on line ${line}`).click();
    await tab.page.keyboard.type(`About ${line}`);
  }
  world.write(`${task.folder}/cart.ts`, `// One\n// Two\n${CART}`);
  await expect(page.getByRole("textbox", { name: "Comment for line 6" })).toHaveValue("About 4");
  await world.model.script(say("Noted."));
  await app.button("Send 2 comments").click();
  await expect(other.transcript).toContainText("Noted.");
  await expect(other.button("Send 2 comments")).toBeHidden();
  const { prompts } = await world.model.lastRequest();
  expect(prompts.join().match(/cart\.ts:\d/g)).toEqual(["cart.ts:4", "cart.ts:6"]);
});

test("a commit message survives a reload, and a merge that fails out of sight is reported", async ({
  app,
  world,
  page,
}) => {
  const { folder } = await newTask(world, { name: "work" });
  world.write(`${folder}/a.txt`, "a\n");
  const left = world.path("left");
  world.writeScript(
    ".git/hooks/pre-commit",
    `until [ -e '${left}' ]; do sleep 0.05; done; echo 'lint fails'; exit 1`,
  );
  await openTask(app, "work");
  await app.button("Merge…").click();
  await page.keyboard.type("Add a");
  await page.reload();
  await app.button("Merge…").click();
  await expect(page.getByRole("textbox", { name: "Commit message" })).toHaveValue("Add a");
  await app.button("Commit and merge").click();
  await app.button("Settings").click();
  await expect(changes(app)).toBeHidden();
  world.write(left, "");
  await expect(page.getByRole("alert")).toContainText(/work: Nothing was committed.*lint fails/s);
});

test("Commit lists what differs from the last commit, and a deleted task leaves no drafts to its namesake", async ({
  app,
  world,
  page,
}) => {
  commit(world, world.project, { "cart.ts": CART, "tax.ts": "1\n" });
  const { folder } = await newTask(world, { name: "work" });
  world.git("-C", folder, "mv", "cart.ts", "basket.ts");
  commit(world, folder, { "tax.ts": "2\n" });
  const files = { "basket.ts": `${CART}// More\n`, "tax.ts": "1\n", "scratch.txt": "1\n" };
  for (const [name, text] of Object.entries(files)) world.write(`${folder}/${name}`, text);
  await openTask(app, "work");
  await app.button("Comment on line 5").click();
  await page.keyboard.type("Why?");
  await app.button("Commit…").click();
  await page.keyboard.type("Go on");
  await expect(page.getByRole("checkbox", { name: /tax\.ts/ })).toBeChecked();
  await page.getByRole("checkbox", { name: /scratch/ }).uncheck();
  await app.button("Commit").click();
  await expect(changes(app)).toContainText("Committed.");
  expect(status(world, folder)).toBe("?? scratch.txt\n");

  await app.button("Commit…").click();
  await page.keyboard.type("Left over");
  await page.keyboard.press("Escape");
  await expect(app.button("Send 1 comment")).toBeVisible();
  await world.reins(["task", "rm", "work", "--force"]);
  await world.reins(["task", "delete", "work"]);
  expect(await newTask(world, { name: "work" })).toMatchObject({ folder });
  world.write(`${folder}/new.txt`, "1\n");
  await page.locator(".task-link", { hasText: "work" }).click();
  await app.button("Commit…").click();
  await expect(page.getByRole("textbox", { name: "Commit message" })).toHaveValue("");
  await expect(app.button("Send 1 comment")).toBeHidden();
});

test("a merge under way can be handed over again after a failure, and aborted", async ({
  app,
  world,
  page,
}) => {
  const task = await newTask(world, { name: "work" });
  commit(world, task.folder, { "README.md": "# Task\n" });
  commit(world, world.project, { "README.md": "# Main\n" });
  const terminal = await world.terminal({ agent: "claude", task: task.id });
  await terminal.shows(world.agents.ready.claude);
  await terminal.type("half");
  await terminal.shows("half");
  await openTask(app, "work");
  await app.button("Merge…").click();
  await app.button("Merge").click();
  await app.button("Hand to the agent").click();
  await expect(changes(app).getByRole("alert")).toContainText("unsent text");

  await page.reload();
  const underWay = page.getByRole("note", { name: "Merge under way" });
  await expect(underWay).toContainText("conflicts in 1 file");
  await terminal.type("\x15");
  await world.model.script(say("On it."));
  await app.button("Hand to the agent", underWay).click();
  await terminal.shows("On it.");

  world.write(`${task.folder}/README.md`, "# Half resolved\n");
  await app.button("Abort…").click();
  await app.button("Abort merge").click();
  await expect(underWay).toBeHidden();
  expect([status(world, task.folder), world.read(`${task.folder}/README.md`)]).toEqual(["", "# Task\n"]);
  await app.button("1 discarded").click();
  await app.button("Bring back").click();
  await expect(changes(app)).toContainText("Half resolved");
});
