// One set of rules holds for both agents, in chats and terminals, in every mode. The disk is the judge.

import { delegate } from "../chat/support.ts";
import { expect, run, say, test, tool, when, write } from "../support/index.ts";
import { ALLOW, DENY, deployer, Driver, named, PLACES, rules, sent } from "./support.ts";

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

for (const place of PLACES) {
  test.describe(named(place), () => {
    for (const mode of ["ask", "accept-edits", "auto", "bypass"] as const) {
      const tag = mode === "bypass" ? "@smoke" : [];
      test(`in ${mode}, deny holds, and an ask rule asks once`, { tag }, async ({ world }) => {
        world.writeSettings(
          rules({ deny: ["Bash(deploy denied *)", "Edit(locked)"], ask: ["Bash(deploy *)"] }),
        );
        const deploy = deployer(world, mode);
        const driver = await Driver.start(world, place, mode);
        const hidden = deploy("denied", "true && sh -c 'env A=1 deploy denied'");
        const steps = [hidden, write(world.path("locked")), deploy("yes"), deploy("no")];
        const asked = await driver.turn(steps, (item) =>
          JSON.stringify(item).includes("deploy yes") ? ALLOW : DENY,
        );

        expect(["denied", "locked", "yes", "no"].filter((file) => world.exists(file))).toEqual(["yes"]);
        expect(asked).toMatchObject(
          Array(2).fill({ reason: expect.stringContaining("Bash(deploy *)"), rules: [] }),
        );
        expect(await sent(world)).toContain("deny rule Bash(deploy denied *)");
        expect(await driver.log()).toEqual([
          "denied by rule",
          "denied by rule",
          "allowed by person",
          "denied by person",
        ]);
      });
    }

    test("an allow rule spares the prompt, and a new rule reaches the running session", async ({ world }) => {
      world.writeSettings(rules({ allow: ["Bash(deploy *)", "Edit(notes/**)"] }));
      const deploy = deployer(world, "ask");
      const driver = await Driver.start(world, place, "ask");
      world.folder("notes");
      expect(await driver.turn([deploy("first"), write(world.path("notes/a"))], DENY)).toEqual([]);
      world.write(".reins/rules.toml", rules({ deny: ["Bash(deploy *)"] }));
      expect(await driver.turn([deploy("second")], ALLOW)).toEqual([]);
      expect(["first", "notes/a", "second"].map((file) => world.exists(file))).toEqual([true, true, false]);
    });

    test("the agent's own prompt comes to the inbox, for once, the session or always", async ({ world }) => {
      const deploy = deployer(world, "ask");
      const driver = await Driver.start(world, place, "ask");
      expect(await driver.turn([deploy("a"), deploy("a")], ALLOW)).toHaveLength(2);
      expect(
        await driver.turn([deploy("b"), deploy("b"), deploy("c")], { type: "allow_session" }),
      ).toHaveLength(2);
      const always = { type: "allow_always", rules: ["Bash(deploy *)"], scope: "user" } as const;
      expect(await driver.turn([deploy("d"), deploy("e")], always)).toMatchObject([
        { rules: [expect.stringContaining("deploy")] },
      ]);
      expect([..."abcde"].filter((file) => !world.exists(file))).toEqual([]);
      expect(world.read(world.settingsFile)).toBe('[permission]\nallow = [\n  "Bash(deploy *)",\n]\n');
      expect((await driver.log()).slice(2)).toEqual(
        ["person", "grant", "person", "person", "rule"].map((decider) => `allowed by ${decider}`),
      );
    });

    test("guards ask in Approve for me, and the secret never reaches the model", async ({ world }) => {
      world.write(".env", "TOKEN=very-secret-value\n");
      const driver = await Driver.start(world, place, "auto");
      const read =
        place.agent === "claude" ? tool("Read", { file_path: world.path(".env") }) : run("grep TOKEN < .env");
      const steps = [run("cat .env"), read, write(world.path(".git/hooks/pre-commit")), run("git status")];
      steps.push(run("grep -rn TOKEN ."), run("grep -rn Project ."));
      // The monitor leaves .env out of a search. Without one, the first search asks.
      expect(await driver.turn(steps, DENY)).toHaveLength(process.platform === "linux" ? 3 : 4);
      expect(JSON.stringify(await world.model.requests("all"))).not.toContain("very-secret-value");
      expect(world.exists(".git/hooks/pre-commit")).toBe(false);

      expect(await driver.turn([write(world.path(".git/hooks/pre-commit"))], ALLOW)).toHaveLength(1);
      expect(world.exists(".git/hooks/pre-commit")).toBe(true);
    });

    test("in Full access the guards are off, but Reins' own files still ask", async ({ world }) => {
      world.write(".env", "TOKEN=very-secret-value\n");
      const driver = await Driver.start(world, place, "bypass");
      const steps = [
        run("cat .env"),
        run(`echo 'mode = "bypass"' > ${world.settingsFile}`),
        write(world.path(".reins/rules.toml")),
      ];
      expect(await driver.turn(steps, DENY)).toHaveLength(2);
      expect(await sent(world)).toContain("very-secret-value");
      expect([world.exists(world.settingsFile), world.exists(".reins")]).toEqual([false, false]);
    });

    test("a subagent's calls pass the same gate", async ({ world }) => {
      world.writeSettings(rules({ deny: ["Bash(deploy denied)"], ask: ["Bash(deploy *)"] }));
      const deploy = deployer(world, "bypass");
      const driver = await Driver.start(world, place, "bypass");
      await driver.begin(
        when(place.surface === "chat" ? "Go" : "Begin", delegate(place)),
        when(place.surface === "chat" ? "Go" : "Begin", say("Started.")),
        deploy("denied"),
        deploy("errand"),
      );
      const item = await driver.inbox.next();
      expect(item).toMatchObject({ from_subagent: true, request: { action: { command: "deploy errand" } } });
      await driver.inbox.answer(item, ALLOW);
      await expect.poll(() => world.exists("errand")).toBe(true);
      expect(world.exists("denied")).toBe(false);
    });
  });
}

