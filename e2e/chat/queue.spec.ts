// What was queued behind a turn that did not finish goes only on the person's word.

import { forbidHooks } from "../gate/support.ts";
import { type Chat, expect, fail, hold, test, type World } from "../support/index.ts";
import { CLAUDE, CODEX, open, sent } from "./support.ts";

const prompts = (chat: Chat) => chat.bodies("user").map(({ message }) => message.text);

async function queueBehindATurn(world: World, chat: Chat) {
  await world.model.script([hold(), fail(429)]);
  const first = await chat.send("First");
  await world.model.reached();
  return { first, queued: await chat.send("Now publish the heron") };
}

for (const subject of [CLAUDE, CODEX]) {
  test(`${subject.name}: after a failed turn, a new message goes first and the queue stays paused`, async ({
    world,
  }) => {
    const chat = await open(world, subject);
    const { first, queued } = await queueBehindATurn(world, chat);
    await world.model.release();
    expect(await chat.turnEnded(first)).toMatchObject({ type: "failed" });
    await chat.turn("Try again");
    expect(await sent(world)).not.toContain("Now publish the heron");
    expect(chat.state).toMatchObject({ paused: true, queue: [{ id: queued }] });
    await chat.client.call("resume_queue", { session: chat.id });
    await chat.turnEnded(queued);
    expect(prompts(chat)).toEqual(["First", "Try again", "Now publish the heron"]);
  });
}

test("after a killed host, a new message goes first and the queue stays paused", async ({ world }) => {
  const before = await open(world, CODEX);
  const { queued } = await queueBehindATurn(world, before);
  await world.host!.kill();
  await world.serve();
  const chat = await world.openChat(before.id);
  await chat.turn("Try again");
  expect(prompts(chat)).toEqual(["First", "Try again"]);
  expect(chat.state).toMatchObject({ paused: true, queue: [{ id: queued }] });
});

test("going on without the gate does not release what a stop set aside", async ({ world }) => {
  const chat = await open(world, CODEX);
  const { queued } = await queueBehindATurn(world, chat);
  await chat.stop();
  forbidHooks(world, "codex");
  const next = await chat.send("No, don't");
  await chat.sessionWhere(({ running, error }) => !running && error?.code === "gate_missing");
  await chat.client.call("waive_gate", { session: chat.id });
  await chat.turnEnded(next);
  expect(chat.state).toMatchObject({ paused: true, queue: [{ id: queued }] });
});
