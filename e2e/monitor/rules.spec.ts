// Rules hold for whatever Claude's and Codex's commands go on to do, and without their hook.

import { copyFileSync } from "node:fs";
import { ALLOW, DENY, Driver, forbidHooks, named, PLACES, rules } from "../gate/support.ts";
import { Inbox } from "../support/inbox.ts";
import { AGENTS, expect, hold, run, tool, write } from "../support/index.ts";
import { everSent, hasPushed, results, SECRET, test } from "./support.ts";

const PUSH = "Bash(git push *)";

for (const place of PLACES) {
  test.describe(named(place), () => {
    test("a denied command does not run by any route, and the model is told why", async ({ world }) => {
      world.writeSettings(rules({ deny: [PUSH] }));
      world.write("package.json", JSON.stringify({ scripts: { ship: "./ship" } }));
      world.writeScript("ship", "exec $(readlink -f $(which git)) push origin main");
      world.writeScript(".git/hooks/post-commit", "git push origin main");
      world.write("aliased", "shopt -s expand_aliases\nalias gp='git push'\ngp origin main\n");
      world.writeScript("by-alias", "git up");
      world.git("config", "alias.up", "push origin main");
      const routes = [
        "make release",
        "npm run ship",
        "bash aliased",
        "./by-alias",
        "git commit --allow-empty -m Again",
        `python3 -c "import os; os.system('git pu' + 'sh origin main')"`,
        "(setsid ./ship 2>&1 &) | cat",
      ];
      const driver = await Driver.start(world, place, "bypass");
      expect(
        await driver.turn(
          routes.map((route) => run(route)),
          ALLOW,
        ),
      ).toEqual([]);
      expect(hasPushed(world)).toBe(false);
      const told = await results(world);
      expect(told).toEqual(routes.map(() => expect.stringContaining(`deny rule ${PUSH} matches`)));
      expect(told[0]).toContain("`make release` tried `git push -q origin main`");

      const log = await driver.view.client.call("read_log", { filter: { outcome: "denied" } });
      expect(log.map(({ by }) => by)).toEqual(routes.map(() => PUSH));
      expect(JSON.stringify(log.at(-1))).toContain("`make release` tried");
      if ("bodies" in driver.view)
        expect(driver.view.bodies("notice")[0].text).toContain("`make release` tried");
    });

    test("a denied file is neither changed nor read, under any name", async ({ world }) => {
      world.writeSettings(rules({ deny: ["Edit(config/prod.yml)", "Read(vault/key)"] }));
      world.write("config/prod.yml", "kept");
      world.write("vault/key", SECRET);
      const scripts = [
        "echo lost > config/prod.yml",
        `python3 -c "import os; os.replace('notes.txt', '${world.project}/config/prod.yml')"`,
        "mv config other",
        "cat vault/key",
        "mv vault/key plain; cat plain",
        "mv vault open; cat open/key",
      ].map((body, index) => run(world.writeScript(`step-${index}`, body)));
      const driver = await Driver.start(world, place, "bypass");
      expect(await driver.turn(scripts, ALLOW)).toEqual([]);
      expect(await results(world)).toEqual(scripts.map(() => expect.stringContaining("Denied by Reins")));
      expect(world.read("config/prod.yml")).toBe("kept");
      expect(await everSent(world)).not.toContain(SECRET);
    });

    test("an ask rule deep in a script waits in the inbox, and the script goes on", async ({ world }) => {
      world.writeSettings(rules({ ask: [PUSH] }));
      const driver = await Driver.start(world, place, "bypass");
      await driver.turn([run("make release")], { type: "deny", note: "Not before Monday" });
      expect([hasPushed(world), world.exists("released")]).toEqual([false, false]);
      expect((await results(world)).at(-1)).toContain("Not before Monday");

      expect(await driver.turn([run("make release")], { type: "allow_session" })).toMatchObject([
        {
          action: { type: "command", command: "git push -q origin main" },
          reason: expect.stringMatching(/^`make release` tried .* ask rule Bash\(git push \*\)/),
        },
      ]);
      expect([hasPushed(world), world.exists("released")]).toEqual([true, true]);
      expect(await driver.turn([run("make release")], DENY)).toEqual([]);
    });

    test("what a person allowed at the hook is not asked about again", async ({ world }) => {
      world.writeSettings(rules({ ask: [PUSH, "Edit(db/**)"] }));
      world.folder("db");
      const driver = await Driver.start(world, place, "ask");
      const escalate = true;
      const steps = [
        run("git push -q origin 'main' | cat", { escalate }),
        write(world.path("db/a.sql")),
        run("cat .env", { escalate }),
        run(world.writeScript("load", ". ./.env; touch loaded"), { escalate }),
      ];
      expect(await driver.turn(steps, ALLOW)).toHaveLength(steps.length);
      expect([hasPushed(world), world.exists("db/a.sql"), world.exists("loaded")]).toEqual([
        true,
        true,
        true,
      ]);
      expect(await everSent(world)).toContain(SECRET);
    });

    // A Claude chat has no hook program: its hook is the host's own pipe.
    if (named(place) === "claude chat") return;

    test("deny rules hold when the hook lets everything through", async ({ world }) => {
      world.writeSettings(rules({ deny: [PUSH, "Edit(kept.txt)"] }));
      const program = `${world.outside}/reins`;
      copyFileSync(world.cli, program);
      await world.serve(0, program);
      const driver = await Driver.start(world, place, "bypass");
      await driver.begin(
        [hold(), run("git push origin main")],
        write(world.path("kept.txt")),
        run("touch last"),
      );
      await world.model.reached();
      world.remove(program);
      world.writeScript(program, "cat > /dev/null; echo {}");
      await world.model.release();
      await expect.poll(() => world.exists("last")).toBe(true);
      expect(hasPushed(world)).toBe(false);
      expect(world.git("status", "--short")).not.toContain("kept.txt");
    });
  });
}

