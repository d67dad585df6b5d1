// The hook holds in a shell that prints, with a `reins` that does nothing, and where it cannot start.

import { copyFileSync, renameSync } from "node:fs";
import { wrap } from "../chat/support.ts";
import { AGENTS, expect, hold, run, test, tool, type World, write } from "../support/index.ts";
import { ALLOW, DENY, deployer, Driver, named, type Place, PLACES, rules, sent } from "./support.ts";

/** Makes the shell that runs each agent's hooks do this first. */
function atShellStart(world: World, script: string) {
  const file = world.writeScript(`${world.outside}/start-up`, script);
  world.env.BASH_ENV = file;
  // Claude Code reads no such file for its hooks, but would put this prefix before them.
  world.env.CLAUDE_CODE_SHELL_PREFIX = world.writeScript(`${world.outside}/prefix`, `. ${file}; eval "$1"`);
}

/** Why a session with a first prompt does not start. */
async function refusal(world: World, { agent, surface }: Place) {
  try {
    const view = await world[surface]({ agent, prompt: "Go" });
    return (await view.sessionWhere((session) => session.error)).error;
  } catch (error) {
    return error;
  }
}

// A Claude chat has no hook program: its hook is the host's own pipe.
for (const place of PLACES.filter((place) => named(place) !== "claude chat")) {
  test.describe(named(place), () => {
    test("a deny rule holds in a shell that prints as it starts", async ({ world }) => {
      atShellStart(world, "echo hi");
      world.writeSettings(rules({ deny: ["Bash(deploy banned)"] }));
      const deploy = deployer(world, "bypass");
      const driver = await Driver.start(world, place, "bypass");
      await driver.turn([deploy("banned"), deploy("fine")], ALLOW);
      expect([world.exists("banned"), world.exists("fine")]).toEqual([false, true]);
      expect(await sent(world)).toContain("deny rule Bash(deploy banned) matches");
      expect(await sent(world)).not.toContain("could not check");
    });

    test("the person's denial holds in a shell that prints as it starts", async ({ world }) => {
      atShellStart(world, "echo hi");
      world.write(".env", "TOKEN=not-for-the-model");
      const driver = await Driver.start(world, place, "ask");
      const asked = await driver.turn([run("cat .env"), deployer(world, "ask")("made")], DENY);
      expect([asked.length, world.exists("made")]).toEqual([2, false]);
      expect(await sent(world)).not.toContain("not-for-the-model");
    });

    test("an empty `reins` lets nothing through", async ({ world }) => {
      const program = `${world.outside}/reins`;
      copyFileSync(world.cli, program);
      await world.serve(0, program);
      const driver = await Driver.start(world, place, "bypass");
      await driver.begin([hold(), deployer(world, "bypass")("made")]);
      await world.model.reached();
      world.writeScript(`${program}.new`, "");
      world.write(`${program}.new`, "");
      renameSync(`${program}.new`, program);
      await world.model.release();
      await expect.poll(() => sent(world)).toContain("could not check this call");
      expect(world.exists("made")).toBe(false);
    });
  });
}

for (const place of PLACES.filter(({ agent }) => agent === "codex")) {
  test(`${named(place)}: once its folder has moved, nothing runs, and it stops and says why`, async ({
    world,
  }) => {
    world.writeSettings(rules({ deny: ["Bash(touch *)"] }));
    const driver = await Driver.start(world, place, "bypass");
    await driver.begin([hold(), tool("exec_command", { cmd: "touch made", workdir: world.outside })]);
    await world.model.reached();
    renameSync(world.project, `${world.project}-moved`);
    await world.model.release();
    const { status, error } = await driver.view.sessionWhere((session) => !session.running);
    expect([status, error?.message]).toEqual(["failed", expect.stringContaining(world.project)]);
    expect(world.exists(`${world.outside}/made`)).toBe(false);
  });

  test(`${named(place)}: a shell that dies before the hook lets nothing through`, async ({ world }) => {
    atShellStart(world, "exit 1");
    const driver = await Driver.start(world, place, "bypass");

    await driver.begin(write("made"));
    const { status, error } = await driver.view.sessionWhere((session) => !session.running);
    expect([status, error?.message]).toEqual(["failed", expect.stringContaining("cannot run the hook")]);
    expect(world.exists("made")).toBe(false);
  });

  test(`${named(place)}: it does not start where the shell would quietly skip the hook`, async ({
    world,
  }) => {
    atShellStart(world, "exit 0");
    // Codex runs its hooks in bash all the same.
    world.env.SHELL = "/bin/sh";
    expect(await refusal(world, place)).toMatchObject({ message: expect.stringContaining("exits before") });
    expect(await world.model.requests("all")).toEqual([]);
  });

  test(`${named(place)}: a typo in config.toml is named`, async ({ world }) => {
    world.write(`${world.home}/.codex/config.toml`, 'model = "unclosed\n');
    const error = await refusal(world, place);
    expect(error).toMatchObject({ code: "agent_failed", message: expect.stringMatching(/config\.toml:1:/) });
  });
}

test("codex chat: where a printing shell hides an allow, Codex asks again and the answer counts", async ({
  world,
}) => {
  atShellStart(world, "echo hi");
  const driver = await Driver.start(world, { agent: "codex", surface: "chat" }, "ask");
  world.writeSettings(rules({ allow: ["Bash(deploy *)"] }));
  await driver.turn([deployer(world, "ask")("made")], ALLOW);
  expect(world.exists("made")).toBe(true);
});

for (const agent of AGENTS) {
  test(`${agent}: a version that is too old is refused, with what to do`, async ({ world }) => {
    world.provide("sed");
    const older = String.raw`s/("claude_code_version":"|"userAgent":"reins\/)[0-9.]+/\10.1.2/`;
    wrap(world, agent, `$AGENT "$@" | sed -uE '${older}'`);
    const message = expect.stringMatching(/version 0\.1\.2\. Reins needs [\d.]+ or newer\. Update the agent/);
    await expect(world.terminal({ agent, prompt: "Go" })).rejects.toMatchObject({ message });
    const chat = await world.chat({ agent, prompt: "Go" });
    expect((await chat.sessionWhere((session) => session.error)).error).toMatchObject({ message });
    expect(await world.model.requests("all")).toEqual([]);
  });
}
