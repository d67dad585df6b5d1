import { readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { expect, test } from "../support/index.ts";
import { commit, current, newTask, status } from "./support.ts";

test("unmerged work refuses a removal, and after a forced one every kind of it comes back", async ({
  world,
}) => {
  const library = world.folder(`${world.root}/library`);
  world.git("init", library);
  commit(world, library, { "lib.txt": "lib\n" });
  world.git("config", "--global", "protocol.file.allow", "always");
  world.git("submodule", "add", library, "vendor");
  commit(world, world.project, {
    ".gitignore": ".env\nnode_modules\n",
    "linked/a.txt": "a\n",
    "hidden.txt": "1\n",
  });
  await world.serve();
  const reins = (...words: string[]) => world.reins(["task", ...words]);
  const { path } = JSON.parse((await reins("new", "big job", "--json")).stdout);
  expect(world.read(`${path}/vendor/lib.txt`)).toBe("lib\n");

  commit(world, path, { "done.txt": "done\n" });
  expect(await reins("rm", "big job")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 commit not in main"),
  });
  commit(world, `${path}/vendor`, { "lib.txt": "only here\n" });
  world.write(`${path}/README.md`, "staged\n");
  world.git("-C", path, "add", "README.md");
  world.git("-C", path, "update-index", "--assume-unchanged", "hidden.txt");
  const files = {
    "README.md": "unstaged\n",
    "new/未追跡.txt": "new\n",
    ".env": "KEY=1\n",
    "hidden.txt": "2\n",
    "vendor/wip": "wip\n",
  };
  for (const [file, text] of Object.entries(files)) world.write(`${path}/${file}`, text);
  world.write(`${world.outside}/a.txt`, "a\n");
  world.write(`${path}/node_modules/big/index.js`, "");
  world.remove(`${path}/linked`);
  for (const link of ["linked", "node_modules/out"]) symlinkSync(world.outside, `${path}/${link}`);
  const before = status(world, path);
  expect(await reins("rm", "big job")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/uncommitted.*--force/),
  });

  expect(await reins("rm", "big job", "--force")).toMatchObject({ code: 0 });
  expect([world.exists(path), readdirSync(world.outside)]).toEqual([false, ["a.txt"]]);
  expect(world.git("worktree", "list")).not.toContain(path);
  world.git("branch", "-D", "big-job");
  world.git("reflog", "expire", "--expire=now", "--all");
  world.git("gc", "--prune=now");

  expect(JSON.parse((await reins("restore", "big job", "--json")).stdout)).toEqual({
    path,
    branch: "big-job",
  });
  expect(status(world, path)).toBe(before);
  for (const [file, text] of Object.entries(files)) expect(world.read(`${path}/${file}`)).toBe(text);
  expect(world.git("-C", path, "show", ":README.md", "HEAD:done.txt")).toBe("staged\ndone\n");
  expect(world.git("-C", `${path}/vendor`, "show", "HEAD:lib.txt")).toBe("only here\n");
  expect([readlinkSync(`${path}/linked`), world.exists(`${path}/node_modules`)]).toEqual([
    world.outside,
    false,
  ]);
  world.git("fsck", "--no-dangling");
});

test("a finished task goes with its branch and processes, and returns beside a namesake", async ({
  world,
}) => {
  const client = await world.client();
  const first = await newTask(world, { name: "fix" });
  const stacked = await newTask(world, { base: "fix" });
  const shell = await world.terminal({ task: first.id });
  await client.call("remove_task", { task: first.id, force: false });
  await shell.exited();
  expect(world.git("branch", "--list", "fix")).toBe("");
  expect(await client.call("remove_task", { task: stacked.id, force: false })).toMatchObject({
    base: "main",
  });
  await expect(client.call("start_session", { session: shell.session.id })).rejects.toThrow(
    "has been removed",
  );
  await client.call("delete_task", { task: stacked.id });

  const second = await newTask(world, { name: "fix" });
  await client.call("restore_task", { task: first.id });
  expect(await current(world, first)).toMatchObject({ name: "fix-2", branch: "fix-2", folder: first.folder });
  expect([status(world, first.folder), status(world, second.folder)]).toEqual(["", ""]);

  commit(world, first.folder, { "a.txt": "a\n" });
  world.git("merge", "--squash", "fix-2");
  world.git("commit", "--message=Squashed");
  world.remove(first.folder);
  await client.call("remove_task", { task: first.id, force: false });
  await client.call("delete_task", { task: first.id });
  expect([await client.call("list_sessions"), world.git("for-each-ref", "refs/reins")]).toEqual([[], ""]);
  expect(world.git("worktree", "list").trim().split("\n")).toHaveLength(2);
});

test("a commit that only a nested repository has refuses a removal, even once the task is merged", async ({
  world,
}) => {
  const client = await world.client();
  const { id: task, folder } = await newTask(world);
  world.git("init", `${folder}/web`);
  commit(world, `${folder}/web`, { "index.html": "Hello\n" });
  commit(world, folder, { "a.txt": "a\n" });
  world.git("merge", "task");
  await expect(client.call("remove_task", { task, force: false })).rejects.toThrow(
    "1 commit that only its repository in web has",
  );
});

test("a task follows its branch's name, and its removal deletes only the branch that was made for it", async ({
  world,
}) => {
  const task = await newTask(world, { name: "fix" });
  const stacked = await newTask(world, { base: "fix" });
  world.git("-C", task.folder, "branch", "-m", "better");
  await expect.poll(() => current(world, task)).toMatchObject({ branch: "better" });
  expect(await current(world, stacked)).toMatchObject({ base: "better" });
  world.git("-C", task.folder, "switch", "-c", "develop");
  await expect.poll(() => current(world, task)).toMatchObject({ branch: "develop" });
  await (await world.client()).call("remove_task", { task: task.id, force: false });
  expect(world.git("branch", "--list", "better", "develop").trim()).toBe("develop");
});
