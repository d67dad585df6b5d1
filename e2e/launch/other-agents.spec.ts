// The real Gemini CLI and OpenCode in a Reins terminal, each configured to be looser than the chosen mode.

import type { PermissionMode } from "../../ui/src/generated/host.ts";
import { wrap } from "../chat/support.ts";
import { expect, hold, KEYS, run, say, test, type Terminal, type World, write } from "../support/index.ts";
import type { Reply } from "../support/model.ts";
import { OTHER_AGENTS, STARTUP } from "../support/other-agents.ts";

const AGENTS = {
  gemini: {
    ...OTHER_AGENTS.gemini,
    install: (world: World) =>
      OTHER_AGENTS.gemini.install(world, { context: {}, general: { defaultApprovalMode: "auto_edit" } }),
    asks: (terminal: Terminal) => terminal.shows("Allow once"),
    allow: (terminal: Terminal) => terminal.type(KEYS.enter),
  },
  opencode: {
    ...OTHER_AGENTS.opencode,
    async install(world: World) {
      OTHER_AGENTS.opencode.install(world);
      const permission = { bash: "allow", "*": "allow" };
      // OpenCode itself rewrites a file that names no schema.
      const $schema = "https://opencode.ai/config.json";
      world.write("opencode.json", JSON.stringify({ $schema, permission, agent: { build: { permission } } }));
      await world.reins(["trust", "--yes"]);
    },
    asks: (terminal: Terminal) => terminal.sessionWhere(({ status }) => status === "needs_you"),
    async allow({ client }: Terminal) {
      const [{ session, position }] = await client.call("list_inbox", {});
      await client.call("answer_request", { session, position, answer: { type: "allow_once" } });
    },
  },
};

type Agent = keyof typeof AGENTS;

test.describe.configure({ timeout: 2 * STARTUP });

async function start(world: World, agent: Agent, mode: PermissionMode, ...replies: Reply[]) {
  await AGENTS[agent].install(world);
  await world.model.script(...replies);
  const terminal = await world.terminal({ agent, mode, prompt: "--yolo please" });
  await expect.poll(() => world.model.remaining(), { timeout: STARTUP }).toBeLessThan(replies.length);
  return terminal;
}

for (const agent of ["gemini", "opencode"] as const) {
  const its = AGENTS[agent];
  test.describe(agent, () => {
    for (const action of ["edit", "command"]) {
      test(`asks before an ${action === "edit" ? "edit" : "ordinary command"} in Ask`, async ({ world }) => {
        const terminal = await start(
          world,
          agent,
          "ask",
          action === "edit" ? write(world.path("made")) : run("touch made"),
        );
        await its.asks(terminal);
        expect(world.exists("made")).toBe(false);
        expect((await world.model.lastRequest()).prompts.join()).toContain("--yolo please");
        await its.allow(terminal);
        await expect.poll(() => world.exists("made")).toBe(true);
      });
    }

    test("edits unasked in Accept edits, and asks before a command", async ({ world }) => {
      const terminal = await start(
        world,
        agent,
        "accept-edits",
        write(world.path("edited")),
        run("touch made"),
      );
      await its.asks(terminal);
      expect([world.exists("edited"), world.exists("made")]).toEqual([true, false]);
    });

    test("gets its first prompt whole, and not on its command line", async ({ world }) => {
      await its.install(world);
      const prompt = `Count the otters\n${"in the river\n".repeat(30)}and say how many.`;
      await world.model.script([hold(), say("Done.")]);
      await world.terminal({ agent, prompt });
      await expect.poll(() => world.model.remaining(), { timeout: STARTUP }).toBe(0);
      expect(world.processes().filter(({ command }) => command.includes("otters"))).toEqual([]);
      expect((await world.model.lastRequest()).prompts.join()).toContain(prompt);
    });

    test("runs everything in Full access", async ({ world }) => {
      const outside = `${world.outside}/made`;
      const terminal = await start(
        world,
        agent,
        "bypass",
        write(world.path("edited")),
        run(`touch ${outside}`),
      );
      await terminal.shows("Done.");
      expect([world.exists("edited"), world.exists(outside)]).toEqual([true, true]);
    });
  });
}

test("OpenCode asks before it edits its own configuration in Accept edits", async ({ world }) => {
  const its = AGENTS.opencode;
  const terminal = await start(world, "opencode", "accept-edits", write(world.path("opencode.json")));
  await its.asks(terminal);
  expect(world.read("opencode.json")).toContain("permission");
});

test("OpenCode asks in Ask when it continues a conversation that had Full access", async ({ world }) => {
  const its = AGENTS.opencode;
  const first = await start(world, "opencode", "bypass", say("Remembered."));
  await first.shows("Remembered.");
  await first.stop();
  const second = await world.terminal({ agent: "opencode", mode: "ask", own_args: "--continue" });
  await expect.poll(() => second.text(), { timeout: STARTUP }).toContain("Remembered.");
  await world.model.script(run("touch made"));
  await second.submit("Go on");
  await its.asks(second);
  expect(world.exists("made")).toBe(false);
});

test("Gemini gets its first prompt once the person has trusted the folder", async ({ world }) => {
  AGENTS.gemini.install(world);
  world.write(`${world.home}/.gemini/trustedFolders.json`, "{}");
  // Otherwise Reins tells it to trust a folder that has nothing to review.
  wrap(world, "gemini", 'unset GEMINI_CLI_TRUST_WORKSPACE\nexec $AGENT "$@"');
  const terminal = await world.terminal({ agent: "gemini", prompt: "Count the otters" });
  await expect.poll(() => terminal.screen(), { timeout: STARTUP }).toContain("Trust folder");
  await terminal.resize({ cols: 90, rows: 30 });
  await terminal.type(KEYS.enter);
  await expect.poll(() => terminal.screen(), { timeout: STARTUP }).toContain("Done.");
  expect((await world.model.lastRequest()).prompts.join().split("Count the otters")).toHaveLength(2);
});
