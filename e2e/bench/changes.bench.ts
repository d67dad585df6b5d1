// A task's list of changes, beside the two commands that would tell a person the same.

import { measure, time } from "./measure.ts";
import { fill, pathOf } from "./repository.ts";

measure(
  {
    name: "Changes among 50,000 files",
    unit: "ms",
    beside: "git status and git diff --numstat",
    samples: 11,
  },
  async (world) => {
    fill(world, 50_000);
    const client = await world.client();
    const { folder } = await client.call("create_task", { folder: world.project });
    for (let index = 0; index < 200; index++) world.write(`${folder}/${pathOf(index * 251)}`, "changed\n");
    return {
      reins: () => time(() => client.call("list_changes", { folder })),
      floor: () =>
        time(async () => {
          await world.run(["git", "status", "--porcelain", "--untracked-files=all"], { cwd: folder });
          await world.run(["git", "diff", "--numstat", "--merge-base", "main"], { cwd: folder });
        }),
    };
  },
);
