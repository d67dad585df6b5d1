// Whatever an agent or a repository writes is only text to the terminal that `reins` prints on.

import { DENY } from "../chat/support.ts";
import { AGENTS, expect, fail, run, say, test, tool, type World } from "../support/index.ts";
import { plan, start } from "../workers/support.ts";
import { ACTIVE, found, HIDDEN, HOSTILE, REORDERING, UNSEEN } from "./hostile.ts";

/** All that a command prints, which must show the hostile text and hold none of `banned`. */
async function printed(world: World, args: string[], banned = HIDDEN) {
  const { stdout, stderr } = await world.reins(args);
  expect(stdout + stderr, args.join(" ")).toContain("heron");
  expect(found(stdout + stderr, banned), args.join(" ")).toEqual([]);
  return stdout;
}

const json = async (world: World, [command, ...args]: string[]) =>
  JSON.parse(await printed(world, [command, "--json", ...args]));

for (const agent of AGENTS) {
  test(`${agent}: its words, calls and errors, from run, wait, search and log`, async ({ world }) => {
    await world.serve();
    // Claude refuses a command with control characters before it asks the gate.
    const word = agent === "claude" ? `heron${REORDERING}${UNSEEN}` : HOSTILE;
    await world.model.script(run(`echo '${word}'\n: forged`), say(HOSTILE));
    const words = await printed(world, ["run", agent, "--mode", "bypass", "--", "Go"], ACTIVE);
    expect(words).toContain("heron\\u{1b}]52;c;");
    // Emoji and many scripts are written with joiners.
    expect(words).toContain(UNSEEN);

    const [{ id }] = await (await world.client()).call("list_sessions");
    await printed(world, ["wait", id], ACTIVE);
    expect((await json(world, ["wait", id])).text).toBe(HOSTILE);
    await printed(world, ["search", "heron"]);
    await json(world, ["search", "heron"]);
    expect(await printed(world, ["log"])).not.toMatch(/^: forged/m);
    expect((await json(world, ["log"])).at(-1).subject).toContain(word);

    // The status for which each passes the service's words on.
    await world.model.script(fail(agent === "claude" ? 429 : 400, HOSTILE));
    await printed(world, ["run", agent, "--resume", id, "--", "Again"], ACTIVE);
  });

  test(`${agent}: a command that awaits approval is shown whole, and forges no line`, async ({ world }) => {
    const command = `touch made '${REORDERING}heron${UNSEEN}' '\nWhy: forged\n' ${"long-".repeat(400)}end`;
    await world.model.script(run(command, { escalate: true }));
    await world.serve();
    const terminal = world.inTerminal([world.cli, "run", agent, "--", "Go"]);
    await terminal.shows("Allow?");
    for (const shown of [await printed(world, ["inbox"]), terminal.text()]) {
      expect(found(shown, HIDDEN)).toEqual([]);
      expect(shown).toContain("heron\\u{200b}\\u{200d}\\u{ad}\\u{e0041}\\u{3164}\\u{a0}");
      expect(shown).toContain(`${"long-".repeat(400)}end`);
      expect(shown).toMatch(/^ +\| Why: forged$/m);
    }
    const [{ request, summary }] = await json(world, ["inbox"]);
    expect([request.action.command, summary.at(-1)]).toEqual([command, "…"]);
    await terminal.submit("n");
    expect([await terminal.exited(), world.exists("made")]).toEqual([0, false]);
  });
}

test("a question, and a worker's title and task, from inbox, ls and task", async ({ world }) => {
  const options = ["a", "b"].map((label) => ({ label: label + HOSTILE, description: "x\n  3. forged" }));
  const questions = [{ question: HOSTILE, header: "Bird", multiSelect: false, options }];
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await plan(
    world,
    "Lead",
    start(`heron ${HOSTILE}`, { in_place: false }),
    tool("AskUserQuestion", { questions }),
  );
  await chat.send("Lead");
  const question = await chat.nextRequest();
  expect(await printed(world, ["inbox"])).not.toMatch(/^ *3\. forged/m);
  await chat.answer(question, DENY);
  await chat.turnEnded();
  for (const args of [["ls"], ["task", "ls"]]) {
    await printed(world, args);
    await json(world, args);
  }
});

test("what a repository ships, from trust, check and a task's set-up", async ({ world }) => {
  world.write(".mcp.json", JSON.stringify({ mcpServers: { [`${HOSTILE}\nforged`]: { command: HOSTILE } } }));
  world.write("words", HOSTILE);
  world.write(".reins/project.toml", `setup = "cat ${world.path("words")}; false"\n`);
  world.write(".claude/skills/heron\x1b[2J\nforged/SKILL.md", `---\nallowed-tools: ${HOSTILE}\n---\n`);
  expect(await printed(world, ["trust", "--yes"])).not.toMatch(/^forged/m);
  await json(world, ["trust"]);
  await printed(world, ["task", "new", "errand"], ACTIVE);
  const call = ["--", "Bash", `true; echo '${HOSTILE}\nforged'`];
  expect(await printed(world, ["check", ...call])).not.toMatch(/^forged/m);
  await json(world, ["check", ...call]);
});

test("a program in an attached terminal reaches neither the clipboard nor, once it is left, the title", async ({
  world,
}) => {
  world.write("words", `${HOSTILE}\n`);
  const terminal = world.inTerminal([world.cli, "term", "shell", "--", "cat words; exit"]);
  terminal.xterm.options.windowOptions = { pushTitle: true, popTitle: true };
  const titles: string[] = [];
  terminal.xterm.onTitleChange((title) => titles.push(title));
  expect(await terminal.exited()).toBe(0);
  expect(titles).toContain("planted");
  expect(titles.at(-1)).not.toBe("planted");
  expect(terminal.program.stdout).not.toMatch(/\]52;|[\u0080-\u009f]/);
});
