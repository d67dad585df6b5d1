import type { World } from "../support/index.ts";

export const pathOf = (index: number) => `package-${index % 50}/module-${index % 1000}/file-${index}.txt`;

/** Commits so many files to the project. */
export function fill(world: World, files: number) {
  for (let index = 0; index < files; index++) world.write(pathOf(index), `${index}\n`);
  world.git("config", "gc.auto", "0");
  world.git("add", "--all");
  world.git("commit", "--quiet", "--message=Fill");
}
