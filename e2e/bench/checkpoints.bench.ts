// Checkpoints and rewinds in a large repository, beside the one look at it that git needs.

import { hold, run, say, type World } from "../support/index.ts";
import { compare, time } from "./measure.ts";
import { fill, pathOf } from "./repository.ts";

const CHANGED = Array.from({ length: 20 }, (_, index) => pathOf(index * 2503));

async function open(world: World) {
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await chat.turn();
  const settled = () => chat.client.call("list_turns", { session: chat.id });
  let round = 0;
  /** How long the message takes to reach the model, and the checkpoint at the end of its turn. */
  async function turn() {
    const name = `round-${++round}`;
    await settled();
    await world.model.script([hold(name), run(`echo ${name} | tee ${CHANGED.join(" ")}`)], say("Done."));
    const message = await time(() => chat.send().then(() => world.model.reached(name)));
    await world.model.release(name);
    await chat.turnEnded();
    return { message, checkpoint: await time(settled) };
  }
  return { chat, turn };
}

compare("Checkpoints among 50,000 files", async ({ world, another, report }) => {
  const empty = await another();
  fill(world, 50_000);
  const [large, small] = [await open(world), await open(empty)];
  const status = () => time(() => world.run(["git", "status"]));
  const about = { unit: "ms", beside: "git status", samples: 11 } as const;

  await report(
    { ...about, name: "The checkpoint of a turn that changed 20 of 50,000 files", target: 1.5 },
    { reins: async () => (await large.turn()).checkpoint, floor: status },
  );
  let usual = 0;
  await report(
    { ...about, name: "Added to a message there", beside: "A message among no files", limit: 20 },
    {
      reins: async () => (await large.turn()).message - (usual = (await small.turn()).message),
      floor: async () => usual,
    },
  );
  async function rewind() {
    await large.turn();
    const { id, client } = large.chat;
    const before = {
      type: "item",
      position: (await client.call("list_turns", { session: id })).at(-1)!.first_item,
    } as const;
    return time(() =>
      client.call("rewind_session", { session: id, request: { type: "to", before, parts: "both" } }),
    );
  }
  await report(
    { ...about, name: "A rewind of those 20 files and the conversation", target: 3 },
    { reins: rewind, floor: status },
  );
});