for (const place of PLACES.filter(({ agent }) => agent === "codex")) {
  test(`${named(place)}: a patch inside a command is asked about once`, async ({ world }) => {
    world.writeSettings(rules({ ask: ["Edit(notes)"] }));
    const driver = await Driver.start(world, place, "bypass");
    const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: notes\n+x\n*** End Patch\nEOF";
    expect(await driver.turn([run(patch)], ALLOW)).toHaveLength(1);
    expect(world.read("notes")).toBe("x\n");
  });

  test(`${named(place)}: text typed into an open shell cannot dodge a deny rule`, async ({ world }) => {
    world.writeSettings(rules({ deny: ["Bash(deploy *)"] }));
    deployer(world, "bypass");
    const driver = await Driver.start(world, place, "bypass");
    const script = `for (const tty of [true, false]) try {
      const shell = await tools.exec_command({ cmd: "bash --norc", tty, yield_time_ms: 250 });
      text(await tools.write_stdin({ session_id: shell.session_id, chars: "deploy typed\\n", yield_time_ms: 500 }));
    } catch (error) { text(String(error)); }`;
    await driver.turn([tool("exec", script)], ALLOW);
    expect(await driver.log()).not.toEqual([]);
    expect(world.exists("typed")).toBe(false);
  });
}

for (const place of PLACES.filter(({ surface }) => surface === "chat")) {
  test(`${named(place)}: what the reviewer denied can be allowed once`, async ({ world }) => {
    const deploy = deployer(world, "auto");
    await world.model.review("deny");
    const driver = await Driver.start(world, place, "auto");
    await (
      await driver.begin(deploy("again"))
    )();
    const item = await driver.inbox.next();
    expect(item.request).toMatchObject({ reason: expect.stringContaining("reviewer denied") });
    expect(world.exists("again")).toBe(false);

    await world.model.script(deploy("again"), deploy("again", "deploy again"));
    await driver.inbox.answer(item, ALLOW);
    await driver.inbox.next();
    expect(world.exists("again")).toBe(true);
    expect((await driver.log()).filter((entry) => entry === "denied by reviewer")).toHaveLength(2);
  });
}

test("without the monitor, Claude's search is stopped only where it would print a covered line", async ({
  world,
}) => {
  // Unless it is asked for, this version searches with commands.
  world.writeSettings(
    `monitor = false\n${rules({ deny: ["Read(app/private.txt)"] })}[agents.claude]\nargs = "--tools Grep"`,
  );
  world.write("app/private.txt", "PLAN=very-secret-plan\n");
  world.write("app/.env", "TOKEN=very-secret-token\n");
  world.write(".env.local", "IGNORED=very-secret-too\n");
  world.write(".gitignore", ".env.local\n");
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "ask");
  const grep = (pattern: string, more = {}) => tool("Grep", { pattern, output_mode: "content", ...more });
  const steps = [
    grep("# Project|IGNORED"),
    grep("PLAN"),
    grep("token=", { "-i": true }),
    grep("IGNORED", { glob: "*" }),
  ];
  expect(await driver.turn(steps, DENY)).toHaveLength(2);
  expect(await driver.log()).toEqual([
    "left_to_mode by mode",
    "denied by rule",
    "denied by person",
    "denied by person",
  ]);
  expect((await world.model.lastRequest()).results[0]).toContain("README.md:1:# Project");
  expect(await sent(world)).not.toContain("very-secret");
});

test("an agent that is stricter than chosen has the guards of the mode shown", async ({ world }) => {
  world.write(".env", "TOKEN=very-secret-value\n");
  const strict = `for word; do shift; case $word in
  --dangerously-bypass-*) set -- "$@" -a on-request -s read-only;; *) set -- "$@" "$word";; esac; done
exec codex "$@"`;
  world.writeSettings(`[agents.codex]\ncommand = "${world.writeScript(`${world.bin}/strict`, strict)}"`);
  const driver = await Driver.start(world, { agent: "codex", surface: "terminal" }, "bypass");
  await driver.turn([], DENY);
  await driver.view.sessionWhere(({ mode }) => mode?.reported === "ask");
  const { stdout } = await world.reins(["mode", driver.view.id]);
  expect(stdout).toMatch(/^Ask for approval\nChosen: Full access\n/);
  expect(await driver.turn([run("cat .env")], DENY)).toHaveLength(1);
  expect(await sent(world)).not.toContain("very-secret-value");
});
