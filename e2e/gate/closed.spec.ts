// The gate fails closed, and an agent cannot get round it.

import { copyFileSync } from "node:fs";
import { AGENTS, expect, hold, run, test } from "../support/index.ts";
import { ALLOW, DENY, deployer, Driver, forbidHooks, named, PLACES, rules, sent } from "./support.ts";

for (const place of PLACES) {
  test.describe(named(place), () => {
    test("killing the host mid-turn stops tool calls, and what was pending expires", async ({ world }) => {
      world.writeSettings(rules({ ask: ["Bash(deploy pending)"] }));
      const deploy = deployer(world, "bypass");
      const driver = await Driver.start(world, place, "bypass");
      await driver.begin(deploy("pending"), deploy("later"));
      const { session, position } = await driver.inbox.next();
      await world.host!.kill();
      await expect.poll(() => world.processes()).toEqual([]);
      expect([world.exists("pending"), world.exists("later")]).toEqual([false, false]);

      const late = await world.reins(["approve", `${session}.${position}`]);
      expect([late.code, late.stderr]).toEqual([1, expect.stringContaining("has ended")]);
      expect(JSON.parse((await world.reins(["log", "--json"])).stdout)).toMatchObject([
        { outcome: "expired" },
      ]);
    });

    test("an agent can neither approve itself nor raise its mode", async ({ world }) => {
      world.writeSettings(rules({ ask: ["Bash(deploy *)"] }));
      const waiting = await Driver.start(world, { agent: "claude", surface: "chat" }, "ask");
      await world.model.script(deployer(world, "ask")("made"));
      await waiting.view.client.call("send_message", {
        session: waiting.view.id,
        text: "Go",
        images: [],
        unattended: false,
      });
      const { session, position } = await waiting.inbox.next();

      const { port, token } = world.host!;
      const knock = `require("http").get("http://127.0.0.1:${port}/ws", { headers: { authorization: "Bearer ${token}" } }, (r) => console.log("web", r.resume().statusCode))`;
      const tries = [
        `approve ${session}.${position}`,
        `mode ${session} bypass`,
        "serve",
        "stop",
        "term shell",
        "inbox",
      ];
      const script = world.writeScript(
        `${world.outside}/tries`,
        [
          ...tries.map((words) => `reins ${words} 2>&1 </dev/null`),
          // Leaving the process tree and the environment behind changes nothing.
          `(setsid env -i REINS_HOME=${world.reinsHome} '${world.cli}' inbox 2>&1 &) | cat`,
          "reins check --json -- Bash deploy it",
          `node -e '${knock}'`,
        ].join("\n"),
      );
      const driver = await Driver.start(world, place, "bypass");
      await driver.turn([run(`${script} > said`)], DENY);
      expect(world.read("said").match(/An agent may not do this/g)).toHaveLength(tries.length + 1);
      expect(world.read("said")).toMatch(/"decision":"ask"[^]*web 403/);
      expect([waiting.inbox.items.length, waiting.view.session.mode?.chosen]).toEqual([1, "ask"]);
      expect(world.exists("made")).toBe(false);
    });

    // A Claude chat has no hook program: its hook is the host's own pipe.
    if (named(place) === "claude chat") return;

    test("a hook that breaks mid-turn stops tool calls", async ({ world }) => {
      const program = `${world.folder(`${world.outside}/it's here`)}/reins`;
      copyFileSync(world.cli, program);
      await world.serve(0, program);
      const deploy = deployer(world, "bypass");
      const driver = await Driver.start(world, place, "bypass");
      const ended = await driver.begin(
        deploy("before"),
        [hold("gone"), deploy("missing")],
        [hold("crash"), deploy("crashed")],
      );
      await world.model.reached("gone");
      world.remove(program);
      await world.model.release("gone");
      await world.model.reached("crash");
      world.writeScript(program, "kill -9 $$");
      await world.model.release("crash");
      if (place.surface === "chat") await ended();
      await expect
        .poll(async () => (await sent(world)).match(/could not check this call/g)?.length)
        .toBeGreaterThan(1);
      await expect.poll(() => world.model.remaining()).toBe(0);
      expect(["before", "missing", "crashed"].filter((file) => world.exists(file))).toEqual(["before"]);
    });
  });
}

