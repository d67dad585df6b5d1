// Rewinds on the real agents, judged by the disk and by what the model is sent next.

import { chmodSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { ACP_SUBJECTS, attempt, open, promised, sent } from "../chat/support.ts";
import { AGENTS, expect, hold, run, say, test } from "../support/index.ts";
import { chatWith, contents, heard, json, refused } from "./support.ts";

const THREE = ["echo 1 > a", "echo 2 > a; echo 2 > b", "echo 3 > c"];

for (const agent of AGENTS) {
  test(`${agent}: a rewind takes back files and conversation, and its undoing brings both back`, async ({
    world,
  }) => {
    const chat = await chatWith(world, agent, ...THREE);
    world.write("mine", "mine");
    const git = () =>
      ["for-each-ref", "ls-files --stage", "count-objects"].map((it) => world.git(...it.split(" ")));
    const before = git();
    const files = [
      { path: "a", action: "revert" },
      { path: "b", action: "delete" },
      { path: "c", action: "delete" },
    ];
    const preview = await json(world, "rewind", chat.id, "--before", "2", "--dry-run");
    expect(preview).toMatchObject({ files, dropped: 2, message: "Question 2", warnings: [] });
    expect(contents(world, "a", "b", "c")).toEqual(["2", "2", "3"]);
    expect(await json(world, "rewind", chat.id, "--before", "2")).toEqual(preview);
    expect(contents(world, "a", "b", "c", "mine")).toEqual(["1", null, null, "mine"]);
    await chat.until(() => chat.draft === "Question 2", "the message to return");
    expect((await world.reins(["show", chat.id])).stdout).not.toContain("Question 2");
    expect(await json(world, "search", "Question")).toHaveLength(1);

    await world.restart("kill");
    await world.model.script(run("echo 4 > d"), say("Answer 4"));
    await json(world, "run", agent, "--resume", chat.id, "Question 4");
    expect(await heard(world)).toBe("Q1 A1 Q4");
    expect(await sent(world)).not.toContain("<transcript>");

    expect(await json(world, "rewind", chat.id, "--undo")).toMatchObject({ dropped: 1, restored: 2 });
    expect(contents(world, "a", "b", "c", "d")).toEqual(["2", "2", "3", null]);
    // What made way for it is not lost either.
    await json(world, "rewind", chat.id, "--undo");
    expect(contents(world, "a", "b", "c", "d")).toEqual(["1", null, null, "4"]);
    await json(world, "rewind", chat.id, "--undo");
    await json(world, "run", agent, "--resume", chat.id, "Question 5");
    expect(await heard(world)).toBe("Q1 A1 Q2 A2 Q3 A3 Q5");
    expect(git()).toEqual(before);
    world.agents.expectSettingsUnchanged();
  });

  test(`${agent}: files and conversation go back separately, and the mode and the gate still hold`, async ({
    world,
  }) => {
    const chat = await chatWith(world, agent, ...THREE);
    await json(world, "rewind", chat.id, "--before", "3", "--files");
    await chat.turn("Question 4");
    expect([await heard(world), ...contents(world, "b", "c")]).toEqual(["Q1 A1 Q2 A2 Q3 A3 Q4", "2", null]);

    // The conversation that is forked ran in Full access.
    await chat.setMode("ask");
    await json(world, "rewind", chat.id, "--before", "2", "--chat");
    expect(await attempt(world, chat)).toEqual(promised("ask"));
    expect([await heard(world), ...contents(world, "b")]).toEqual(["Q1 A1", "2"]);

    await chat.setMode("bypass");
    world.writeSettings('[permission]\ndeny = ["Bash(touch *)"]\n');
    await json(world, "rewind", chat.id, "--before", "1");
    await world.model.script(run("touch denied"));
    await chat.turn("Question 6");
    expect([await heard(world), ...contents(world, "a", "b", "denied")]).toEqual(["Q6", null, null, null]);
  });

  test(`${agent}: a rewind is refused during a turn, and keeps a stopped turn before it`, async ({
    world,
  }) => {
    const chat = await chatWith(world, agent, "echo 1 > a");
    await world.model.script([hold(), say("Never")]);
    await chat.send("Question 2");
    await world.model.reached();
    expect(await world.reins(["rewind", chat.id, "--before", "1"])).toMatchObject(refused("at work"));
    await chat.interrupt();
    await chat.turnEnded();
    await chat.turn("Question 3");
    await json(world, "rewind", chat.id, "--before", "3");
    await chat.turn("Question 4");
    expect(await heard(world)).toBe("Q1 A1 Q2 Q4");
    expect(await sent(world)).not.toContain("<transcript>");
  });

  test(`${agent}: a terminal's turn has a checkpoint, and its files go back`, async ({ world }) => {
    await world.model.script(run("echo 1 > a"), say("Answer 1"));
    const { id, client } = await world.terminal({ agent, mode: "bypass", prompt: "Question 1" });
    await client.sessionWhere(id, ({ status }) => status === "done");
    expect(await client.call("list_turns", { session: id })).toMatchObject([{ files: { count: 1 } }]);
    expect(await world.reins(["rewind", id, "--before", "1", "--chat"])).toMatchObject(
      refused("Only a terminal's files"),
    );
    await json(world, "rewind", id, "--before", "1");
    expect(contents(world, "a")).toEqual([null]);
    await json(world, "rewind", id, "--undo");
    expect(contents(world, "a")).toEqual(["1"]);
  });
}

test("an agent with no fork of its own goes on from the transcript", async ({ world }) => {
  const chat = await open(world, ACP_SUBJECTS[1], "bypass");
  await world.model.script(run("echo 1 > a"), say("Answer 1"), run("echo 2 > a"), say("Answer 2"));
  for (const text of ["Question 1", "Question 2"]) await chat.turn(text);
  await json(world, "rewind", chat.id, "--before", "2");
  await chat.turn("Question 3");
  expect([await heard(world), ...contents(world, "a")]).toEqual(["Q1 A1 Q3", "1"]);
});

test("what was cleared does not come back with a rewind", async ({ world }) => {
  const chat = await chatWith(world, "claude", "true");
  for (const text of ["/clear", "Question 3"]) await chat.turn(text);
  await json(world, "rewind", chat.id, "--before", "3");
  await chat.turn("Question 4");
  expect(await heard(world)).toBe("Q4");
});

test("where two sessions work in one folder at once, only the rewound one's changes go back", async ({
  world,
}) => {
  const one = await chatWith(world, "claude");
  await world.model.script(run("echo 1 > first"), [hold(), run("echo 1 > last")]);
  await one.send("Question 1");
  await world.model.reached();
  const other = await chatWith(world, "codex", "echo 2 > other");
  await world.model.release();
  await one.turnEnded();
  await json(world, "rewind", one.id, "--before", "1");
  expect(contents(world, "first", "last", "other")).toEqual([null, null, "2"]);
  await json(world, "rewind", one.id, "--undo");
  await json(world, "rewind", other.id, "--before", "1");
  expect(contents(world, "first", "last", "other")).toEqual(["1", "1", null]);
});

test("with no git the conversation still goes back, and bad requests change nothing", async ({ world }) => {
  world.remove(world.path(".git"));
  const chat = await chatWith(world, "claude", "echo 1 > a", "echo 2 > a");
  const rewind = (...args: string[]) => world.reins(["rewind", chat.id, ...args]);
  expect(await rewind("--before", "2", "--files")).toMatchObject(refused("not in a git repository"));
  expect(await rewind("--before", "0")).toMatchObject(refused("numbered 1 to 2"));
  expect(await rewind("--before", "3")).toMatchObject(refused("numbered 1 to 2"));
  expect(await rewind("--undo")).toMatchObject(refused("no rewind to undo"));
  expect(await rewind()).toMatchObject({ code: 2 });
  expect(chat.session.running).toBe(true);
  expect(await rewind("--before", "2")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Files cannot be rewound"),
  });
  await chat.turn("Question 3");
  expect([await heard(world), ...contents(world, "a")]).toEqual(["Q1 A1 Q3", "2"]);
});

