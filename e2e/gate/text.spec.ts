// The hook alone reads through aliases and package scripts. A command that it refuses never starts, so not even the
// harmless step before the denied one leaves its file.

import { expect, run, test } from "../support/index.ts";
import { ALLOW, DENY, deployer, Driver, named, PLACES, rules, sent } from "./support.ts";

for (const place of PLACES) {
  test(`${named(place)}: a deny rule holds through aliases and scripts`, async ({ world }) => {
    world.writeSettings(rules({ deny: ["Bash(deploy denied *)"] }));
    deployer(world, "bypass");
    world.provide("npm");
    const steps = (name: string) => `touch began-${name} && deploy denied`;
    world.write(`${world.home}/.bashrc`, `echo Welcome\nalias ship='${steps("shell")}'\n`);
    world.git("config", "alias.ship", `!${steps("git")}`);
    const scripts = {
      preship: "touch began-npm",
      ship: "npm run inner",
      inner: "deploy denied",
      test: "deploy tested",
    };
    world.write("package.json", JSON.stringify({ scripts }));

    const driver = await Driver.start(world, place, "bypass");
    const commands = ["ship", "git ship", "npm run ship", "npm test"];
    expect(
      await driver.turn(
        commands.map((command) => run(command)),
        ALLOW,
      ),
    ).toEqual([]);

    const files = ["began-shell", "began-git", "began-npm", "denied", "tested"];
    expect(files.filter((file) => world.exists(file))).toEqual(["tested"]);
    const told = await sent(world);
    for (const source of ["shell alias", "git alias", "package.json script"]) {
      expect(told).toContain(
        `deny rule Bash(deploy denied *) matches. The command gets there through the ${source} \`ship\``,
      );
    }
  });
}

test("an alias that Claude expands meets an ask rule, and an everyday one asks nothing", async ({
  world,
}) => {
  world.writeSettings(rules({ ask: ["Bash(deploy *)"], allow: ["Bash(mkdir made)"] }));
  deployer(world, "ask");
  world.write(`${world.home}/.bashrc`, "alias ship=deploy mkdir='mkdir -p'\n");
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "ask");

  expect(await driver.turn([run("mkdir made"), run("ship no")], DENY)).toMatchObject([
    { reason: expect.stringContaining("the shell alias `ship`") },
  ]);
  expect(await driver.turn([run("ship yes")], ALLOW)).toHaveLength(1);
  expect(["made", "no", "yes"].filter((file) => world.exists(file))).toEqual(["made", "yes"]);
});
