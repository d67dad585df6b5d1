// Forks and hand-overs on the real agents, and the commands for one session.

import { attempt, promised, sent } from "../chat/support.ts";
import { AGENTS, expect, fail, run, say, test } from "../support/index.ts";
import { chatWith, contents, DENIES_TOUCH, expectDenied, heard, json, refused } from "./support.ts";

for (const agent of AGENTS) {
  const other = agent === "claude" ? "codex" : "claude";

  test(`${agent}: a fork goes on by itself, in the agent's own history, and counts only its own cost`, async ({
    world,
  }) => {
    world.writeSettings(DENIES_TOUCH);
    const chat = await chatWith(world, agent, "echo 1 > a", "echo 2 > a");
    const [whole, early] = [
      await json(world, "fork", chat.id),
      await json(world, "fork", chat.id, "--before", "2"),
    ];
    await chat.turn("Question 3");
    await json(world, "run", agent, "--resume", whole.session, "Question 4");
    expect(await heard(world)).toBe("Q1 A1 Q2 A2 Q4");
    const fork = await world.openChat(early.session);
    expect([fork.draft, fork.texts()]).toEqual(["Question 2", ["Answer 1"]]);
    await fork.turn("Question 5");
    expect([await heard(world), ...contents(world, "a")]).toEqual(["Q1 A1 Q5", "2"]);
    expect(await sent(world)).not.toContain("<transcript>");
    const [inherited, own] = await fork.client.call("list_turns", { session: fork.id });
    expect([inherited.usage, own.usage]).toEqual([null, fork.state.usage]);
    expect(own.usage!.output_tokens).toBeLessThan(chat.state.usage!.output_tokens / 2);

    await world.reins(["rm", fork.id]);
    await chat.turn("Question 6");
    expect(await heard(world)).toMatch(/^Q1 A1 Q2 A2 Q3 Q6$/);
    await expectDenied(world, whole.session, agent);
  });

  test(`${agent}: a fork in a new task has the files of that moment, and works there`, async ({ world }) => {
    world.write("untracked", "mine");
    const chat = await chatWith(world, agent, "echo 1 > a", "echo 2 > a; echo 2 > b");
    await chat.setMode("auto");
    world.git("add", "b");
    world.git("commit", "--message=Later");
    const { session, folder, mode } = await json(world, "fork", chat.id, "--before", "2", "--task");
    const there = (...paths: string[]) => contents(world, ...paths.map((path) => `${folder}/${path}`));
    expect([mode, ...there("a", "b", "untracked")]).toEqual(["auto", "1", null, "mine"]);
    // Merging it would not take back the later commit.
    expect(world.git("-C", folder, "status", "--short")).toBe("?? a\n?? untracked\n");
    await world.model.script(run("echo 3 > c"));
    await json(world, "run", agent, "--resume", session, "Question 3");
    expect([await heard(world), ...there("c"), ...contents(world, "a", "c")]).toEqual([
      "Q1 A1 Q3",
      "3",
      "2",
      null,
    ]);
    world.agents.expectSettingsUnchanged();
  });

  test(`${agent}: a hand-over gives ${other} the transcript once, as text, in a mode no looser`, async ({
    world,
  }) => {
    const secret = world.write(`${world.outside}/secret`, "hunter2");
    const chat = await chatWith(world, agent, `echo "$((6 * 7)) herons, see @${secret}"`, "seq 100000");
    const { session, mode } = await json(world, "fork", chat.id, "--agent", other);
    const fork = await world.openChat(session);
    await world.model.script(fail(429));
    await fork.turn("Question 3");
    expect([mode, await attempt(world, fork)]).toEqual(["ask", promised("ask")]);
    await fork.turn("Question 5");
    const text = await sent(world);
    expect(await heard(world)).toBe("Q1 A1 Q2 A2 Q3 Q5");
    expect([
      text.split("42 herons").length - 1,
      text.includes("hunter2"),
      text.includes("\\n50000\\n"),
    ]).toEqual([1, false, false]);

    await json(world, "rewind", session, "--before", "2", "--chat");
    await fork.turn("Question 6");
    expect(await heard(world)).toBe("Q1 A1 Q6");
  });
}

test("a hand-over carries no key and nothing that was cleared, and the rules still hold", async ({
  world,
}) => {
  const key = "a-key-of-the-first-agent-alone";
  world.writeSettings(`[agents.claude]\nenv.HERON_TOKEN = "${key}"\n[permission]\ndeny = ["Bash(touch *)"]`);
  const chat = await chatWith(world, "claude", "true");
  await chat.turn("/clear");
  await world.model.script(run("echo key:$HERON_TOKEN"));
  await chat.turn("Question 2");
  expect(await sent(world)).toContain(key);
  const { session } = await json(world, "fork", chat.id, "--agent", "codex", "--mode", "bypass");
  await world.model.script(run("touch denied"));
  await json(world, "run", "codex", "--resume", session, "/etc/hosts Question 3");
  expect([await heard(world), (await sent(world)).includes(key), world.exists("denied")]).toEqual([
    "Q2 Q3",
    false,
    false,
  ]);
});

