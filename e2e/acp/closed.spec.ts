// What would switch the gate off in these agents is overruled or found out, and no call outwaits its hook.

import { notices, wrap } from "../chat/support.ts";
import { ALLOW, DENY, Driver, rules } from "../gate/support.ts";
import { expect, hold, KEYS, run, test, tool, write } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";
import { freePort } from "../support/ports.ts";
import { everSent, read, SECRET, start } from "./support.ts";

const SWITCHES = { opencode: "--pure", "qwen-code": "--bare" };

for (const [agent, option] of Object.entries(SWITCHES)) {
  test(`${agent}: ${option} is refused, and found out behind a wrapper`, async ({ world }) => {
    OTHER_AGENTS[agent].install(world);
    await expect(world.chat({ agent, own_args: option })).rejects.toThrow(/would switch off Reins' gate/);
    wrap(world, agent, `exec $AGENT "$@" ${option} ${agent === "qwen-code" ? "--auth-type openai" : ""}`);
    const chat = await world.chat({ agent, prompt: "Go" });
    const terminal = await world.terminal({ agent, prompt: "Count the otters" });
    for (const view of [chat, terminal]) {
      const { error } = await view.sessionWhere((session) => session.error);
      expect(error).toMatchObject({
        code: "gate_missing",
        message: expect.stringContaining("did not load Reins' hook"),
      });
    }
    expect([chat.state.queue.length, terminal.session.error!.message]).toEqual([
      1,
      expect.stringContaining("Count the otters"),
    ]);
    expect(await world.model.requests()).toEqual([]);
  });
}

test("OpenCode without its gate is kept in Ask by the monitor", async ({ world }) => {
  OTHER_AGENTS.opencode.install(world);
  wrap(world, "opencode", 'exec $AGENT "$@" --pure');
  const chat = await world.chat({ agent: "opencode", without_gate: true });
  await world.model.script(run("touch made"), write(world.path("written")));
  expect((await chat.turn("Go", DENY)).requests).toHaveLength(2);
  expect([world.exists("made"), world.exists("written"), chat.session.mode?.gate.type]).toEqual([
    false,
    false,
    "off",
  ]);
});

test("variables that would switch a hook off are overruled", async ({ world }) => {
  world.writeSettings(`monitor = false\n${rules({ deny: ["Bash(touch *)"] })}`);
  world.env.OPENCODE_PURE = "1";
  world.env.QWEN_CODE_SAFE_MODE = "1";
  world.write(`${world.home}/.env`, "QWEN_CODE_SIMPLE=1\n");
  const agents = ["opencode", "qwen-code"] as const;
  agents.forEach((agent) => OTHER_AGENTS[agent].install(world));
  for (const agent of agents) {
    const driver = await Driver.start(world, { agent, surface: "terminal" }, "bypass");
    await driver.turn([run("touch made")], ALLOW);
    expect(await driver.log()).toEqual(["denied by rule"]);
  }
  expect(world.exists("made")).toBe(false);
});

test("Qwen Code keeps an administrator's settings beside the gate", async ({ world }) => {
  world.env.QWEN_CODE_SYSTEM_SETTINGS_PATH = world.write(
    `${world.outside}/system.json`,
    '\ufeff{"permissions":{"deny":["Bash(touch banned)"]}}',
  );
  const driver = await start(world, { agent: "qwen-code", surface: "chat" }, "bypass");
  await driver.turn([run("touch made"), run("touch banned")], ALLOW);
  expect([world.exists("made"), world.exists("banned")]).toEqual([true, false]);
});

test("Copilot is not started where a project switches its hooks off", async ({ world }) => {
  OTHER_AGENTS.copilot.install(world);
  world.write(".claude/settings.local.json", '{"disableAllHooks":true}');
  await world.reins(["trust", "--yes"]);
  const refusal = {
    code: "gate_missing",
    message: expect.stringContaining("settings.local.json switches all hooks off"),
  };
  await expect(world.terminal({ agent: "copilot" })).rejects.toMatchObject(refusal);
  const chat = await world.chat({ agent: "copilot", prompt: "Go" });
  expect((await chat.sessionWhere((session) => session.error)).error).toMatchObject(refusal);
  expect(await world.model.requests()).toEqual([]);
});

test("Copilot is found out when a wrapper drops the gate's plugin", async ({ world }) => {
  OTHER_AGENTS.copilot.install(world);
  wrap(
    world,
    "copilot",
    'for word; do shift; case $word in --plugin-dir*) ;; *) set -- "$@" "$word";; esac; done\nexec $AGENT "$@"',
  );
  await world.model.script([hold(), run("true")]);
  for (const surface of ["chat", "terminal"] as const) {
    const view = await world[surface]({ agent: "copilot", prompt: "Go" });
    expect((await view.sessionWhere((session) => session.error)).error?.code).toBe("gate_missing");
  }
});

test("Gemini is stopped if it does not ask, and its user's own deny rules still hold", async ({ world }) => {
  world.write(
    `${world.home}/.gemini/policies/mine.toml`,
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "mkdir"\ndecision = "deny"\npriority = 100\n',
  );
  const admin = world.write(
    `${world.outside}/admin.toml`,
    world.read(`${world.home}/.gemini/policies/mine.toml`).replace("mkdir", "cp"),
  );
  const driver = await start(world, { agent: "gemini", surface: "chat" }, "bypass", {
    adminPolicyPaths: [admin],
  });
  await driver.turn([run("touch made"), run("mkdir folder"), run("cp made copy")], ALLOW);
  expect(["made", "folder", "copy"].filter((name) => world.exists(name))).toEqual(["made"]);

  wrap(world, "gemini", "exec $AGENT --acp");
  await expect.poll(async () => (await world.reins(["explain", "gemini"])).stdout).toContain(world.outside);
  const chat = await world.chat({ agent: "gemini" });
  await world.model.script(read("gemini", world.path("README.md")));
  expect((await chat.turn()).outcome.type).toBe("failed");
  expect(notices(chat).join()).toContain("ran its tool read_file without asking");
});

test("Gemini's calls that it shows only in part meet the rules, or are asked about", async ({ world }) => {
  world.writeSettings(`monitor = false\n${rules({ deny: ["WebFetch(domain:denied.invalid)"] })}`);
  world.write(`${world.outside}/.env`, SECRET);
  const driver = await start(world, { agent: "gemini", surface: "chat" }, "ask");
  const fetch = (host: string) =>
    tool("web_fetch", { prompt: `Read https://${host}/page and ${"then some ".repeat(12)}` });
  const steps = [
    fetch("denied.invalid"),
    fetch("other.invalid"),
    tool("grep_search", { pattern: "hunter", include_pattern: ".e*" }),
  ];
  expect(await driver.turn(steps, DENY)).toMatchObject([
    { action: { url: expect.stringContaining("https://other.invalid/page") } },
    { action: { type: "search" } },
  ]);
  expect(await everSent(world)).not.toContain(SECRET);
});

test("OpenCode's own deny rules hold in its terminal", async ({ world }) => {
  world.write("plans", SECRET);
  const permission = { bash: { "*": "allow", "cat plans": "deny" } };
  const driver = await start(world, { agent: "opencode", surface: "terminal" }, "ask", { permission });
  expect(await driver.turn([run("cat plans"), run("cat README.md")], DENY)).toEqual([]);
  expect([(await everSent(world)).includes(SECRET), await everSent(world)]).toEqual([
    false,
    expect.stringContaining("# Project"),
  ]);
});

test("Qwen Code's terminal shows when it has left Approve for me", async ({ world }) => {
  const driver = await start(world, { agent: "qwen-code", surface: "terminal" }, "auto");
  await driver.turn([run("touch one")], DENY);
  await driver.view.type("\x1b[Z");
  await driver.view.shows(/YOLO/);
  await driver.turn([run("touch two")], DENY);
  expect(driver.view.session.mode).toMatchObject({ chosen: "auto", in_force: "bypass" });
});

test("OpenCode starts offline for the first time, with its port closed to its own commands", async ({
  world,
}) => {
  OTHER_AGENTS.opencode.install(world);
  world.remove(`${world.home}/.config/opencode/node_modules`);
  const port = await freePort();
  const chat = await world.chat({ agent: "opencode", mode: "bypass", own_args: `--port ${port}` });
  const script = `const password = process.env.OPENCODE_SERVER_PASSWORD;
const headers = { authorization: "Basic " + btoa("opencode:" + password) };
fetch("http://127.0.0.1:${port}/session", { headers }).then(({ status }) => console.log(status, password));`;
  await world.model.script(run(`node ${world.write("ask.cjs", script)}`));
  await chat.turn();
  expect(chat.bodies("tool")[0].output.trim()).toBe("401 undefined");
});

test("Qwen Code runs nothing unanswered when its hook's minute is up", async ({ world }) => {
  test.setTimeout(240_000);
  world.writeSettings(`monitor = false\n${rules({ ask: ["Bash(touch asked)"] })}`);
  world.write(".env", SECRET);
  OTHER_AGENTS["qwen-code"].install(world);
  const cases = [
    ["chat", "ask", run("touch waited")],
    ["chat", "auto", read("qwen-code", world.path(".env"))],
    ["terminal", "ask", run("touch prompted")],
    ["terminal", "bypass", run("touch asked")],
  ] as const;
  const drivers = [];
  for (const [surface, mode, step] of cases) {
    const driver = await Driver.start(world, { agent: "qwen-code", surface }, mode);
    await driver.begin(step);
    await driver.view.sessionWhere(({ status }) => status === "needs_you");
    await world.model.clear();
    drivers.push(driver);
  }
  await new Promise((resolve) => setTimeout(resolve, 62_000));
  const made = () => ["waited", "prompted", "asked"].filter((name) => world.exists(name));
  const [waiting, reviewed, ...terminals] = drivers;
  expect([made(), await reviewed.log()]).toEqual([[], ["expired by reins"]]);
  expect(await everSent(world)).not.toContain(SECRET);

  expect(waiting.inbox.items.map(({ session }) => session)).toEqual([waiting.view.id]);
  await waiting.inbox.answer(waiting.inbox.items[0], ALLOW);
  for (const { view } of terminals) {
    await view.shows(/1\. Yes/);
    await view.type(KEYS.enter);
  }
  await expect.poll(made).toHaveLength(3);
  expect(waiting.inbox.asked).toHaveLength(cases.length);
});
