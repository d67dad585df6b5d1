// Discarding, committing, merging and pushing: what the host refuses, and what it warns of first.

import type { AppEvent } from "../../ui/src/generated/host.ts";
import { expect, hold, say, test } from "../support/index.ts";
import { commit, newTask, status } from "./support.ts";

const refusal = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });

test("`reins task commit` and `merge` refuse what the page does", async ({ world }) => {
  const client = await world.client();
  const { id, folder } = await newTask(world, { name: "work" });
  const task = (...words: string[]) => world.reins(["task", ...words]);
  expect(await task("commit", "work", "-m", "Nothing")).toMatchObject(refusal("nothing to commit"));
  expect(await task("merge", "work")).toMatchObject(refusal("nothing to merge"));
  world.write(`${folder}/README.md`, "# Task\n");
  expect(await task("merge", "work")).toMatchObject(refusal("uncommitted changes"));
  expect(await task("commit", "work", "-m", " ")).toMatchObject(refusal("a message"));
  expect(await task("commit", "work", "-m", "Retitle")).toMatchObject({ code: 0, stdout: `${folder}\n` });

  commit(world, world.project, { "README.md": "# Main\n" });
  expect(await task("merge", "work")).toMatchObject(refusal("conflicts in:\nREADME.md"));
  await client.call("update_from_base", { task: id });
  world.git("-C", folder, "add", "--all");
  expect(await task("commit", "work", "-m", "Merge", "--force")).toMatchObject(refusal("conflict markers"));
  world.git("-C", folder, "commit", "--no-edit");
  expect(await task("merge", "work")).toMatchObject(refusal("README.md has conflict markers"));
  expect(world.read("README.md")).toBe("# Main\n");

  commit(world, folder, { "README.md": "# Both\n" });
  expect(await task("merge", "work")).toMatchObject({ code: 0 });
  expect(world.read("README.md")).toBe("# Both\n");
});

test("a merge warns of an agent at work, and a task is merged only until it has new work", async ({
  world,
}) => {
  const task = await newTask(world, { name: "work" });
  const state = async () => (await (await world.client()).call("list_tasks"))[0].state;
  const merge = (...words: string[]) => world.reins(["task", "merge", "work", ...words]);
  commit(world, task.folder, { "a.txt": "a\n" });
  await world.model.script(hold("writing"), say("Done."));
  const chat = await world.chat({ agent: "claude", task: task.id });
  const turn = chat.turn("Go on");
  await world.model.reached("writing");
  expect(await merge()).toMatchObject(refusal("still at work"));
  expect(world.exists("a.txt")).toBe(false);
  expect(await merge("--force")).toMatchObject({ code: 0 });
  expect([world.exists("a.txt"), await state()]).toEqual([true, "ready"]);
  await world.model.release("writing");
  await turn;
  await chat.sessionWhere(({ status }) => status === "done");

  // Nothing lists the tasks or their changes here, as when the work is done in an editor.
  for (const file of ["b.txt", "c.txt"]) {
    commit(world, task.folder, { [file]: "new\n" });
    await merge();
    if (file === "c.txt") await world.restart();
    const [client, states] = [await world.client(), [] as string[]];
    function event(event: AppEvent) {
      if (event.type === "snapshot") states.push(event.state.tasks[0].state);
      // A task is also sent when its count of changed lines moves.
      if (event.type === "task" && event.task.state !== states.at(-1)) states.push(event.task.state);
    }
    await client.call("watch_app", { stream: client.stream({ event, end() {} }) });
    await expect.poll(() => states).toEqual(["merged"]);
    world.write(`${task.folder}/${file}`, "newer\n");
    await expect.poll(() => states).toEqual(["merged", "ready"]);
  }
});

test("a discard outlasts the host, and bringing it back over newer work asks and keeps that", async ({
  world,
}) => {
  const { folder } = await newTask(world);
  const file = `${folder}/README.md`;
  world.write(file, "first\n");
  const before = await world.client();
  const discard = await before.call("discard_file", { folder, path: "README.md" });
  await expect(before.call("discard_file", { folder, path: "README.md" })).rejects.toThrow("no changes");
  await world.restart("kill");

  const client = await world.client();
  world.write(file, "second\n");
  const warning = await client.call("undo_discard", { folder, discard }).catch((error) => error);
  expect([warning.code, world.read(file)]).toEqual(["unconfirmed", "second\n"]);
  await client.call("undo_discard", { folder, discard, accepted: warning.message });
  expect(world.read(file)).toBe("first\n");
  await expect(client.call("undo_discard", { folder, discard })).rejects.toThrow("already been brought back");

  let discards: { id: string }[] = [];
  const stream = client.stream({
    event: (event: { discards: typeof discards }) => (discards = event.discards),
    end() {},
  });
  await client.call("watch_changes", { stream, folder });
  await expect.poll(() => discards.length).toBe(1);
  await client.call("undo_discard", { folder, discard: discards[0].id });
  expect([world.read(file), status(world, folder)]).toEqual(["second\n", " M README.md\n"]);
});

test("a task does not push onto someone's branch of the same name unasked", async ({ world }) => {
  const client = await world.client();
  world.git("init", "--bare", world.outside);
  world.git("remote", "add", "origin", world.outside);
  const { folder } = await newTask(world, { name: "staging" });
  world.git("push", "origin", "main:refs/heads/staging");
  commit(world, folder, { "a.txt": "a\n" });
  const pushed = () => world.git("-C", world.outside, "ls-tree", "--name-only", "staging");
  const warning = await client.call("push_branch", { folder }).catch((error) => error);
  expect([warning.code, pushed()]).toEqual(["unconfirmed", "README.md\n"]);
  await client.call("push_branch", { folder, accepted: warning.message });
  expect(pushed()).toBe("README.md\na.txt\n");
});

test("a new task does not inherit the discards of a deleted one of its name", async ({ world }) => {
  const client = await world.client();
  const { id, folder } = await newTask(world, { name: "work" });
  world.write(`${folder}/a.txt`, "a\n");
  const discard = await client.call("discard_file", { folder, path: "a.txt" });
  await client.call("remove_task", { task: id, force: false });
  await client.call("delete_task", { task: id });
  expect(await newTask(world, { name: "work" })).toMatchObject({ folder });
  await expect(client.call("undo_discard", { folder, discard })).rejects.toThrow("no longer kept");
});