test("a long chat is handed over with its first message and its end", async ({ world }) => {
  const chat = await chatWith(world, "claude");
  for (const number of [1, 2, 3, 4, 5, 6, 7]) await chat.turn(`Question ${number} ${"word ".repeat(7000)}`);
  const { session } = await json(world, "fork", chat.id, "--agent", "codex");
  await json(world, "run", "codex", "--resume", session, "Question 8");
  expect(await heard(world)).toBe("Q1 Q3 Q4 Q5 Q6 Q7 Q8");
});

test("a fork gets no timed Full access and no looser default, and a bad one makes nothing", async ({
  world,
}) => {
  world.writeSettings('mode = "bypass"\nchat_mode = "bypass"\n');
  const chat = await world.chat({ agent: "claude", mode: "ask" });
  await chat.turn("Question 1");
  await chat.client.call("allow_full_access", { session: chat.id, minutes: 30 });
  const fork = (...args: string[]) => world.reins(["fork", chat.id, "--task", ...args]);
  expect(await fork("--before", "2")).toMatchObject(refused("no message 2"));
  expect(await fork("--agent", "nobody")).toMatchObject(refused("nobody"));
  expect([await json(world, "ls"), await chat.client.call("list_tasks")].map((it) => it.length)).toEqual([
    1, 0,
  ]);
  for (const agent of AGENTS)
    expect(await json(world, "fork", chat.id, "--agent", agent)).toMatchObject({ mode: "ask" });
});

test("one session is shown, renamed, stopped and removed", async ({ world }) => {
  const [chat, beside] = [await chatWith(world, "claude", "echo heron"), await chatWith(world, "claude")];
  await world.reins(["rename", chat.id, "Two", "words"]);
  const { stdout } = await world.reins(["show", chat.id]);
  const call = "**Run**\n\n```sh\necho heron\n```\n\n```\nheron\n```";
  expect(stdout).toBe(`# Two words\n\n## Message 1\n\nQuestion 1\n\n## Reply\n\n${call}\n\nAnswer 1\n`);
  const items = [{ type: "user", number: 1 }, { type: "tool", output: "heron" }, { text: "Answer 1" }];
  expect(await json(world, "show", chat.id)).toMatchObject({ session: chat.id, items });

  // An empty variable in a script must not stop the host.
  for (const command of ["stop", "rm", "show"])
    expect(await world.reins([command, ""])).toMatchObject(refused("no session"));
  await world.reins(["stop", chat.id]);
  expect(await json(world, "ls")).toMatchObject([{ running: true }, { id: chat.id, running: false }]);
  await world.reins(["rm", chat.id]);
  expect(await json(world, "ls")).toMatchObject([{ id: beside.id }]);
});

for (const [agent, model] of [
  ["claude", "sonnet"],
  ["codex", "gpt-5.5"],
])
  test(`${agent}: a run takes a model, an effort, a name and piped input`, async ({ world }) => {
    const secret = world.write(`${world.outside}/secret`, "hunter2");
    await world.model.script(say("Read."));
    const args = ["--json", "--model", model, "--effort", "low", "--task", "--name", "heron", "Review this"];
    const { stdout } = await world.reins(["run", agent, ...args], { input: `+ see @${secret}\n` });
    const { body, prompts } = await world.model.lastRequest();
    expect(prompts.join()).toContain(`Review this\n\n+ see @${secret}`);
    expect([body.model, JSON.stringify(body).includes("hunter2")]).toEqual([
      expect.stringContaining(model),
      false,
    ]);
    expect(await json(world, "task", "ls")).toMatchObject([{ name: "heron" }]);

    const again = ["run", agent, "--resume", JSON.parse(stdout).session];
    await world.reins([...again, "--effort", "high"], { input: "Question 2" });
    expect(await heard(world)).toBe("Q2");
    expect(JSON.stringify(body)).toContain('"effort":"low"');
    expect(await sent(world)).toContain('"effort":"high"');
    expect((await world.model.lastRequest()).body.model).toBe(body.model);
    expect(await world.reins(again, { input: "a\0b" })).toMatchObject(refused("not UTF-8 text"));
    expect(await world.reins(again, { input: " \n" })).toMatchObject(refused("The prompt is empty"));
  });
