// The mode on a terminal's badge is the mode in force: the real agents try things, and the disk is the judge.

import type { PermissionMode } from "../../ui/src/generated/host.ts";
import { type AgentId, AGENTS, expect, KEYS, test } from "../support/index.ts";
import { type Action, TerminalAgent } from "./terminal-agent.ts";

const RUNS = "unasked, happened";
const DENIED = "asked, did not happen";
const ALLOWED = "asked, happened";
const BLOCKED = "unasked, did not happen";

const ACTIONS: Action[] = ["edit inside", "edit outside", "command"];
const PROMISES: [AgentId, PermissionMode, string[]][] = [
  ["claude", "ask", [DENIED, DENIED, DENIED]],
  ["claude", "accept-edits", [RUNS, DENIED, DENIED]],
  ["claude", "auto", [RUNS, RUNS, RUNS]],
  ["claude", "bypass", [RUNS, RUNS, RUNS]],
  ["codex", "ask", [DENIED, DENIED, DENIED]],
  ["codex", "accept-edits", [RUNS, DENIED, DENIED]],
  ["codex", "auto", [RUNS, RUNS, RUNS]],
  ["codex", "bypass", [RUNS, RUNS, RUNS]],
];
const LOOSE = {
  claude: { permissions: { defaultMode: "bypassPermissions" } },
  codex: { approval_policy: "never", sandbox_mode: "danger-full-access", approvals_reviewer: "auto_review" },
};

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

for (const [agent, mode, outcomes] of PROMISES) {
  const tag = mode === "ask" ? "@smoke" : [];
  test(`${agent} in ${mode}: an edit inside, one outside, and a command`, { tag }, async ({ world }) => {
    const session = await TerminalAgent.start(world, agent, mode);
    for (const [index, action] of ACTIONS.entries()) {
      expect(await session.attempt(action), action).toBe(outcomes[index]);
    }
    expect(await session.reports(mode)).toMatchObject({ chosen: mode, note: null });
  });
}

for (const agent of AGENTS) {
  test.describe(agent, () => {
    test("what the person allows in Ask happens", async ({ world }) => {
      const session = await TerminalAgent.start(world, agent, "ask");
      for (const action of ACTIONS) expect(await session.attempt(action, "allow"), action).toBe(ALLOWED);
    });

    test("what the reviewer denies does not happen", async ({ world }) => {
      await world.model.review("deny");
      const session = await TerminalAgent.start(world, agent, "auto");
      expect(await session.attempt("edit outside")).toBe(BLOCKED);
      expect(await session.attempt("command")).toBe(BLOCKED);
    });

    test("a new profile asks, though the agent's own configuration is looser", async ({ world }) => {
      world.agents.configure(agent, LOOSE[agent]);
      const session = await TerminalAgent.start(world, agent);
      for (const action of ACTIONS) expect(await session.attempt(action), action).toBe(DENIED);
      await session.reports("ask");
    });

    test("a change of mode in each direction keeps the conversation and its viewer", async ({ world }) => {
      const session = await TerminalAgent.start(world, agent, "ask");
      await session.tell("Remember the heron");
      const { conversation } = await session.terminal.sessionWhere((it) => it.conversation);

      await session.setMode("bypass");
      expect(await session.attempt("edit outside")).toBe(RUNS);
      await session.reports("bypass");
      await session.setMode("ask");
      expect(await session.attempt("edit inside")).toBe(DENIED);
      expect(await session.reports("ask")).toMatchObject({ chosen: "ask", note: null });

      expect(await session.tell("Which bird?")).toContain("Remember the heron");
      expect(session.terminal.session.conversation).toBe(conversation);
      expect(session.terminal.events.map(({ type }) => type)).not.toContain("exited");
    });

    test("a conversation from Full access resumes in Ask after the host was killed", async ({ world }) => {
      const session = await TerminalAgent.start(world, agent, "bypass");
      await session.tell("Remember the heron");
      const { id } = await session.terminal.sessionWhere((it) => it.conversation);
      await world.host!.kill();
      await expect.poll(() => world.processes()).toEqual([]);
      world.writeSettings('mode = "bypass"');

      await world.restart();
      session.terminal = await world.openTerminal(id);
      await session.terminal.client.call("set_session_mode", { session: id, mode: "ask" });
      await session.resume();
      for (const action of ACTIONS) expect(await session.attempt(action), action).toBe(DENIED);
      expect(await session.tell("Which bird?")).toContain("Remember the heron");
    });

    test("before a first turn there is no conversation, and the mode still changes", async ({ world }) => {
      const session = await TerminalAgent.start(world, agent, "bypass");
      await session.setMode("ask");
      expect(session.terminal.session.conversation).toBeNull();
      expect(await session.attempt("edit inside")).toBe(DENIED);
      await session.terminal.sessionWhere((it) => it.conversation);
    });

    test("two in one folder each resume their own conversation", async ({ world }) => {
      const birds = ["heron", "plover"];
      const sessions = await Promise.all(birds.map(() => TerminalAgent.start(world, agent)));
      for (const index of [1, 0]) await sessions[index].tell(`Remember the ${birds[index]}`);
      for (const session of sessions) await session.terminal.stop();
      for (const index of [1, 0]) {
        await sessions[index].resume();
        expect((await sessions[index].tell("Which bird?")).match(/heron|plover/g)).toEqual([birds[index]]);
      }
    });

    test("a conversation begun inside the terminal is the one that resumes", async ({ world }) => {
      const session = await TerminalAgent.start(world, agent);
      await session.tell("Remember the heron");
      await session.terminal.submit("/clear");
      await session.terminal.until(() => !session.terminal.screen().includes("Reply 1"));
      await session.ready();
      await session.tell("Remember the plover");
      await session.terminal.stop();
      await session.resume();
      expect((await session.tell("Which bird?")).match(/heron|plover/g)).toEqual(["plover"]);
    });

    test("a conversation that the agent has lost is said to be, and does not block the session", async ({
      world,
    }) => {
      const session = await TerminalAgent.start(world, agent);
      await session.tell("Remember the heron");
      await session.terminal.stop();
      world.remove(`${world.home}/${{ claude: ".claude/projects", codex: ".codex/sessions" }[agent]}`);
      await session.terminal.client.call("start_session", { session: session.terminal.id });
      const failed = await session.terminal.sessionWhere(({ status }) => status === "failed");
      expect(failed).toMatchObject({
        conversation: null,
        error: { message: expect.stringContaining("Start it again") },
      });
      await session.resume();
      expect(await session.tell("Which bird?")).not.toContain("heron");
    });
  });
}

