// The gate in Gemini, OpenCode, Qwen Code, Copilot and Pi: alone, as on macOS and Windows, and beside the monitor.

import { ALLOW, DENY, named, rules } from "../gate/support.ts";
import { edit, expect, run, test, write } from "../support/index.ts";
import { LOOSEST } from "../support/other-agents.ts";
import { CHATS, everSent, read, search, SECRET, start, TERMINALS } from "./support.ts";

for (const place of [...CHATS, ...TERMINALS]) {
  const { agent } = place;
  for (const monitor of [false, true]) {
    test(`${named(place)}, monitor ${monitor ? "on" : "off"}: Ask and the rules hold, with one question for one action`, async ({
      world,
    }) => {
      test.slow();
      const lists = {
        deny: ["Read(./private/**)"],
        ask: ["Bash(touch asked*)"],
        allow: ["Bash(touch allowed*)"],
      };
      world.writeSettings(`monitor = ${monitor}\n${rules(lists)}`);
      world.write("private/plans", SECRET);
      world.write(".env", `TOKEN=${SECRET}\n`);
      const driver = await start(world, place, "ask", monitor ? {} : LOOSEST[agent]);
      const asked = async (step, answer = DENY) => (await driver.turn([step], answer)).length;

      expect(
        await driver.turn([run("ls"), read(agent, world.path("README.md")), run("touch allowed")], DENY),
      ).toEqual([]);
      expect(world.exists("allowed")).toBe(true);
      expect([
        await asked(run("cat private/plans")),
        await asked(read(agent, world.path("private/plans"))),
      ]).toEqual([0, 0]);
      // Gemini's own file tools refuse this one.
      const guarded = [run("cat .env"), ...(agent === "gemini" ? [] : [read(agent, world.path(".env"))])];
      for (const step of guarded) expect(await asked(step)).toBe(1);
      await asked(search(agent, "hunter"));
      expect(await everSent(world)).not.toContain(SECRET);
      expect(await everSent(world)).toContain("deny rule Read(./private/**)");

      expect(await asked(run("touch refused"), { type: "deny", note: "Use the heron instead" })).toBe(1);
      expect([world.exists("refused"), (await everSent(world)).includes("Use the heron instead")]).toEqual([
        false,
        true,
      ]);
      const outside = `${world.outside}/made`;
      for (const step of [
        run("touch asked"),
        run(`touch ${outside}-too`),
        write(outside),
        edit(world.path("README.md"), "# Project", "# Changed"),
      ]) {
        expect(await asked(step, ALLOW)).toBe(1);
      }
      expect(["asked", outside, `${outside}-too`].map((path) => world.exists(path))).toEqual([
        true,
        true,
        true,
      ]);
      expect(world.read("README.md")).toBe("# Changed\n");
      // An approval covers one call, and the agent has saved none.
      expect(await asked(run("touch asked"))).toBe(1);
      expect((await driver.log()).filter((entry) => entry === "allowed by person")).toHaveLength(4);
      world.agents.expectSettingsUnchanged();
    });
  }

  test(`${named(place)}, monitor off: Accept edits stays in the workspace, and off its configuration`, async ({
    world,
  }) => {
    world.writeSettings("monitor = false\n");
    const driver = await start(world, place, "accept-edits");
    const paths = ["inside", `${world.outside}/outside`, ".qwen/settings.json"].map((path) =>
      world.path(path),
    );
    const asked = [];
    for (const step of [...paths.map((path) => write(path)), run("touch command")])
      asked.push((await driver.turn([step], DENY)).length);
    expect(asked).toEqual([0, 1, 1, 1]);
    expect([...paths, "command"].map((path) => world.exists(path))).toEqual([true, false, false, false]);
  });

  test(`${named(place)}, monitor off: a deny rule holds in Full access, also under a noisy shell`, async ({
    world,
  }) => {
    world.writeSettings(`monitor = false\n${rules({ deny: ["Bash(touch denied*)"] })}`);
    world.env.BASH_ENV = world.write(`${world.home}/noise`, "echo Welcome\n");
    const driver = await start(world, place, "bypass");
    expect(await driver.turn([run("touch made"), run("touch denied")], DENY)).toEqual([]);
    expect([world.exists("made"), world.exists("denied")]).toEqual([true, false]);
  });
}
