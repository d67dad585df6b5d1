// Tasks, as the host's clients make and read them.

import type { CreateTask, Task } from "../../ui/src/generated/host.ts";
import type { World } from "../support/index.ts";

export async function newTask(world: World, params: Partial<CreateTask> = {}) {
  return (await world.client()).call("create_task", { folder: world.project, ...params });
}

/** The task as it is now. */
export async function current(world: World, { id }: Task) {
  return (await (await world.client()).call("list_tasks")).find((task) => task.id === id)!;
}

/** Writes files in a checkout, and commits everything there. */
export function commit(world: World, folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) world.write(`${folder}/${path}`, text);
  world.git("-C", folder, "add", "--all");
  world.git("-C", folder, "commit", "--message", `Change ${Object.keys(files).join(", ")}`);
}

export const status = (world: World, folder: string) => world.git("-C", folder, "status", "--porcelain");

/** All that a failed action must leave as it was. */
export function repositoryState(world: World) {
  world.git("fsck", "--no-dangling");
  return [world.git("for-each-ref"), world.git("worktree", "list"), status(world, world.project)];
}

/** A file for an agent to change. */
export const CART = `export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}
`;

/** Gives the project a bare `origin`. Returns its folder, and that of a colleague's clone. */
export function withOrigin(world: World) {
  const [origin, colleague] = [`${world.outside}/origin.git`, `${world.outside}/colleague`];
  world.git("init", "--bare", "--initial-branch=main", origin);
  world.git("remote", "add", "origin", origin);
  world.git("push", "--set-upstream", "origin", "main");
  world.git("clone", origin, colleague);
  /** The colleague commits to the branch that they are on, and pushes it. */
  function push(files: Record<string, string>) {
    commit(world, colleague, files);
    world.git("-C", colleague, "push", "origin", "HEAD");
  }
  /** As a forge does it, after which it deletes the branch. */
  function squash(branch: string) {
    world.git("-C", colleague, "fetch");
    world.git("-C", colleague, "merge", "--squash", `origin/${branch}`);
    push({});
    world.git("-C", colleague, "push", "origin", `:${branch}`);
  }
  return { origin, colleague, push, squash };
}
