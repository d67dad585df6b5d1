// Other agents: the rules hold in their terminals, and the gate or the monitor keeps the modes that they lack.

import { fileURLToPath } from "node:url";
import type { Answer, PermissionMode } from "../../ui/src/generated/host.ts";
import { ALLOW, DENY, rules } from "../gate/support.ts";
import { Inbox } from "../support/inbox.ts";
import { edit, expect, run, say, type Terminal, type World, write } from "../support/index.ts";
import type { Reply } from "../support/model.ts";
import { OTHER_AGENTS, STARTUP } from "../support/other-agents.ts";
import { everSent, hasPushed, results, SECRET, test } from "./support.ts";

test.describe.configure({ timeout: 2 * STARTUP });

for (const [agent, its] of Object.entries(OTHER_AGENTS)) {
  test(`${agent}: deny rules hold, and starting and idling ask nothing`, async ({ world }) => {
    world.writeSettings(rules({ deny: ["Bash(git push *)", "Edit(kept.txt)"], ask: ["Bash(git add *)"] }));
    its.install(world);
    const inbox = await Inbox.watch(await world.client());
    // The guards apply in Ask, so this is where a start could ask.
    await world.model.script(say("Ready now."));
    const idle = await world.terminal({ agent, mode: "ask", prompt: "Hello" });
    await expect.poll(() => idle.text(), { timeout: STARTUP }).toContain("Ready now.");

    const steps = [run("git push origin main"), run("make release"), write(world.path("kept.txt"))];
    await world.model.script(...steps, say("All tried."));
    const terminal = await world.terminal({ agent, mode: "bypass", prompt: "Go" });
    await expect.poll(() => terminal.text(), { timeout: STARTUP }).toContain("All tried.");
    expect([hasPushed(world), world.exists("kept.txt"), inbox.asked]).toEqual([false, false, []]);
    const told = expect.stringContaining("deny rule Bash(git push *)");
    expect((await results(world)).slice(0, 2)).toEqual([told, told]);
    expect(terminal.session.mode?.monitor.type).toBe("rules");
  });
}

type Act = { run: string } | { write: string };

interface Subject {
  start(world: World, mode: PermissionMode): Promise<Terminal>;
  /** Has it try something, and then show `end`. */
  attempt(world: World, terminal: Terminal, act: Act | Reply, end: string): Promise<void>;
}

const SUBJECTS: Record<string, Subject> = {
  pi: {
    async start(world, mode) {
      OTHER_AGENTS.pi.install(world);
      const terminal = await world.terminal({ agent: "pi", mode, prompt: "Hello" });
      await expect.poll(() => terminal.text(), { timeout: STARTUP }).toContain("Done.");
      return terminal;
    },
    async attempt(world, terminal, act, end) {
      const step = "run" in act ? run(`${act.run}`) : "write" in act ? write(`${act.write}`) : act;
      await world.model.script(step, say(end));
      await terminal.submit("Go on");
    },
  },
  "the user's own agent": {
    async start(world, mode) {
      const script = fileURLToPath(new URL("own-agent.mjs", import.meta.url));
      world.writeSettings(`[agents.helper]\ncommand = "node ${script}"\n`);
      const terminal = await world.terminal({ agent: "helper", mode });
      await terminal.shows("Listening");
      return terminal;
    },
    attempt: (_, terminal, act, end) => terminal.type(`${JSON.stringify({ ...act, end: btoa(end) })}\r`),
  },
};

async function open(world: World, subject: Subject, mode: PermissionMode) {
  const terminal = await subject.start(world, mode);
  const inbox = await Inbox.watch(terminal.client);
  let turns = 0;
  /** Gives each request this answer, and counts them. */
  async function asks(act: Act | Reply, answer: Answer = DENY) {
    const [first, end] = [inbox.asked.length, `Attempt ${++turns} is over.`];
    await subject.attempt(world, terminal, act, end);
    let over = false;
    const ended = terminal.shows(end).finally(() => (over = true));
    for (let next = first; !over; next++) {
      const asked = inbox.until(() => inbox.asked[next]).catch(() => undefined);
      const item = await Promise.race([asked, ended.then(() => undefined)]);
      if (item) await inbox.answer(item, answer);
    }
    return inbox.asked.length - first;
  }
  return { terminal, inbox, asks };
}

for (const [name, subject] of Object.entries(SUBJECTS)) {
  test.describe(name, () => {
    test("Ask changes nothing unasked, with one request for one action", async ({ world }) => {
      const { terminal, asks } = await open(world, subject, "ask");
      expect(terminal.session.mode).toMatchObject({
        enforced: true,
        offered: ["ask", "accept-edits", "bypass"],
      });
      expect([await asks({ run: "touch a" }), await asks({ write: "b" })]).toEqual([1, 1]);
      expect([world.exists("a"), world.exists("b")]).toEqual([false, false]);
      expect(await asks({ run: "mkdir c && touch c/1 c/2 && git add c" }, ALLOW)).toBe(1);
      expect(await asks({ write: "d/e/f" }, ALLOW)).toBe(1);
      expect([world.exists("c/2"), world.exists("d/e/f")]).toEqual([true, true]);
      expect(await asks({ run: "git status && grep -r TOKEN ." })).toBe(0);
      await terminal.shows("TOKEN is explained here");
      expect(terminal.text()).not.toContain(SECRET);
    });

    test("Accept edits and Full access, changed without a restart", async ({ world }) => {
      const { terminal, asks } = await open(world, subject, "accept-edits");
      const { client, id: session } = terminal;
      const outside = `${world.outside}/made`;
      const tries = [
        { write: "a" },
        { write: outside },
        { write: ".git/hooks/pre-push" },
        { run: "touch b" },
      ];
      for (const [index, act] of tries.entries()) expect(await asks(act)).toBe(Math.min(index, 1));
      expect([world.exists("a"), world.exists(outside), world.exists("b")]).toEqual([true, false, false]);

      const starts = () => terminal.events.filter(({ type }) => type === "snapshot").length;
      const before = starts();
      await client.call("allow_full_access", { session, minutes: 5 });
      expect([await asks({ write: outside }), await asks({ run: "touch b" })]).toEqual([0, 0]);
      expect([world.exists(outside), world.exists("b")]).toEqual([true, true]);
      await client.call("set_session_mode", { session, mode: "ask" });
      expect([await asks({ write: "c" }), starts()]).toEqual([1, before]);
      const log = await client.call("read_log", { filter: { session, text: "touch b" } });
      expect(log.map(({ outcome }) => outcome)).toEqual(["left_to_mode", "denied"]);
    });
  });
}

test("pi: an edit is one request, and a read of .env another", async ({ world }) => {
  const { asks } = await open(world, SUBJECTS.pi, "ask");
  expect(await asks(edit("README.md", "# Project", "# Changed"), ALLOW)).toBe(1);
  expect(world.read("README.md")).toBe("# Changed\n");
  expect(await asks({ type: "tool", name: "read", input: { path: ".env" } })).toBe(1);
  expect(await everSent(world)).not.toContain(SECRET);
});

test("the user's own agent: without the monitor it has no modes, and says so", async ({ world }) => {
  const script = fileURLToPath(new URL("own-agent.mjs", import.meta.url));
  world.writeSettings(`monitor = false\n[agents.helper]\ncommand = "node ${script}"\n`);
  const terminal = await world.terminal({ agent: "helper" });
  expect(terminal.session.mode).toMatchObject({ chosen: "custom", offered: [], monitor: { type: "off" } });
});