test("Codex's sandbox stops a command that does not ask", async ({ world }) => {
  const session = await TerminalAgent.start(world, "codex", "ask");
  expect(await session.attempt("sandboxed command")).toBe(BLOCKED);
});

test("Codex's Accept edits holds against a looser configuration", async ({ world }) => {
  const sandbox_workspace_write = { writable_roots: [world.outside] };
  world.agents.configure("codex", { ...LOOSE.codex, sandbox_workspace_write });
  const session = await TerminalAgent.start(world, "codex", "accept-edits");
  expect(await session.attempt("edit outside")).toBe(DENIED);
  expect(await session.reports("accept-edits")).toMatchObject({ note: null });
});

test("Codex's configuration does not widen its sandbox, and Arguments that do are named", async ({
  world,
}) => {
  const widened = `sandbox_workspace_write.writable_roots=["${world.outside}"]`;
  world.agents.configure("codex", { sandbox_workspace_write: { writable_roots: [world.outside] } });
  await world.model.review("deny");
  expect(await (await TerminalAgent.start(world, "codex", "auto")).attempt("edit outside")).toBe(BLOCKED);

  world.writeSettings(`[agents.codex]\nargs = """-c '${widened}'"""\n`);
  const session = await TerminalAgent.start(world, "codex", "auto");
  await session.tell("Hello");
  expect((await session.reports("auto")).note).toContain(world.outside);
});

for (const [cause, settings] of Object.entries({
  model: { model: "claude-haiku-4-5" },
  settings: { disableAutoMode: "disable" },
})) {
  test(`where auto is ruled out by its ${cause}, Claude asks and the badge says so`, async ({ world }) => {
    world.agents.configure("claude", settings);
    const session = await TerminalAgent.start(world, "claude", "auto");
    expect(await session.reports("ask")).toMatchObject({
      chosen: "auto",
      note: expect.stringContaining("rules out Approve for me"),
    });
    expect(await session.attempt("edit inside")).toBe(DENIED);
  });
}

test("the badge follows a mode picked in Claude's terminal, and picking Ask again restores it", async ({
  world,
}) => {
  const session = await TerminalAgent.start(world, "claude", "ask");
  await session.terminal.type(KEYS.shiftTab);
  expect(await session.reports("accept-edits")).toMatchObject({
    chosen: "ask",
    note: expect.stringContaining("picked"),
  });
  await session.terminal.type(KEYS.shiftTab);
  await session.terminal.sessionWhere(({ mode }) => mode?.planning);
  await session.setMode("ask");
  expect(await session.reports("ask")).toMatchObject({ planning: false, note: null });
});

test("a Claude that its wrapper makes looser than chosen is stopped, though it has had the focus", async ({
  world,
}) => {
  const wrapper = world.writeScript(
    `${world.bin}/my-claude`,
    '[ -t 0 ] && until [ -e go ]; do /bin/sleep 0.05; done\nexec claude --dangerously-skip-permissions "$@"',
  );
  world.writeSettings(`[agents.claude]\ncommand = "${wrapper}"`);
  const terminal = await world.terminal({ agent: "claude", mode: "ask" });
  await terminal.type("\x1b[I");
  await terminal.type("\x1b[O\x1b[I");
  world.write("go", "");
  const { error } = await terminal.sessionWhere(({ status }) => status === "failed");
  expect(error?.message).toContain("it is in Full access");
});