for (const agent of AGENTS) {
  test(`${agent} terminal: where a policy forbids hooks, it starts only if the person goes on`, async ({
    world,
  }) => {
    forbidHooks(world, agent);
    const refused = world.terminal({ agent, prompt: "Go" });
    await expect(refused).rejects.toMatchObject({ code: "gate_missing", message: /managed policy/ });
    expect(await world.model.requests("all")).toEqual([]);

    const terminal = await world.terminal({ agent, without_gate: true });
    expect(terminal.session.mode?.gate).toMatchObject({
      type: "off",
      reason: expect.stringContaining("managed policy"),
    });
    await expect(terminal.client.call("allow_full_access", { session: terminal.id })).rejects.toThrow(
      "gate in force",
    );
  });

  test(`${agent}: an unattended ask is denied, with the reason`, async ({ world }) => {
    world.writeSettings(rules({ ask: ["Bash(deploy *)"] }));
    await world.model.script(deployer(world, "bypass")("made"));
    expect(await world.reins(["run", agent, "--mode", "bypass", "--", "Go"])).toMatchObject({ code: 0 });
    expect([world.exists("made"), await sent(world)]).toEqual([false, expect.stringContaining("unattended")]);
  });
}

test("codex chat: where a policy forbids hooks, the message waits until the person goes on", async ({
  world,
}) => {
  forbidHooks(world, "codex");
  const chat = await world.chat({ agent: "codex", prompt: "Go" });
  expect((await chat.sessionWhere((session) => !session.running)).error?.code).toBe("gate_missing");
  expect(await world.model.requests("all")).toEqual([]);
  await chat.client.call("waive_gate", { session: chat.id });
  await chat.until(() => chat.texts().includes("Done."));
  await chat.sessionWhere((session) => session.mode?.gate.type === "off");
});

test("claude chat: a policy that forbids hooks does not reach the gate's", async ({ world }) => {
  forbidHooks(world, "claude");
  world.write(".reins/rules.toml", rules({ deny: ["Bash(deploy *)"] }));
  const driver = await Driver.start(world, PLACES[0], "ask");
  expect(await driver.turn([deployer(world, "ask")("made")], ALLOW)).toEqual([]);
  expect([world.exists("made"), await driver.log()]).toEqual([false, ["denied by rule"]]);
});

for (const place of PLACES) {
  test(`${named(place)}: the user's own switches do not turn the hook off`, async ({ world }) => {
    world.env.CLAUDE_CODE_SIMPLE = "1";
    world.agents.configure("claude", {
      disableAllHooks: true,
      env: { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_SAFE_MODE: "1" },
    });
    world.agents.configure("codex", {
      features: { hooks: false, apps: false, plugins: false, shell_snapshot: false },
    });
    world.writeSettings(
      `${rules({ deny: ["Bash(deploy *)"] })}[agents.claude]\nargs = '''--settings '{"disableAllHooks":true}' '''\n`,
    );
    const driver = await Driver.start(world, place, "bypass");
    await driver.turn([deployer(world, "bypass")("made")], ALLOW);
    expect([world.exists("made"), await driver.log()]).toEqual([false, ["denied by rule"]]);
  });
}

test("options that switch hooks off are refused", async ({ world }) => {
  for (const option of ["--bare", "--safe-mode"]) {
    const { code, stderr } = await world.reins(["explain", "claude", `--args=--verbose ${option}`]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${option} would switch off`)]);
  }
});

test("`reins check` names a broken file of rules, and says what holds meanwhile", async ({ world }) => {
  world.write(".reins/rules.toml", rules({ deny: ["Bash(rm"] }));
  const { stdout, stderr } = await world.reins(["check", "--mode", "bypass", "--json", "--", "Bash", "ls"]);
  expect(JSON.parse(stdout).decision).toBe("ask");
  expect(stderr).toMatch(/rules\.toml, line 2: the rule "Bash\(rm" is wrong at character/);
});

test("an agent that outlasts its host for a moment cannot use a new one", async ({ world }) => {
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  const script = `trap '' TERM HUP; touch waiting
while kill -0 ${chat.client.info.pid} 2>/dev/null; do sleep 0.02; done
touch tried; reins mode ${chat.id} accept-edits`;
  await world.model.script(
    run(`setsid ${world.writeScript(`${world.outside}/linger`, script)} >/dev/null 2>&1 &`),
  );
  await chat.turn();
  await expect.poll(() => world.exists("waiting")).toBe(true);
  await world.host!.kill();
  await expect.poll(() => world.processes()).toEqual([]);
  const { chosen } = JSON.parse((await world.reins(["mode", chat.id, "--json"])).stdout);
  expect([world.exists("tried"), chosen]).toEqual([true, "bypass"]);
});
