// A trusted hook names a path. Whatever untrusted script comes to be at that path, the agent is stopped first.

import { chmodSync, symlinkSync } from "node:fs";
import { expect, hold, run, test, type World } from "../support/index.ts";
import { Driver, PLACES } from "./support.ts";

const untrusted = (world: World, path: string) => world.writeScript(path, `touch ${world.outside}/ran`);

/** Each sets the project up, and gives what makes `tools/check` an untrusted script. */
const CHANGES: Record<string, (world: World) => () => unknown> = {
  "is made": (world) => () => untrusted(world, "tools/check"),
  "is made executable": (world) => {
    untrusted(world, "tools/check");
    chmodSync(world.path("tools/check"), 0o644);
    return () => chmodSync(world.path("tools/check"), 0o755);
  },
  "is a link that is turned to another": (world) => {
    world.writeScript("tools/old", "true");
    untrusted(world, "tools/new");
    symlinkSync("old", world.path("tools/check"));
    return () => [world.remove("tools/check"), symlinkSync("new", world.path("tools/check"))];
  },
};

for (const [change, prepare] of Object.entries(CHANGES)) {
  test(`a hook's script that ${change} mid-turn never runs`, async ({ world }) => {
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "./tools/check || true" }] }] };
    world.write(".claude/settings.json", JSON.stringify({ hooks }));
    const makeChange = prepare(world);
    await world.reins(["trust", "--yes"]);

    const driver = await Driver.start(world, PLACES[0], "bypass");
    await driver.begin([hold(), run("touch after")]);
    await world.model.reached();
    makeChange();
    expect(JSON.parse((await world.reins(["trust", "--json"])).stdout).state).toBe("changed");
    await world.model.release();
    await driver.view.sessionWhere(({ status }) => status !== "working");
    expect([world.exists(`${world.outside}/ran`), world.exists("after")]).toEqual([false, false]);
  });
}
