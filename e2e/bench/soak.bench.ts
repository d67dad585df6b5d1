// Fifty chats at work at once, for long enough that a leak would show. The agent is a stand-in, since fifty real
// ones would measure the machine.

import { expect } from "@playwright/test";
import { standIn } from "../faults/support.ts";
import { measure, residentMemory } from "./measure.ts";

/** By the early turn, what each chat remembers of its last items is full. */
const [SESSIONS, EARLY, TURNS, CALLS] = [50, 40, 160, 5];
const name = `Host memory with ${SESSIONS} busy chats, after ${TURNS} turns of ${CALLS} calls each (RSS)`;

measure({ name, unit: "MB", beside: `after ${EARLY} turns`, samples: 1, target: 1.1 }, async (world) => {
  standIn(world);
  const client = await world.client();
  const chats = [];
  for (let count = 0; count < SESSIONS; count++)
    chats.push(await world.chat({ agent: "claude", mode: "bypass" }));

  const memory = [];
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { outcome } of await Promise.all(chats.map((chat) => chat.turn(`work ${CALLS}`))))
      expect(outcome.type).toBe("completed");
    for (const chat of chats) chat.events.length = chat.items.length = 0;
    memory.push(residentMemory(client.info.pid));
  }
  const [early, late] = [memory[EARLY - 1], memory[TURNS - 1]];
  return { reins: async () => late, floor: async () => early };
});