test("a rewind that cannot write one file changes none, and names what it leaves alone", async ({
  world,
}) => {
  mkdirSync(world.path("locked"));
  const chat = await chatWith(
    world,
    "claude",
    "echo 1 | tee a edited locked/b; dd if=/dev/zero of=huge bs=1 count=1 seek=1G",
  );
  world.write("edited", "mine");
  chmodSync(world.path("locked"), 0o500);
  const failed = await world.reins(["rewind", chat.id, "--before", "1"]);
  chmodSync(world.path("locked"), 0o700);
  expect(failed).toMatchObject(refused("Nothing was rewound. Cannot remove"));
  expect([...contents(world, "a", "locked/b"), chat.state.rewound]).toEqual(["1", "1", []]);
  expect(await json(world, "rewind", chat.id, "--before", "1")).toMatchObject({
    kept: ["edited"],
    left_out: ["huge"],
  });
  expect([world.exists("huge"), ...contents(world, "a", "edited")]).toEqual([true, null, "mine"]);

  await world.reins(["rm", chat.id]);
  await expect.poll(() => readdirSync(`${world.reinsHome}/checkpoints/contents`)).toEqual([]);
});

test("an undo that has to keep a file names its earlier version, and can be finished later", async ({
  world,
}) => {
  const chat = await chatWith(world, "claude", "echo 1 | tee a b");
  await json(world, "rewind", chat.id, "--before", "1");
  world.write("a", "mine");
  const { kept, warnings } = await json(world, "rewind", chat.id, "--undo");
  const copy = warnings[0].split(" is in ")[1];
  expect([kept, ...contents(world, "a", "b", copy)]).toEqual([["a"], "mine", "1", "1"]);
  world.remove(world.path("a"));
  await json(world, "rewind", chat.id, "--undo");
  expect(contents(world, "a", "b")).toEqual(["1", "1"]);
  expect(await world.reins(["rewind", chat.id, "--undo"])).toMatchObject(refused("no rewind to undo"));
});

