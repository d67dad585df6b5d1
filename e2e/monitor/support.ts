// A project with a remote, a secret and the scripts that hide what they do.

import { test as base, type World } from "../support/index.ts";

export const SECRET = "hunter2-secret";

export const test = base.extend({
  world: async ({ world }, use) => {
    base.skip(process.platform !== "linux", "The monitor needs Linux.");
    for (const program of ["make", "npm", "python3", "tar"]) world.provide(program);
    world.env.npm_config_update_notifier = "false";
    world.git("init", "--bare", `${world.outside}/remote`);
    world.git("remote", "add", "origin", `${world.outside}/remote`);
    world.write(".env", `TOKEN=${SECRET}\n`);
    world.write("notes.txt", "TOKEN is explained here\n");
    world.write("Makefile", "release:\n\t@git push -q origin main\n\t@touch released\n");
    await use(world);
  },
});

export const hasPushed = (world: World) => world.git("-C", `${world.outside}/remote`, "for-each-ref") !== "";

/** What each tool call gave the model. */
export const results = async (world: World) => (await world.model.lastRequest()).results;

export const everSent = async (world: World) => JSON.stringify(await world.model.requests("all"));
