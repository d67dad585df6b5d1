// Completing @ in a large folder: the slowest key of a name, once the first has had the folder listed.

import { measure, time } from "./measure.ts";
import { pathOf } from "./repository.ts";

/** A path as it is spelt, and one with letters left out. */
const NAMES = ["module-12/file-4012", "mod12fil4012"];

measure(
  { name: "The slowest key of an @ among 100,000 files", unit: "ms", beside: "find", samples: 7, limit: 30 },
  async (world) => {
    for (let index = 0; index < 100_000; index++) world.write(pathOf(index), "");
    const client = await world.client();
    const find = (query: string) => client.call("find_files", { folder: world.project, query });
    await find("");
    return {
      async reins() {
        const keys = [];
        for (const name of NAMES)
          for (let typed = 0; typed <= name.length; typed++)
            keys.push(await time(() => find(name.slice(0, typed))));
        return Math.max(...keys);
      },
      floor: () => time(() => world.run(["find", ".", "-name", "none"])),
    };
  },
);
