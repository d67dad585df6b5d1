// Each turn of a real agent is stored, with the ids by which the agent's own history knows it.

import { readdirSync, readFileSync } from "node:fs";
import { AGENTS, expect, fail, hold, run, say, test, type World } from "../support/index.ts";

/** All that the agent has written of its conversations. */
function history(world: World) {
  const files = readdirSync(world.home, { recursive: true, encoding: "utf8" });
  const logs = files.filter((file) => /(projects|sessions)\/.*\.jsonl$/.test(file));
  return logs.map((file) => readFileSync(`${world.home}/${file}`, "utf8")).join("");
}

for (const agent of AGENTS) {
  const refusal = () => fail(agent === "claude" ? 500 : 400, "The heron is asleep");

  test(`${agent}: a chat's turns keep their items, ids, outcome and usage`, async ({ world }) => {
    const chat = await world.chat({ agent, mode: "bypass" });
    await world.model.script(run("true"), say("One."), say("Two."), [hold(), say("Never.")]);
    await chat.turn("First");
    await chat.turn("Second");
    await chat.send("Third");
    await world.model.reached();
    const list = async () => (await world.client()).call("list_turns", { session: chat.id });
    expect((await list())[2]).toMatchObject({ number: 3, outcome: null, end_item: null });
    await chat.interrupt();
    await chat.turnEnded();
    await world.restart();

    const again = await world.openChat(chat.id);
    await world.model.script(say("Four."), refusal());
    await again.turn("Fourth");
    await again.turn("Fifth");
    const turns = await list();
    const outcomes = ["completed", "completed", "interrupted", "completed", "failed"];
    expect(turns.map(({ outcome }) => outcome?.type)).toEqual(outcomes);
    for (const [at, turn] of turns.entries()) {
      expect(turn).toMatchObject({
        number: at + 1,
        end_item: turns[at + 1]?.first_item ?? again.items.length,
      });
      expect(again.items[turn.first_item].body).toMatchObject({
        type: "user",
        message: { id: turn.message },
      });
      expect(turn.ended).toBeGreaterThanOrEqual(turn.started!);
    }
    // The scripted model counts 100 tokens in and 20 out for each reply.
    const completed = turns.filter(({ outcome }) => outcome?.type === "completed");
    expect(completed.map(({ usage }) => [usage?.input_tokens, usage?.output_tokens])).toEqual([
      [200, 40],
      [100, 20],
      [100, 20],
    ]);
    expect(new Set(completed.map(({ vendor_ids }) => vendor_ids.start)).size).toBe(3);
    await again.stop();
    const written = history(world);
    for (const { vendor_ids } of completed) {
      expect(written).toContain(`"${vendor_ids.start}"`);
      if (agent === "claude") expect(written).toContain(`"uuid":"${vendor_ids.end}"`);
    }
  });

  test(`${agent}: a terminal's turns keep their outcome`, async ({ world }) => {
    await world.model.script(refusal(), say("Awake."));
    const terminal = await world.terminal({ agent, prompt: "Go" });
    await terminal.sessionWhere(({ status }) => status === "failed");
    await terminal.submit("Once more");
    await terminal.sessionWhere(({ status }) => status === "done");
    const turns = await terminal.client.call("list_turns", { session: terminal.id });
    expect(turns).toMatchObject([
      { number: 1, message: null, outcome: { type: "failed" } },
      { number: 2, message: null, outcome: { type: "completed" }, ended: expect.any(Number) },
    ]);
    await terminal.stop();
    expect(history(world)).toContain(`"${turns[1].vendor_ids.start}"`);
  });
}
