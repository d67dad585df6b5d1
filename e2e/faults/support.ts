// What the fault specs share: a stand-in agent, a disk of the test's own, and another version of the program.

import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { type Item, VERSION } from "../../ui/src/generated/host.ts";
import { AGENTS, type Chat, type World } from "../support/index.ts";
import { requireProgram } from "../support/programs.ts";

export const MB = 1 << 20;

/** Puts stand-in.mjs in Claude's place, free of any cap on the host's memory. */
export function standIn(world: World) {
  for (const agent of AGENTS) world.remove(`${world.bin}/${agent}`);
  const script = `${import.meta.dirname}/stand-in.mjs`;
  world.writeScript(
    `${world.bin}/claude`,
    `ulimit -S -d hard 2>/dev/null || ulimit -S -d unlimited\nexec node '${script}' "$@"`,
  );
}

/** From the first item on. */
export async function transcript({ client, id, items }: Chat) {
  let all: Item[] = items;
  while (all[0]?.position)
    all = [...(await client.call("earlier_items", { session: id, before: all[0].position })), ...all];
  return all;
}

/**
 * Mounts something where only this world sees it. Gives a `reins` that runs there, and the path by which the
 * test reaches that root.
 */
export async function mounted(world: World, mount: string) {
  const [unshare, nsenter, mounter] = ["unshare", "nsenter", "mount"].map(requireProgram);
  const hold = `${mounter} ${mount} && echo mounted && exec cat`;
  const holder = world.start([unshare, "--map-root-user", "--mount", "sh", "-c", hold]);
  await holder.prints(/mounted/);
  const enter = `${nsenter} --target ${holder.child.pid} --user --mount --preserve-credentials`;
  const program = world.writeScript(
    `${world.outside}/mounted/reins`,
    `exec ${enter} ${unshare} --map-user=1000 --map-group=1000 '${world.cli}' "$@"`,
  );
  return { program, root: `/proc/${holder.child.pid}/root` };
}

/** It has the length of this build's, so that it can take its place in the program. */
export const OTHER_VERSION = VERSION.replace(/^\d/, "9");

/** Writes a copy of `reins` that calls itself the other version. */
export function otherVersion(world: World, path: string) {
  const program = readFileSync(world.cli);
  for (let at; (at = program.indexOf(VERSION, at)) >= 0;) program.write(OTHER_VERSION, at);
  writeFileSync(path, program);
  chmodSync(path, 0o755);
  return path;
}
