// The host alone, beside the least that any host written for Node.js would cost.

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { run, say, type World } from "../support/index.ts";
import { measure, residentMemory, time } from "./measure.ts";
import { manyChats, store } from "./stored.ts";

const START = { unit: "ms", beside: "node -e ''", samples: 21, target: 1 } as const;

const starts = (world: World) => ({
  async reins() {
    const took = await time(() => world.client());
    const client = await world.client();
    expect(client.app.sessions.length).toBeGreaterThan(1000);
    // The search for agents would otherwise run on into the floor's turn.
    await client.agents();
    await world.stop();
    return took;
  },
  floor: () => time(() => world.run([process.execPath, "-e", ""])),
});

measure({ name: "Host start, until it lists 1,000 stored sessions", ...START }, async (world) => {
  await store(world, { chats: manyChats(1000, 20) });
  // A search waits until the new chats are in the index, which is built only once.
  await (await world.client()).call("search_chats", { query: "test", limit: 1 });
  await world.stop();
  return starts(world);
});

measure({ name: "The same, while its search index is first built", ...START }, async (world) => {
  await store(world, { chats: manyChats(1000, 20) });
  return starts(world);
});

measure(
  { name: "Host memory, idle (RSS)", unit: "MB", beside: "idle node", samples: 5, limit: 15 },
  async (world) => ({
    async reins() {
      // Linux maps the cached pages around each one that is used, so a program that is cached whole counts the most.
      readFileSync(world.cli);
      const client = await world.client();
      await client.agents();
      // Past the database's first upkeep.
      await pause(1000);
      const memory = residentMemory(client.info.pid);
      await world.stop();
      return memory;
    },
    async floor() {
      const node = world.start([process.execPath, "-e", "process.stdin.resume(); console.log('idle')"]);
      await node.prints(/idle/);
      const memory = residentMemory(node.child.pid!);
      await node.stop();
      return memory;
    },
  }),
);

measure(
  {
    name: "Host memory after 60 chats of 10 calls each (RSS)",
    unit: "MB",
    beside: "after the first 10",
    samples: 1,
    target: 1.1,
  },
  async (world) => {
    const client = await world.client();
    async function after(chats: number) {
      for (let count = 0; count < chats; count++) {
        const chat = await world.chat({ agent: "claude", mode: "bypass" });
        await world.model.script(...Array(10).fill(run("seq 4000")), say("All of it passes. ".repeat(200)));
        await chat.turn();
        await chat.stop();
        await chat.unwatch();
      }
      return residentMemory(client.info.pid);
    }
    const [early, late] = [await after(10), await after(50)];
    return { reins: async () => late, floor: async () => early };
  },
);
