// The environment that the real direnv and mise give a project.

import { expect, run, test } from "../support/index.ts";
import { commit, current, newTask } from "../tasks/support.ts";
import { withScripts } from "./support.ts";

const TOOLS = [
  {
    tool: "direnv",
    file: ".envrc",
    setting: (value: string) => `export SHOP=${value}\nPATH_add bin\n`,
    broken: "exit 1\n",
    allow: "allow",
  },
  {
    tool: "mise",
    file: "mise.toml",
    setting: (value: string) => `[env]\nSHOP = "${value}"\n_.path = ["bin"]\n`,
    broken: "[env\n",
    allow: "trust",
  },
];

for (const { tool, file, setting, broken, allow } of TOOLS)
  test(`agents, set-up and hooks get what ${tool} exports in the project, once it is allowed there`, async ({
    world,
  }) => {
    world.provide(tool);
    // mise trusts every file where this is set.
    world.env.CI = "true";
    commit(world, world.project, { [file]: setting("open") });
    world.writeScript("bin/claude", `touch ${world.outside}/impostor`);
    const note = (name: string) => `echo [$SHOP] > ${world.outside}/${name}`;
    const noted = (name: string) => world.read(`${world.outside}/${name}`).trim();
    world.writeScript(".git/hooks/pre-commit", note("hook"));
    await withScripts(world, `setup = '${note("setup")}'`);
    const client = await world.client();
    const setUp = async () =>
      client.call("await_setup", { task: (await newTask(world, { mode: "bypass" })).id });
    expect([(await setUp()).notice, noted("setup")]).toEqual([undefined, "[]"]);

    const allowIt = async () =>
      expect(await world.run([tool, allow], { env: { CI: undefined } })).toMatchObject({ code: 0 });
    await allowIt();
    const task = await setUp();
    world.write(`${task.folder}/${file}`, setting("from-the-branch"));
    await world.model.script(run(`${note("agent")}; echo $REINS_PORT > port`));
    await (await world.chat({ agent: "claude", task: task.id })).turn("Go");
    await client.call("commit_changes", { folder: task.folder, message: "Change" });
    expect(["setup", "agent", "hook"].map(noted)).toEqual(["[open]", "[open]", "[open]"]);
    expect(world.read(`${task.folder}/port`)).toBe(`${task.port}\n`);
    expect(world.exists(`${world.outside}/impostor`)).toBe(false);

    world.write(file, broken);
    if (tool === "direnv") await allowIt();
    await client.call("run_setup", { task: task.id });
    await client.call("await_setup", { task: task.id });
    expect([(await current(world, task)).notice, noted("setup")]).toEqual([
      expect.stringContaining(`${tool} failed`),
      "[]",
    ]);
  });
