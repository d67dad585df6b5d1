// What was queued behind a turn that did not finish goes only on the person's word.

import { forbidHooks } from "../gate/support.ts";
import { type Chat, expect, fail, hold, test, type World } from "../support/index.ts";
import { CODEX, open } from "./support.ts";

async function queueBehindATurn(world: World, chat: Chat) {
  await world.model.script([hold(), fail(429)]);
  const first = await chat.send("First");
  await world.model.reached();
  return { first, queued: await chat.send("Now publish the heron") };
}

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
