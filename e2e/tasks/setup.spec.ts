import { expect, run, test } from "../support/index.ts";
import { commit, current, newTask } from "./support.ts";

test("chosen files are copied, and the set-up runs only once trusted, ahead of the agent", async ({
  world,
}) => {
  commit(world, world.project, { ".gitignore": ".env\n*.log\n" });
  for (const file of [".env", "api/.env", "debug.log", "late.secret"]) world.write(file, "KEY=1\n");
  const gate = `${world.outside}/gate`;
  await world.run(["mkfifo", gate]);
  const setup = `echo waiting; cat ${gate} > installed; cmp .env $REINS_PROJECT/.env`;
  const file = world.write(
    ".reins/project.toml",
    `\ufeff# Ours\r\nSetup = '${setup}' # slow\r\ncopy = ".env"\r\n`,
  );
  const client = await world.client();
  await client.call("set_project_file", { project: world.project, file: { setup, copy: ["**/.env"] } });
  expect(world.read(file)).toBe(`\ufeff# Ours\r\nSetup = '${setup}' # slow\r\ncopy = ["**/.env"]\r\n`);

  const untrusted = await newTask(world);
  expect(untrusted).toMatchObject({ state: "ready", setup: { status: "untrusted", output: setup } });
  const has = (name: string) => world.exists(`${untrusted.folder}/${name}`);
  expect([".env", "api/.env", "debug.log", "installed"].map(has)).toEqual([true, true, false, false]);

  const { groups } = await client.call("get_trust", { folder: world.project });
  const shown = groups.flatMap(({ content }) => content.map(({ id }) => id));
  await client.call("trust_project", { folder: world.project, shown });
  const task = await newTask(world, { mode: "bypass" });
  const chat = await world.chat({ agent: "claude", task: task.id });
  await world.model.script(run("cp installed seen"));
  await chat.send();
  await expect.poll(async () => (await current(world, task)).setup?.output).toMatch(/\nwaiting\n$/);
  expect(world.processes().filter(({ command }) => command.includes("stream-json"))).toEqual([]);
  await world.run(["sh", "-c", `echo all > ${gate}`]);
  await chat.turnEnded();
  expect(world.read(`${task.folder}/seen`)).toBe("all\n");
  expect(await current(world, task)).toMatchObject({ state: "ready", setup: null });

  const failing = await newTask(world);
  world.remove(`${failing.folder}/.env`);
  await world.run(["sh", "-c", `echo > ${gate}`]);
  expect((await client.call("await_setup", { task: failing.id })).setup).toMatchObject({
    summary: "Setting up failed: the command exited with code 2.",
    output: expect.stringContaining(".env: No such file"),
  });

  const interrupted = await newTask(world);
  await world.restart("kill");
  expect(await current(world, interrupted)).toMatchObject({ state: "ready", setup: { status: "failed" } });

  world.write(".gitignore", "*.secret\n");
  world.write(file, `copy = ["*.secret"]`);
  const exposed = await newTask(world);
  expect(exposed.setup?.summary).toContain("late.secret was not copied");
  expect(world.exists(`${exposed.folder}/late.secret`)).toBe(false);
});

test("a failing first line, an entry that matches nothing and a restore without set-up are all reported", async ({
  world,
}) => {
  commit(world, world.project, { ".gitignore": "node_modules\n" });
  const client = await world.client();
  const save = (setup: string, copy: string[]) =>
    client.call("set_project_file", { project: world.project, file: { setup, copy } });
  const setUp = async () => client.call("await_setup", { task: (await newTask(world)).id });

  await save("false\ntouch second", [".evn"]);
  const failed = await setUp();
  expect(failed.setup).toMatchObject({ status: "failed", summary: expect.stringMatching(/\.evn.*code 1/) });
  expect(world.exists(`${failed.folder}/second`)).toBe(false);

  await save("mkdir node_modules; touch node_modules/a", []);
  const { id: task, folder } = await setUp();
  await client.call("remove_task", { task, force: false });
  expect((await client.call("restore_task", { task })).setup).toMatchObject({ status: "incomplete" });
  await client.call("run_setup", { task });
  expect((await client.call("await_setup", { task })).setup).toBeNull();
  expect(world.exists(`${folder}/node_modules/a`)).toBe(true);
});
