// Every other test trusts the scripted model, so here its steps are checked on the bare agents, without Reins.

import { edit, expect, fail, hold, run, say, test, think, tool, when, write } from "../support/index.ts";

const CODEX = ["codex", "exec", "--json"];
const CLAUDE = ["claude", "--print", "--verbose", "--output-format=stream-json"];
const LAUNCHES = [
  {
    name: "Claude Code",
    argv: CLAUDE,
    free: "--dangerously-skip-permissions",
    auto: "--permission-mode=auto",
  },
  { name: "Codex", argv: CODEX, free: "--yolo", auto: "--approve-for-me" },
  { name: "Codex on gpt-5.5", argv: [...CODEX, "--model=gpt-5.5"], free: "--yolo", auto: "--approve-for-me" },
];

for (const { name, argv, free, auto } of LAUNCHES) {
  test.describe(name, () => {
    test("thinks, speaks, runs commands and changes files", async ({ world }) => {
      await world.model.script(
        when("another conversation", run("touch stray")),
        [
          think("Two things at once."),
          say("On it now."),
          run("echo $((6 * 7))"),
          write(world.path("a"), "1\n2\n"),
        ],
        argv === CLAUDE
          ? tool("Read", { file_path: world.path("a") })
          : tool("exec_command", { cmd: "cat a", login: false }),
        edit(world.path("a"), "2", "3"),
        say("All finished."),
      );
      const { code, stdout } = await world.run([...argv, free, "Begin"]);

      expect(code).toBe(0);
      for (const text of ["Two things at once.", "On it now.", "All finished."])
        expect(stdout).toContain(text);
      expect(world.read("a")).toBe("1\n3\n");
      const { prompts, results } = await world.model.lastRequest();
      expect(prompts).toContain("Begin");
      expect(results[0]).toContain("42");
      expect(await world.model.remaining()).toBe(1);
    });

    test("follows the reviewer's verdict", async ({ world }) => {
      for (const verdict of ["deny", "allow"] as const) {
        await world.model.review(verdict);
        await world.model.script(run(`touch ${world.outside}/${verdict}`, { escalate: true }));
        await world.run([...argv, auto, "Begin"]);
        expect(world.exists(`${world.outside}/${verdict}`)).toBe(verdict === "allow");
      }
    });

    test("waits at a hold", async ({ world }) => {
      await world.model.script([hold(), run("cp note copy")]);
      const finished = world.run([...argv, free, "Begin"]);
      await world.model.reached();
      world.write("note", "written during the hold");
      await world.model.release();
      await finished;
      expect(world.read("copy")).toBe("written during the hold");
    });

    for (const status of [401, 429, 500]) {
      test(`fails the turn on status ${status}`, async ({ world }) => {
        await world.model.script(fail(status));
        expect((await world.run([...argv, free, "Begin"])).code).toBe(1);
        expect(await world.model.requests()).toHaveLength(1);
      });
    }
  });
}

for (const [agent, ...flags] of [
  ["claude", "--dangerously-skip-permissions"],
  ["codex", "--yolo", "--no-daemon"],
] as const) {
  test(`${agent} in a terminal opens at its prompt, and its side requests take no reply`, async ({
    world,
  }) => {
    await world.model.script(run("touch first"), say("First part.\n", { hold: "text" }), say("Second turn."));
    const terminal = world.inTerminal([agent, ...flags]);
    await terminal.shows(world.agents.ready[agent]);
    await terminal.submit("Please make the first file");
    await terminal.shows("First part.");
    await world.model.release("text");

    expect(world.exists("first")).toBe(true);
    await terminal.submit("And once more");
    await terminal.shows("Second turn.");
    expect(await world.model.requests()).toHaveLength(3);
    world.agents.expectSettingsUnchanged();
  });
}
