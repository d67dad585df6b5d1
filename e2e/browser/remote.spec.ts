// The remote and the project's scripts, in the page.

import { get, serving, withScripts } from "../running/support.ts";
import { expect, say } from "../support/index.ts";
import { commit, newTask, status, withOrigin } from "../tasks/support.ts";
import { type App, test } from "./app.ts";

test.use({ inPlace: false, viewport: { width: 1440, height: 860 } });

async function choose(app: App, menu: string, item: string) {
  await app.button(menu).click();
  await app.page.getByRole("menuitem", { name: item }).click();
}

test("a remote's branch gets a drafted commit, a rebase and a push, and is cleared once it is merged", async ({
  app,
  world,
  page,
}) => {
  const { origin, colleague, push, squash } = withOrigin(world);
  world.git("-C", colleague, "switch", "--create", "feature");
  push({ "theirs.txt": "1\n" });
  world.git("-C", colleague, "switch", "main");
  world.git("fetch");
  await app.open();
  await app.pick(app.picker("Branch"), "origin/feature");
  await app.button("Start chat").click();
  const changes = app.region("Changes");
  await expect(changes.getByRole("option")).toHaveText([/theirs/]);

  const [{ folder }] = await (await world.client()).call("list_tasks");
  for (const name of ["wanted", "scratch"]) world.write(`${folder}/${name}.txt`, "1\n");
  await expect(changes.getByRole("option")).toHaveCount(3);
  await app.button("Commit…").click();
  await page.getByRole("checkbox", { name: /scratch/ }).uncheck();
  await world.model.script(say("Add what is wanted"));
  await app.button("Draft with the agent").click();
  await expect(page.getByRole("textbox", { name: "Commit message" })).toHaveValue("Add what is wanted");
  await app.button("Commit").click();
  await expect(changes).toContainText("Committed.");
  expect(status(world, folder)).toBe("?? scratch.txt\n");
  world.remove(`${folder}/scratch.txt`);

  push({ "late.txt": "1\n" });
  await choose(app, "Update from main", "rebase");
  await expect(changes).toContainText("Rebased the task on origin/main");
  await expect(changes.getByRole("option")).toHaveText([/theirs/, /wanted/]);
  await app.button("Push").click();
  await expect(changes).toContainText("Pushed to origin/feature.");
  expect(world.git("-C", origin, "log", "-1", "--format=%s", "feature")).toBe("Add what is wanted\n");

  squash("feature");
  await page.locator(".project-head").hover();
  await choose(app, "Actions for project", "Clear merged tasks");
  await expect(page.locator(".toast")).toContainText("Removed 1 merged task.");
  expect(world.git("branch", "--list", "feature")).toBe("");
});

test("offline, a task says so, and is renamed and squashed; its project is renamed and removed", async ({
  app,
  world,
  page,
}) => {
  world.remove(withOrigin(world).origin);
  const { folder } = await newTask(world, { name: "work" });
  commit(world, folder, { "a.txt": "1\n" });
  commit(world, folder, { "b.txt": "1\n" });
  await app.open();
  await page.locator(".task-link").click();
  const notice = page.getByRole("note", { name: "Notice" });
  await expect(notice).toContainText("Could not fetch from origin.");
  await app.button("Dismiss", notice).click();
  await expect(notice).toBeHidden();

  async function rename(name: string) {
    await page.getByRole("textbox", { name: "Name", exact: true }).fill(name);
    await app.button("Rename").click();
  }
  await choose(app, "Actions for task work", "Rename task…");
  await rename("letters");
  await expect(page.locator(".task-link")).toHaveText("letters+2");
  await app.button("Merge…").click();
  await page.getByRole("checkbox", { name: "Squash into one commit" }).check();
  await page.getByRole("textbox", { name: "Commit message" }).fill("Add two letters");
  await app.button("Squash and merge").click();
  await expect(page.getByRole("heading", { name: "Merged into main" })).toBeVisible();
  expect(world.git("log", "--format=%s")).toBe("Add two letters\nStart\n");

  await page.locator(".project-head").hover();
  await choose(app, "Actions for project", "Rename project…");
  await rename("Shop");
  await expect(page.locator(".task-branch")).toContainText("Shop");
  await page.locator(".project-head").hover();
  await choose(app, "Actions for Shop", "Remove project");
  await expect(page.getByRole("dialog")).toContainText("1 task for good");
  await app.button("Remove project").click();
  await expect(page.locator(".project-head")).toBeHidden();
  expect([world.exists(folder), world.exists("a.txt")]).toEqual([false, true]);
});

test("Run asks for trust first, and the port that it opens is a link", async ({ app, world, page }) => {
  world.write(".reins/project.toml", `run = """${serving("echo served")}"""\nscripts.check = "exit 3"`);
  const { port } = await newTask(world, { name: "work" });
  await app.open();
  await page.locator(".task-link").click();
  await app.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("createServer");
  await app.button("Trust project").click();
  const opened = page.context().waitForEvent("page");
  await app.button(`Open port ${port}`).click();
  await expect((await opened).locator("body")).toHaveText("served");

  await choose(app, "Scripts and ports", "Run check");
  await expect(page.getByRole("alert")).toContainText("The script check exited with code 3.");
  expect(await get(`http://localhost:${port}/`)).toBe("served\n");
  const client = await world.client();
  await client.call("stop_session", {
    session: client.app.sessions.find(({ title }) => title === "run")!.id,
  });
  await expect(app.button(`Open port ${port}`)).toBeHidden();
});

test("a branch's own version of the set-up script waits for trust", async ({ app, world, page }) => {
  const { colleague, push } = withOrigin(world);
  commit(world, world.project, { "prepare.sh": "true\n" });
  await withScripts(world, `setup = "sh ./prepare.sh"`);
  world.git("-C", colleague, "switch", "--create", "feature");
  push({ "prepare.sh": "touch prepared\n" });
  const { folder, setup } = await newTask(world, { branch: "feature" });
  expect(setup).toMatchObject({ status: "untrusted", summary: expect.stringContaining("prepare.sh") });
  await app.open();
  await page.locator(".task-link").click();
  await app.button("Review…", page.getByRole("note", { name: "Set-up" })).click();
  await expect(page.getByRole("dialog")).toContainText("touch prepared");
  await app.button("Trust project").click();
  expect(world.exists(`${folder}/prepared`)).toBe(false);
  await app.button("Run it now").click();
  await expect.poll(() => world.exists(`${folder}/prepared`)).toBe(true);
});
