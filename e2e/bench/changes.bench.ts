// A task's list of changes, beside the two commands that would tell a person the same.

import { measure, time } from "./measure.ts";

const FILES = 50_000;
const pathOf = (index: number) => `package-${index % 50}/module-${index % 1000}/file-${index}.txt`;

measure(
  {
    name: "Changes among 50,000 files",
    unit: "ms",
    beside: "git status and git diff --numstat",
    samples: 11,
  },
  async (world) => {
    for (let index = 0; index < FILES; index++) world.write(pathOf(index), `${index}\n`);
    world.git("config", "gc.auto", "0");
    world.git("add", "--all");
    world.git("commit", "--quiet", "--message=Fill");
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
