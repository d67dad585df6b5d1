// What a stop ends, and what may follow it.

import { type Chat, expect, fail, hold, test, tool, when, type World } from "../support/index.ts";
import { CLAUDE, CODEX, COMPLETED, delegate, endless, open, sent, type Subject } from "./support.ts";

const prompts = (chat: Chat) => chat.bodies("user").map(({ message }) => message.text);

/** A command that goes on after its call has returned. */
function inBackground(world: World, { agent }: Subject) {
  const command = endless(world);
  const script = command.step.command;
  const step =
    agent === "claude"
      ? tool("Bash", { command: script, run_in_background: true })
      : tool("exec_command", { cmd: script, login: false, yield_time_ms: 250 });
  return { ...command, step };
}

/** Stops the turn that waits at the hold. The model's next request must be for the person's next message. */
async function stopForGood(world: World, chat: Chat, alive: () => boolean) {
  await world.model.reached();
  const before = (await world.model.requests()).length;
  await chat.interrupt();
  expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
  await expect.poll(alive).toBe(false);
  expect((await chat.turn("What now?")).outcome).toEqual(COMPLETED);
  const since = (await world.model.requests()).slice(before);
  expect(since.map((request) => request.prompts.join().includes("What now?"))).toEqual([true]);
}

for (const subject of [CLAUDE, CODEX]) {
  test.describe(subject.name, () => {
    test("stop ends a background command, and no turn follows by itself", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const command = inBackground(world, subject);
      await world.model.script(command.step, hold());
      await chat.send();
      await command.started();
      await stopForGood(world, chat, command.alive);
    });

    test("stop ends what an earlier turn left running", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const command = inBackground(world, subject);
      await world.model.script(command.step);
      await chat.turn();
      await command.started();
      await world.model.script(hold());
      await chat.send();
      await stopForGood(world, chat, command.alive);
    });

    test("a stopped subagent begins no turn", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const command = endless(world);
      await world.model.script(when("Delegate", delegate(subject)), when("Delegate", hold()), command.step);
      await chat.send("Delegate");
      await command.started();
      await stopForGood(world, chat, command.alive);
    });

    test("after a stop, a new message goes first and the queue stays paused", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(hold());
      const first = await chat.send("First");
      await world.model.reached();
      const queued = await chat.send("Delete the heron");
      await chat.interrupt();
      await chat.turnEnded(first);
      await chat.turn("No, don't");
      expect(await sent(world)).not.toContain("Delete the heron");
      expect(chat.state).toMatchObject({ paused: true, queue: [{ id: queued }] });
      await chat.client.call("resume_queue", { session: chat.id });
      await chat.turnEnded(queued);
      expect(prompts(chat)).toEqual(["First", "No, don't", "Delete the heron"]);
    });

    for (const ending of ["fails", "is stopped", "is cut off"]) {
      test(`a first turn that ${ending} is known to the next process`, async ({ world }) => {
        const chat = await open(world, subject);
        await world.model.script([hold(), fail(500)]);
        await chat.send("Remember the heron");
        await world.model.reached();
        if (ending === "fails") await world.model.release();
        else await (ending === "is stopped" ? chat.interrupt() : chat.stop());
        await chat.turnEnded();
        await chat.stop();
        expect((await chat.turn("Again")).outcome).toEqual(COMPLETED);
        expect(await sent(world)).toContain("Remember the heron");
      });
    }
  });
}

test("Claude: stop ends the process that has set itself a time to wake", async ({ world }) => {
  const chat = await open(world, CLAUDE, "bypass");
  await world.model.script(tool("CronCreate", { cron: "* * * * *", prompt: "Wake up" }), hold());
  await chat.send();
  await world.model.reached();
  await chat.interrupt();
  await chat.sessionWhere(({ running }) => !running);
  expect((await chat.turn()).outcome).toEqual(COMPLETED);
});

test("Claude: a first prompt that was refused for want of a key is sent after signing in", async ({
  world,
}) => {
  delete world.env.ANTHROPIC_API_KEY;
  const chat = await open(world, CLAUDE);
  expect((await chat.turn("Remember the heron")).outcome).toMatchObject({ error: { code: "signed_out" } });
  const env = { ANTHROPIC_API_KEY: world.agents.environment().ANTHROPIC_API_KEY };
  world.agents.configure("claude", { env });
  expect((await chat.turn("Again")).outcome).toEqual(COMPLETED);
  expect(await sent(world)).toContain("Remember the heron");
});
