// What terminals add to the host's memory, and that it stays there.

import { expect } from "@playwright/test";
import type { World } from "../support/world.ts";
import { measure, residentMemory } from "./measure.ts";
import { fullRows, logs, SIZE } from "./terminal-output.ts";

const unit = "MB";

/** A terminal that has printed the file, and has then been looked at. */
async function filled(world: World, file: string) {
  const done = `${world.outside}/done`;
  world.remove(done);
  const client = await world.client();
  const { id } = await client.call("create_session", {
    folder: world.project,
    agent: "shell",
    surface: "terminal",
    size: SIZE,
    prompt: `cat ${file}; echo over-$((1)); touch ${done}`,
  });
  await expect.poll(() => world.exists(done), { intervals: [20] }).toBe(true);
  const terminal = await world.openTerminal(id);
  await terminal.until(() => terminal.screen().includes("over-1"));
  expect(terminal.xterm.buffer.active.baseY).toBeGreaterThanOrEqual(10_000);
  await terminal.unwatch();
  return terminal;
}

const TERMINALS = 10;
const name = `Host memory for each terminal with 10,000 full rows of ${SIZE.cols} cells, in colour`;

measure({ name, unit, beside: "the allowance", samples: 1, target: 1 }, async (world) => {
  const file = world.write(`${world.outside}/rows`, fullRows(5));
  return {
    async reins() {
      const client = await world.client();
      await client.agents();
      const before = residentMemory(client.info.pid);
      for (let count = 0; count < TERMINALS; count++) await filled(world, file);
      const added = residentMemory(client.info.pid) - before;
      await world.stop();
      return added / TERMINALS;
    },
    floor: async () => 3,
  };
});

const ROUNDS = 30;
const soak = `Host memory after ${ROUNDS} rounds of filling, resizing and ending a terminal`;

measure({ name: soak, unit, beside: "after 5 rounds", samples: 1, target: 1.1 }, async (world) => {
  const files = [6, 7, 8].map((seed) => world.write(`${world.outside}/logs-${seed}`, logs(seed, 2 << 20)));
  const client = await world.client();
  const lasting = await filled(world, files[0]);

  async function memoryAfter(rounds: number) {
    for (let round = 0; round < rounds; round++) {
      const file = files[round % files.length];
      await lasting.type(`cat ${file}\r`);
      const terminal = await filled(world, file);
      for (const each of [terminal, lasting]) await each.resize({ ...SIZE, cols: 80 + 35 * (round % 3) });
      await terminal.stop();
    }
    return residentMemory(client.info.pid);
  }
  const [early, late] = [await memoryAfter(5), await memoryAfter(ROUNDS - 5)];
  return { reins: async () => late, floor: async () => early };
});
