// Tools that Claude Code itself would run unasked, and the side doors of its terminal.

import { expect, run, test, tool, when } from "../support/index.ts";
import { ALLOW, DENY, Driver, named, PLACES, rules, sent } from "./support.ts";

for (const place of PLACES.filter(({ agent }) => agent === "claude")) {
  test.describe(named(place), () => {
    test("Ask asks before a worktree or a lasting job is made", async ({ world }) => {
      const driver = await Driver.start(world, place, "ask");
      const job = { cron: "0 0 1 1 *", prompt: "Later" };
      const asked = await driver.turn(
        [
          tool("EnterWorktree", { name: "side" }),
          tool("Agent", { description: "Look", prompt: "Look around", isolation: "worktree" }),
          tool("CronCreate", { ...job, durable: true }),
          tool("CronCreate", job),
        ],
        DENY,
      );
      expect(asked).toHaveLength(3);
      expect([world.exists(".claude/worktrees"), world.exists(".claude/scheduled_tasks.json")]).toEqual([
        false,
        false,
      ]);
      expect(world.git("branch")).not.toContain("side");
    });

    test("file rules follow the agent into a worktree, and removing that asks", async ({ world }) => {
      world.write("config/prod.yml", "password: not-for-the-model");
      world.git("add", "config");
      world.git("commit", "-m", "Add the config");
      world.writeSettings(rules({ deny: ["Read(./config/prod.yml)"] }));
      const copy = world.path(".claude/worktrees/side/config/prod.yml");
      const driver = await Driver.start(world, place, "ask");
      const reads = [run("cat config/prod.yml"), tool("Read", { file_path: copy })];
      expect(await driver.turn([tool("EnterWorktree", { name: "side" }), ...reads], ALLOW)).toHaveLength(1);
      expect(await sent(world)).not.toContain("not-for-the-model");

      const remove = tool("ExitWorktree", { action: "remove", discard_changes: true });
      expect(await driver.turn([remove], DENY)).toHaveLength(1);
      expect(world.exists(copy)).toBe(true);
    });
  });
}

test("codex: its own harmless tools are not asked about", async ({ world }) => {
  const driver = await Driver.start(world, { agent: "codex", surface: "chat" }, "ask");
  const calls = [
    tool("sleep", { duration_ms: 1 }),
    tool("list_agents"),
    tool("list_agent_models"),
    tool("list_mcp_resources"),
    tool("exec", "text(await tools.clock__curr_time({}))"),
  ];
  expect(await driver.turn(calls, DENY)).toEqual([]);
  expect(await driver.log()).toContain("left_to_mode by mode");
});

test("claude terminal: the left arrow does not move it into a shared daemon", async ({ world }) => {
  world.agents.configure("claude", { env: { CLAUDE_CODE_DISABLE_AGENT_VIEW: "0" } });
  const terminal = await world.terminal({ agent: "claude", mode: "bypass", prompt: "First" });
  await terminal.sessionWhere((session) => session.status === "done");
  await terminal.type("\x1b[D");
  await terminal.type("\x1b[D");
  await world.model.script(when("Second", run("echo $REINS_SESSION > made")));
  await terminal.submit("Second");
  await expect.poll(() => world.exists("made") && world.read("made").trim()).toBe(terminal.id);
  expect((await world.model.lastRequest()).prompts.join()).toContain("First");
  expect(world.processes().filter(({ command }) => /daemon|--bg/.test(command))).toEqual([]);
});

test("`reins check` says which tools Reins asks about", async ({ world }) => {
  const check = async (name: string) =>
    JSON.parse((await world.reins(["check", "--json", "--", name, ""])).stdout).decision;
  expect([await check("EnterWorktree"), await check("NextYearsTool")]).toEqual(["ask", "ask"]);
  expect([await check("WebSearch"), await check("list_agents")]).toEqual(["agent", "agent"]);
  world.writeSettings(rules({ allow: ["EnterWorktree"] }));
  expect(await check("EnterWorktree")).toBe("allow");
});

test("claude chat: a call that its own Arguments refuse is logged as denied", async ({ world }) => {
  world.writeSettings(`[agents.claude]\nargs = "--disallowedTools 'Bash(touch *)'"\n`);
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "bypass");
  await driver.turn([run("touch made")], DENY);
  expect([world.exists("made"), await driver.log()]).toEqual([false, ["denied by rule"]]);
});
