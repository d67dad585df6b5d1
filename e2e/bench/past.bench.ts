// Listing 2,000 past sessions: copies of one real session of each agent.

import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { expect } from "../support/index.ts";
import { compare, residentMemory, time } from "./measure.ts";

compare("2,000 past sessions", async ({ world, report }) => {
  await world.run(["claude", "-p", "Go"]);
  await world.run(["codex", "exec", "Go"]);
  const files = readdirSync(world.home, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((file) => /(projects|sessions)\/.*\.jsonl$/.test(file))) {
    const [text, id] = [world.read(`${world.home}/${file}`), file.slice(-42, -6)];
    for (let copy = 1; copy < 1000; copy++) {
      const other = randomUUID();
      world.write(`${world.home}/${file.replace(id, other)}`, text.replaceAll(id, other));
    }
  }
  const client = await world.client();
  const memory = () => residentMemory(world.host!.program.child.pid!);
  const before = memory();
  async function list() {
    const { sessions } = await client.call("list_past_sessions", { folder: world.project, words: "" });
    expect(sessions).toHaveLength(2000);
  }
  await report(
    { name: "Listing 2,000 past sessions", unit: "ms", beside: "grep through them", samples: 5, limit: 1000 },
    { reins: () => time(list), floor: () => time(() => world.run(["grep", "-rl", "heron", world.home])) },
  );
  await report(
    { name: "Host memory after that", unit: "MB", beside: "Before", samples: 1 },
    { reins: async () => memory(), floor: async () => before },
  );
});
