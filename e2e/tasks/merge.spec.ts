// Merging while something is in the way: a folder that cannot be written, or an agent that reports nothing.

import { chmodSync } from "node:fs";
import { expect, test } from "../support/index.ts";
import { commit, newTask, repositoryState, status } from "./support.ts";

for (const [change, apply] of [
  ["changes", "echo 2 > locked/old"],
  ["adds", "echo 2 > locked/new"],
] as const) {
  test(`a merge that ${change} a file in an unwritable folder is rolled back, and can be tried again`, async ({
    world,
  }) => {
    commit(world, world.project, { a: "1\n", gone: "1\n", "locked/old": "1\n", z: "1\n" });
    const { folder } = await newTask(world, { name: "work" });
    await world.run(["sh", "-c", `rm gone; ${apply}`], { cwd: folder });
    commit(world, folder, { a: "2\n", "fresh/new": "2\n", z: "2\n" });
    const before = repositoryState(world);

    chmodSync(world.path("locked"), 0o555);
    const failed = await world.reins(["task", "merge", "work"]);
    chmodSync(world.path("locked"), 0o755);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/as they were.*locked/s) });
    expect([repositoryState(world), world.exists("fresh")]).toEqual([before, false]);

    expect(await world.reins(["task", "merge", "work"])).toMatchObject({ code: 0 });
    expect([world.read("z"), world.exists("gone"), status(world, world.project)]).toEqual(["2\n", false, ""]);
  });
}

for (const [activity, step] of [
  ["prints", "echo thinking"],
  ["writes", "echo more >> notes"],
] as const) {
  test(`a merge warns of an agent without the hook for as long as it ${activity}`, async ({ world }) => {
    const done = `${world.outside}/done`;
    const script = `echo begun; until [ -e '${done}' ]; do ${step}; sleep 0.1; done; echo resting; read line`;
    const command = world.writeScript(`${world.bin}/own`, script);
    world.writeSettings(`mode = "accept-edits"\n[agents.own]\ncommand = "${command}"\n`);
    const task = await newTask(world, { name: "work" });
    commit(world, task.folder, { "a.txt": "a\n" });
    const terminal = await world.terminal({ agent: "own", task: task.id });
    await terminal.shows(/begun|thinking/);
    const merge = async () => (await world.client()).call("merge_task", { task: task.id, message: "Finish" });

    await expect(merge()).rejects.toThrow("(own) is still at work");
    expect(world.exists("a.txt")).toBe(false);
    world.write(done, "");
    await terminal.shows("resting");
    expect(await merge()).toEqual({ type: "merged" });
  });
}
