// A project with scripts.

import type { World } from "../support/index.ts";

/** Writes `.reins/project.toml`, and trusts it as a person would. */
export async function withScripts(world: World, toml: string) {
  world.write(".reins/project.toml", toml);
  await world.reins(["trust", "--yes"]);
}

/** A command that serves, on the task's port, what another command prints. It says nothing itself. */
export const serving = (command: string) =>
  `node -e 'require("http").createServer((_, reply) => child_process.exec(process.argv[1], (_, said) => reply.end(said))).listen(process.env.REINS_PORT, "127.0.0.1")' '${command}'`;

export const get = async (link: string) => (await fetch(link, { headers: { connection: "close" } })).text();