test("after a kill during a rewind, it has happened whole or not at all", async ({ world }) => {
  const chat = await chatWith(world, "claude", "mkdir many; cd many; seq 1000 2999 | xargs touch");
  const count = () => (world.exists("many") ? readdirSync(world.path("many")).length : 0);
  const rewinding = world.reins(["rewind", chat.id, "--before", "1"]);
  await expect.poll(() => world.exists("many/1000"), { intervals: [1] }).toBe(false);
  await world.host!.kill();
  await rewinding;
  // While the folder is away, nothing is written in its place, and nothing is given up.
  renameSync(world.project, `${world.project}-away`);
  await world.start([world.cli, "ls"], { cwd: world.home }).finished();
  await world.reins(["stop"], { cwd: world.home });
  expect(world.exists(world.project)).toBe(false);
  renameSync(`${world.project}-away`, world.project);
  await world.serve();
  const { state } = await world.openChat(chat.id);
  if (state.rewound.length > 0) {
    expect(count()).toBe(0);
    await json(world, "rewind", chat.id, "--undo");
  }
  expect(count()).toBe(2000);
});

test("a turn that a kill cut off can be rewound", async ({ world }) => {
  const chat = await chatWith(world, "claude", "echo 1 > a");
  await world.model.script(run("echo 2 > a"), [hold()]);
  await chat.send("Question 2");
  await world.model.reached();
  await world.restart("kill");
  const { warnings } = await json(world, "rewind", chat.id, "--before", "2");
  expect([...contents(world, "a"), ...warnings]).toEqual(["1", expect.stringContaining("Reins was stopped")]);
});