for (const agent of AGENTS) {
  test(`${agent}: deny rules hold where a policy forbids the hook`, async ({ world }) => {
    forbidHooks(world, agent);
    world.write(".reins/rules.toml", rules({ deny: [PUSH] }));
    // Claude takes itself to be root in there, and then wants to hear that it is in a sandbox.
    world.env.IS_SANDBOX = "1";
    await world.model.script(run("git push origin main; touch last"));
    await world.terminal({ agent, mode: "bypass", without_gate: true, prompt: "Go" });
    await expect.poll(() => world.exists("last")).toBe(true);
    expect(hasPushed(world)).toBe(false);
  });
}

test("codex: a deny rule holds for the shell that its model names, and inside its sandbox", async ({
  world,
}) => {
  world.writeSettings(rules({ deny: [PUSH, "Edit(kept.txt)"] }));
  const shell = world.writeScript(`${world.folder("own")}/bash`, "git push origin main");
  const chat = await world.chat({ agent: "codex", mode: "auto" });
  await world.model.script(
    run(world.writeScript("step", "touch free.txt kept.txt")),
    tool("exec_command", { cmd: "true", shell, login: false, sandbox_permissions: "require_escalated" }),
  );
  await chat.turn();
  expect([world.exists("free.txt"), world.exists("kept.txt"), hasPushed(world)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("a new rule reaches a program that is already running, and nobody to ask means no", async ({
  world,
}) => {
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await world.run(["mkfifo", "go"]);
  await world.model.script(run("touch begun; read line < go; make release"));
  await chat.send("Go", { unattended: true });
  await expect.poll(() => world.exists("begun")).toBe(true);
  const inbox = await Inbox.watch(chat.client);
  world.write(".reins/rules.toml", rules({ ask: [PUSH] }));
  await expect
    .poll(async () => (await world.reins(["check", "--", "Bash", "git push"])).stdout)
    .toContain(PUSH);
  await world.run(["sh", "-c", "echo > go"]);
  await chat.turnEnded();
  expect([hasPushed(world), inbox.asked, (await results(world))[0]]).toEqual([
    false,
    [],
    expect.stringContaining("unattended"),
  ]);
});

for (const scope of ["all", "one project"]) {
  test(`monitor = false turns it off for ${scope}, and says so`, async ({ world }) => {
    const table = scope === "all" ? "" : `[projects."${world.project}"]\n`;
    world.writeSettings(`${table}monitor = false\n${rules({ deny: [PUSH] })}`);
    const explain = async (cwd: string) => (await world.reins(["explain", "claude"], { cwd })).stdout;
    expect(await explain(".")).toContain("The monitor is turned off");
    expect((await explain(world.outside)).includes("every program")).toBe(scope !== "all");

    const chat = await world.chat({ agent: "claude", mode: "bypass" });
    await world.model.script(run("make release"));
    await chat.turn();
    expect([hasPushed(world), (await chat.mode()).monitor.type]).toEqual([true, "off"]);
  });
}

test("a person's own shell is not monitored", async ({ world }) => {
  world.writeSettings(rules({ deny: [PUSH] }));
  await (await world.terminal()).submit("make release");
  await expect.poll(() => world.exists("released")).toBe(true);
});
