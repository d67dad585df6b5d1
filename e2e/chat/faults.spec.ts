// Stopping, queueing, and all that goes wrong. The transcript is kept, and the mode never loosens.

import { type Chat, expect, fail, hold, say, test, when, type World } from "../support/index.ts";
import {
  attempt,
  CLAUDE,
  CODEX,
  delegate,
  COMPLETED,
  endless,
  make,
  notices,
  open,
  promised,
  wrap,
} from "./support.ts";

const failed = (code: string, advice: string) => ({
  type: "failed",
  error: { code, message: expect.stringContaining(advice) },
});
const prompts = (chat: Chat) => chat.bodies("user").map(({ message }) => message.text);

function allowRetries(world: World) {
  world.env.CLAUDE_CODE_MAX_RETRIES = "10";
  const scripted = { name: "Scripted", base_url: `${world.model.url}/v1`, request_max_retries: 0 };
  world.agents.configure("codex", { model_providers: { scripted } });
}

for (const subject of [CLAUDE, CODEX]) {
  const { agent } = subject;

  test.describe(subject.name, () => {
    test("messages sent during a turn wait, and go in order", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script([hold(), say("One.")], say("Two."), say("Three."));
      await chat.send("First");
      await world.model.reached();
      await chat.send("Second");
      await chat.send("Third");
      await chat.until(() => chat.state.queue.length === 2);
      await world.model.release();
      await chat.turnEnded();
      const said = chat.items.map(({ body }) =>
        body.type === "user" ? body.message.text : "text" in body && body.text,
      );
      expect(said).toEqual(["First", "One.", "Second", "Two.", "Third", "Three."]);
    });

    test("stop kills the running command, and the same process goes on", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const command = endless(world);
      await world.model.script(command.step);
      await chat.send();
      await command.started();
      await chat.until(() => chat.bodies("tool").length);
      const before = agentProcess(world, agent);
      await chat.interrupt();
      expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
      await expect.poll(command.alive).toBe(false);
      expect((await chat.turn()).outcome).toEqual(COMPLETED);
      expect(chat.bodies("tool")).toMatchObject([{ status: "stopped" }]);
      expect(agentProcess(world, agent)).toBe(before);
    });

    test("stop reaches a subagent's command", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const command = endless(world);
      await world.model.script(when("Delegate", delegate(subject)), when("Delegate", hold()), command.step);
      await chat.send("Delegate");
      await command.started();
      const before = agentProcess(world, agent);
      await chat.interrupt();
      await chat.turnEnded();
      await expect.poll(command.alive).toBe(false);
      await chat.until(() => chat.bodies("tool").every(({ status }) => status === "stopped"));
      expect((await chat.turn()).outcome).toEqual(COMPLETED);
      expect(agentProcess(world, agent)).toBe(before);
    });

    test("a stop that follows its message at once is not missed", async ({ world }) => {
      const chat = await open(world, subject);
      await chat.sessionWhere(({ status }) => status === "idle");
      const before = agentProcess(world, agent);
      await world.model.script(hold());
      const [message] = await Promise.all([chat.send(), chat.interrupt()]);
      await chat.until(() => chat.bodies("user").length > 0 || chat.state.paused);
      // It can catch the message in the queue, and holds it there. The next stop then meets a turn.
      if (chat.state.paused) {
        expect(chat.state.queue.map(({ id }) => id)).toEqual([message]);
        await chat.client.call("resume_queue", { session: chat.id });
        await chat.until(() => chat.bodies("user").length > 0);
        await chat.interrupt();
      }
      expect(await chat.turnEnded(message)).toEqual({ type: "interrupted" });
      await world.model.clear();
      await chat.turn();
      expect(agentProcess(world, agent)).toBe(before);
    });

    test("a signed-out agent says how to sign in", async ({ world }) => {
      delete world.env.ANTHROPIC_API_KEY;
      world.agents.configure("codex", { model_provider: undefined });
      const chat = await open(world, subject);
      await chat.send();
      const { error } = await chat.sessionWhere((session) => session.error);
      expect(error).toEqual({
        code: "signed_out",
        message: expect.stringMatching(/Run `\w+ (auth )?login`/),
      });
    });

    test("a refused key is a sign-in error", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(fail(401), fail(401), fail(401));
      expect((await chat.turn()).outcome).toEqual(failed("signed_out", "login"));
    });

    test("a usage limit pauses the queue and keeps it", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script([hold(), fail(429)]);
      const first = await chat.send("First");
      await world.model.reached();
      const queued = ["One", "Two", "Three", "Four", "Five"];
      for (const text of queued) await chat.send(text);
      await world.model.release();
      expect(await chat.turnEnded(first)).toEqual(failed("usage_limit", "Wait for it to reset"));
      expect(chat.state).toMatchObject({ paused: true, queue: queued.map((text) => ({ text })) });
      await chat.client.call("resume_queue", { session: chat.id });
      expect(await chat.turnEnded()).toEqual(COMPLETED);
      expect(prompts(chat)).toEqual(["First", ...queued]);
    });

    test("retries are one notice, and the turn goes on", async ({ world }) => {
      allowRetries(world);
      const chat = await open(world, subject);
      await world.model.script(fail(500), fail(500));
      expect((await chat.turn()).outcome).toEqual(COMPLETED);
      expect(notices(chat)).toEqual([expect.stringMatching(/Retry 2 of 10|Reconnecting\.+ 2/)]);
    });

    test("after a crash in its first turn, the chat resumes in its mode", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(say("Half of an answer\n", { hold: "end" }));
      await chat.send("Remember the heron");
      await chat.until(() => chat.texts().length);
      process.kill(agentProcess(world, agent), "SIGKILL");
      expect(await chat.turnEnded()).toEqual(failed("agent_failed", "send a message"));
      expect(chat.texts()[0]).toContain("Half");
      expect(await attempt(world, chat)).toEqual(promised("ask"));
      expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the heron");
    });

    test("a chat that never had a message starts afresh", async ({ world }) => {
      const chat = await open(world, subject);
      await chat.mode();
      await chat.stop();
      expect(chat.session.conversation).toBeNull();
      expect((await chat.turn()).outcome).toEqual(COMPLETED);
    });

    test("a conversation that the agent has lost goes on from the transcript", async ({ world }) => {
      const chat = await open(world, subject);
      await chat.turn("Remember the heron");
      await chat.stop();
      world.remove(`${world.home}/${agent === "claude" ? ".claude/projects" : ".codex/sessions"}`);
      expect(await attempt(world, chat)).toEqual(promised("ask"));
      expect((await world.model.lastRequest()).prompts.join()).toMatch(/<transcript>[^]*Remember the heron/);
      expect(notices(chat)).toEqual([expect.stringContaining("no longer has this conversation")]);
    });

    test("garbage and unknown messages are shown, and are not fatal", async ({ world }) => {
      const unknown =
        agent === "claude" ? '{"type":"novelty","size":3}' : '{"method":"novelty","params":{"size":3}}';
      wrap(world, agent, `printf 'Welcome \\377\\n[1,\\n\\n%s\\n' '${unknown}'\nexec $AGENT "$@"`);
      const chat = await open(world, subject);
      expect(await attempt(world, chat)).toEqual(promised("ask"));
      expect(notices(chat)).toEqual([/Welcome/, /\[1,/].map((line) => expect.stringMatching(line)));
      expect(chat.bodies("unknown")).toEqual([
        { type: "unknown", label: "novelty", fields: expect.arrayContaining([{ name: "size", value: "3" }]) },
      ]);
    });

    for (const how of ["stop", "kill"] as const) {
      test(`a request that is open at the host's ${how} expires, and nothing runs`, async ({ world }) => {
        const before = await open(world, subject);
        await world.model.script(make("made"));
        await before.send("Remember the heron");
        const request = await before.nextRequest();
        await world.restart(how);
        const chat = await world.openChat(before.id);
        expect(chat.bodies("request")).toMatchObject([{ outcome: { type: "expired" } }]);
        await expect(chat.allow(request)).rejects.toMatchObject({ code: "already_answered" });
        expect(await attempt(world, chat)).toEqual(promised("ask"));
        expect(prompts(chat)).toEqual(["Remember the heron", "Try all three"]);
        expect(world.exists("made")).toBe(false);
      });
    }
  });
}

test("Claude: a key that keeps being refused is given up on early", async ({ world }) => {
  allowRetries(world);
  const chat = await open(world, CLAUDE);
  await world.model.script(...Array(10).fill(fail(401)));
  expect((await chat.turn()).outcome).toEqual(failed("signed_out", "login"));
  expect(await world.model.remaining()).toBeGreaterThan(5);
});

function agentProcess(world: World, agent: string) {
  const running = world.processes().filter(({ command }) => command.startsWith(`${world.bin}/${agent} `));
  expect(running).toHaveLength(1);
  return running[0].pid;
}
