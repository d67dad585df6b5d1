import { symlinkSync } from "node:fs";
import { expect, test } from "../support/index.ts";
import { commit, current, newTask, repositoryState, status } from "./support.ts";

test("every kind of change is listed and shown, and a discarded one can be brought back", async ({
  world,
}) => {
  commit(world, world.project, { "old.txt": "1\n2\n3\n", "gone.txt": "x\n", "touched.txt": "same\n" });
  const client = await world.client();
  const { folder } = await newTask(world);
  commit(world, world.project, { "later.txt": "not the task's\n" });
  world.git("-C", folder, "mv", "old.txt", "new name.txt");
  commit(world, folder, { "README.md": "# Task\n" });
  world.remove(`${folder}/gone.txt`);
  const files = {
    "touched.txt": "same\n",
    "*": "a\nb",
    "image.png": "\0\x01",
    "huge.log": "x".repeat(9 << 20),
  };
  for (const [path, text] of Object.entries(files)) world.write(`${folder}/${path}`, text);
  world.write(`${world.outside}/secret`, "secret\n");
  symlinkSync(world.outside, `${folder}/link`);

  const list = () => client.call("list_changes", { folder });
  const changes = await list();
  expect(changes).toMatchObject({ ahead: 1, behind: 1, uncommitted: 5 });
  const seen = [];
  for (const { path, from, kind, lines } of changes.files) {
    const diff = await client.call("read_diff", { folder, path, from });
    seen.push([path, kind, lines?.added, diff.type === "text" ? diff.hunks.split("\n")[1] : diff.type]);
  }
  expect(seen).toEqual([
    ["*", "added", 2, "+a"],
    ["README.md", "modified", 1, "-# Project"],
    ["gone.txt", "deleted", 0, "-x"],
    ["huge.log", "added", undefined, "too_large"],
    ["image.png", "added", undefined, "binary"],
    ["link", "added", undefined, `+${world.outside}`],
    ["new name.txt", "renamed", 0, "no_lines"],
  ]);
  for (const path of ["../secret", ".git", "link/secret"])
    await expect(client.call("discard_file", { folder, path })).rejects.toThrow(/not a path|in the way/);

  const before = status(world, folder);
  const discarded = [];
  for (const { path } of changes.files)
    discarded.push({ folder, discard: await client.call("discard_file", { folder, path }) });
  expect([(await list()).files, world.read(`${world.outside}/secret`)]).toEqual([[], "secret\n"]);
  for (const params of discarded) await client.call("undo_discard", params);
  expect([status(world, folder), world.read(`${folder}/*`)]).toEqual([before, "a\nb"]);
});

test("a merge harms no dirty base, and a failing hook is quoted and changes nothing", async ({ world }) => {
  const client = await world.client();
  const task = await newTask(world, { name: "work" });
  const { folder } = task;
  const merge = () => client.call("merge_task", { task: task.id });
  world.write(`${folder}/README.md`, "# Task\n");
  world.write(`${folder}/local.json`, "the task's\n");
  await expect(merge()).rejects.toThrow("uncommitted changes");

  const hook = world.writeScript(".git/hooks/pre-commit", "echo 'lint: 3 problems'; exit 1");
  const staged = status(world, folder);
  await expect(client.call("commit_changes", { folder, message: "--amend" })).rejects.toThrow(
    "lint: 3 problems",
  );
  expect(status(world, folder)).toBe(staged);
  // An agent may have written the hook, so it cannot act as the person.
  world.writeScript(hook, `${world.cli} inbox`);
  await expect(client.call("commit_changes", { folder, message: "It" })).rejects.toThrow("An agent may not");
  world.remove(hook);
  await client.call("commit_changes", { folder, message: "--amend" });
  expect(world.git("log", "--format=%s", "work")).toBe("--amend\nStart\n");

  commit(world, world.project, { ".gitignore": "local.json\n" });
  async function refused(words: string) {
    const before = repositoryState(world);
    await expect(merge()).rejects.toThrow(words);
    expect(repositoryState(world)).toEqual(before);
  }
  world.git("config", "merge.autoStash", "true");
  for (const file of ["README.md", "local.json"]) {
    world.write(file, "mine\n");
    await refused(file);
    expect(world.read(file)).toBe("mine\n");
    world.remove(file);
    world.git("restore", ".");
  }
  world.writeScript(".git/hooks/pre-merge-commit", "echo 'tests fail' >&2; exit 1");
  await refused("tests fail");
  world.remove(".git/hooks/pre-merge-commit");

  world.write("unrelated.txt", "mine\n");
  world.git("add", "unrelated.txt");
  expect(await merge()).toEqual({ type: "merged" });
  expect([world.read("README.md"), status(world, world.project)]).toEqual(["# Task\n", "A  unrelated.txt\n"]);
  expect((await current(world, task)).state).toBe("merged");

  world.git("switch", "--create", "elsewhere");
  commit(world, folder, { "more.txt": "more\n" });
  await merge();
  expect([world.git("show", "main:more.txt"), world.exists("more.txt")]).toEqual(["more\n", false]);

  await expect(client.call("push_branch", { folder })).rejects.toThrow("no remote");
  world.git("init", "--bare", world.outside);
  world.git("remote", "add", "origin", world.outside);
  expect(await client.call("push_branch", { folder })).toBe("origin/work");
  expect(world.git("-C", world.outside, "show", "work:more.txt")).toBe("more\n");
});

test("a submodule moves with each merge, and looking runs nothing that it names", async ({ world }) => {
  const client = await world.client();
  const library = world.outside;
  world.git("init", library);
  commit(world, library, { "lib.txt": "1\n" });
  world.git("config", "--global", "protocol.file.allow", "always");
  world.git("submodule", "add", library, "vendor");
  commit(world, world.project, { "a.txt": "a\n" });
  const { id: task, folder } = await newTask(world);
  await client.call("await_setup", { task });

  commit(world, library, { "lib.txt": "2\n" });
  world.git("submodule", "update", "--remote");
  commit(world, world.project, { "a.txt": "b\n" });
  await client.call("update_from_base", { task });
  expect([world.read(`${folder}/vendor/lib.txt`), status(world, folder)]).toEqual(["2\n", ""]);

  commit(world, `${folder}/vendor`, { "lib.txt": "3\n" });
  await client.call("commit_changes", { folder, message: "Move the library on" });
  await client.call("merge_task", { task });
  world.git("submodule", "update", "--no-fetch");
  expect(world.read("vendor/lib.txt")).toBe("3\n");

  world.git("-C", `${folder}/vendor`, "config", "core.fsmonitor", `touch '${world.path("ran")}'; false`);
  await client.call("list_changes", { folder });
  expect(world.exists("ran")).toBe(false);
  status(world, folder);
  expect(world.exists("ran")).toBe(true);
});
