// Rules hold wherever a session works and whatever the checkout does, and reach the files deep in a folder.

import { mkdirSync, writeFileSync } from "node:fs";
import { AGENTS, expect, run, say, test, type World } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { ALLOW, DENY, deployer, Driver, named, PLACES, rules, TWO_PLACES } from "./support.ts";

const everythingSent = async (world: World) => JSON.stringify(await world.model.requests("all"));

/** Commits a deny rule on main. The branch `bare` is from before it. */
function commitRule(world: World) {
  world.git("branch", "bare");
  world.write(".reins/rules.toml", rules({ deny: ["Bash(deploy *)"] }));
  world.git("add", ".");
  world.git("commit", "--message=Rules");
}

test("a deny rule on a task's branch holds though the project's checkout has lost it", async ({ world }) => {
  commitRule(world);
  const { worktree: folder } = await newTask(world);
  world.git("switch", "bare");
  const chat = await world.chat({ agent: "codex", mode: "bypass", folder });
  await world.model.script(deployer(world, "bypass")("made"), run("touch other"), say("Done."));
  await chat.turn("Go", ALLOW);
  expect(["made", "other"].filter((file) => world.exists(`${folder}/${file}`))).toEqual(["other"]);
});

// Claude Code has a grep and a find of its own.
for (const agent of AGENTS) {
  test(`${agent}: without the monitor, searches and copies are followed through a large project`, async ({
    world,
  }) => {
    test.slow();
    for (const tool of ["find", "xargs", "cp", "tar", "diff"]) world.provide(tool);
    mkdirSync(world.path("assets"));
    for (let file = 0; file < 10_500; file++) writeFileSync(world.path(`assets/${file}`), "");
    world.write("web/config/db/prod.yml", "PASSWORD: very-secret-value\n");
    world.git("add", ".");
    world.write(".env", "KEY=very-secret-value\n");
    world.writeSettings(`monitor = false\n${rules({ deny: ["Read(prod.yml)"] })}`);
    const driver = await Driver.start(world, { agent, surface: "chat" }, "auto");
    const denied = ["git grep PASSWORD", "cp -r web copy", "tar cf web.tar web", "diff -rN web assets"];
    const asking = ["grep -r KEY .", "find . -type f | xargs grep KEY"];
    const harmless = "find . -type f | xargs grep Project";
    const asked = await driver.turn(
      [...denied, ...asking, harmless].map((command) => run(command)),
      DENY,
    );

    expect(asked).toMatchObject(asking.map((command) => ({ action: { command } })));
    expect(await everythingSent(world)).not.toContain("very-secret-value");
    expect(await everythingSent(world)).toContain("./README.md:");
    expect([world.exists("copy"), world.exists("web.tar")]).toEqual([false, false]);
  });
}

for (const place of TWO_PLACES) {
  test(`${named(place)}: a rule that leaves with a branch asks until it is let go`, async ({ world }) => {
    commitRule(world);
    const deploy = deployer(world, "bypass");
    const driver = await Driver.start(world, place, "bypass");
    const asked = await driver.turn([run("git switch bare"), deploy("a")], DENY);
    expect(asked).toMatchObject([
      { reason: expect.stringMatching(/Bash\(deploy \*\) held earlier/), rules: [] },
    ]);
    expect(await driver.turn([deploy("b"), deploy("c")], ALLOW)).toHaveLength(1);
    expect([..."abc"].filter((file) => world.exists(file))).toEqual(["b", "c"]);
  });
}

for (const place of PLACES.filter(({ agent }) => agent === "claude")) {
  test(`${named(place)}: a call that the agent's own deny rule refuses is logged as denied`, async ({
    world,
  }) => {
    world.agents.configure("claude", { permissions: { deny: ["Bash(deploy a)"] } });
    world.write(".claude/settings.json", JSON.stringify({ permissions: { deny: ["Bash(deploy b)"] } }));
    const deploy = deployer(world, "bypass");
    const driver = await Driver.start(world, place, "bypass");
    await driver.turn([deploy("a"), deploy("b"), deploy("c")], ALLOW);
    expect([..."abc"].filter((file) => world.exists(file))).toEqual(["c"]);
    const denied = await driver.view.client.call("read_log", { filter: { outcome: "denied" } });
    expect(denied.reverse()).toMatchObject([
      { by: "Bash(deploy a)", explanation: expect.stringContaining("user's settings for Claude") },
      { by: "Bash(deploy b)", explanation: expect.stringContaining("project's settings for Claude") },
    ]);
  });
}
