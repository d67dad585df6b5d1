// A project's scripts, from the command line.

import { expect, test, type World } from "../support/index.ts";
import { commit, newTask } from "../tasks/support.ts";
import { get, serving, withScripts } from "./support.ts";

const refusal = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });
const task = (world: World, ...words: string[]) => world.reins(["task", ...words]);
const json = async (world: World, ...words: string[]) =>
  JSON.parse((await task(world, ...words, "--json")).stdout);

test("two tasks run the same server, each on a port of its own, until they are removed", async ({
  world,
}) => {
  const down = `${world.outside}/down`;
  await withScripts(world, `run = """${serving("pwd")}"""\nteardown = "echo $REINS_PORT >> ${down}"`);
  const tasks = [await newTask(world, { name: "one" }), await newTask(world, { name: "two" })];
  for (const { name, folder, port } of tasks) {
    const [first, second] = await Promise.all([1, 2].map(() => json(world, "run", name, "--detach")));
    expect(second).toEqual(first);
    const link = `http://localhost:${port}/`;
    await expect.poll(() => json(world, "ports", name)).toEqual([{ port, link, session: first.session }]);
    expect(await get(link)).toBe(`${folder}\n`);
  }
  expect(await task(world, "rm", "one")).toMatchObject({ code: 0, stderr: "" });
  expect(world.read(down)).toBe(`${tasks[0].port}\n`);
  await expect(get(`http://localhost:${tasks[0].port}/`)).rejects.toThrow();
  expect(await json(world, "ports", "two")).toHaveLength(1);
});

test("a script runs only as it was trusted, and never as the person", async ({ world }) => {
  commit(world, world.project, { "check.sh": "echo ran > made; reins task ls\n" });
  world.write(".reins/project.toml", `teardown = "touch ../down"\n[scripts]\ncheck = "sh ./check.sh"`);
  const { folder } = await newTask(world, { name: "work" });
  expect(await task(world, "run", "work")).toMatchObject(refusal("no script run. It has check, teardown."));
  expect(await task(world, "run", "work", "check")).toMatchObject(refusal("not trusted"));
  expect(world.exists(`${folder}/made`)).toBe(false);

  await world.reins(["trust", "--yes"]);
  const ran = await world.reins(["task", "run", "check"], { cwd: folder });
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringMatching(/agent/i) });
  expect(world.read(`${folder}/made`)).toBe("ran\n");
  const client = await world.client();
  const failed = {
    title: "check",
    status: "failed",
    error: { message: "The script check exited with code 1." },
  };
  await expect.poll(() => client.app.sessions).toMatchObject([failed]);

  world.write(`${folder}/check.sh`, "touch changed\n");
  const again = client.call("start_session", { session: client.app.sessions[0].id });
  await expect(again).rejects.toThrow("not trusted check.sh");
  const removed = await task(world, "rm", "work", "--force");
  expect(removed).toMatchObject({ code: 0, stderr: expect.stringContaining("teardown was not run") });
  expect(world.exists(`${folder}/../down`)).toBe(false);
});

test("a teardown that fails is quoted, and the task is removed with all of its work", async ({ world }) => {
  await withScripts(world, `teardown = "echo no such $((6 * 7)); exit 3"`);
  const { folder } = await newTask(world, { name: "work" });
  world.write(`${folder}/notes.txt`, "mine\n");
  const removed = await task(world, "rm", "work", "--force");
  expect(removed).toMatchObject({ code: 0, stderr: expect.stringMatching(/code 3.*no such 42/s) });
  expect(world.exists(folder)).toBe(false);
  await task(world, "restore", "work");
  expect(world.read(`${folder}/notes.txt`)).toBe("mine\n");
});
