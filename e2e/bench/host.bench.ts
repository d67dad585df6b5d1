// The host alone, beside the least that any host written for Node.js would cost.

import { measure, residentMemory, time } from "./measure.ts";

measure(
  { name: "Host start, until it serves", unit: "ms", beside: "node -e ''", samples: 21 },
  async (world) => ({
    async reins() {
      const took = await time(() => world.serve());
      // The search for agents would otherwise run on into the floor's turn.
      await (await world.client()).agents();
      await world.stop();
      return took;
    },
    floor: () => time(() => world.run([process.execPath, "-e", ""])),
  }),
);

measure({ name: "Host memory, idle (RSS)", unit: "MB", beside: "idle node", samples: 5 }, async (world) => ({
  async reins() {
    const client = await world.client();
    await client.agents();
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
}));
