// Models, efforts and slash commands.

import { type Chat, expect, say, test, type World } from "../support/index.ts";
import { attempt, CLAUDE, CODEX, COMPLETED, notices, open, promised, sent } from "./support.ts";

const CASES = [
  { subject: CLAUDE, id: "sonnet", model: "claude-sonnet-5-6", args: "--model haiku --effort low" },
  { subject: CODEX, id: "gpt-5.5", model: "gpt-5.5", args: "-m gpt-6-luna -c model_reasoning_effort=low" },
];

async function used(world: World, chat: Chat) {
  await chat.turn();
  const { body } = await world.model.lastRequest();
  const { effort } = (body.output_config ?? body.reasoning) as { effort: string };
  return { model: body.model, effort };
}

const pick = (chat: Chat, model: string | null, effort: string | null) =>
  chat.client.call("set_chat_model", { session: chat.id, choice: { model, effort } });

for (const { subject, id, model, args } of CASES) {
  test.describe(subject.name, () => {
    test("a model and effort are changed live, kept on resume, and can be given back", async ({ world }) => {
      const chat = await open(world, subject, "auto");
      const before = await used(world, chat);
      expect(chat.state.models.find((listed) => listed.id === id)?.efforts).toContain("xhigh");
      await pick(chat, id, "xhigh");
      expect(await used(world, chat)).toEqual({ model, effort: "xhigh" });
      expect(chat.state.model).toBe(id);
      expect(await attempt(world, chat)).toEqual(promised("auto"));
      await chat.stop();
      expect(await used(world, chat)).toEqual({ model, effort: "xhigh" });
      await pick(chat, null, null);
      expect(await used(world, chat)).toEqual(before);
    });

    test("a model and effort in Arguments take effect, until others are picked", async ({ world }) => {
      world.writeSettings(`[agents.${subject.agent}]\nargs = "${args}"\n`);
      const chat = await open(world, subject);
      const typed = { model: expect.stringMatching(/haiku|luna/), effort: "low" };
      expect(await used(world, chat)).toEqual(typed);
      await pick(chat, id, "high");
      expect(await used(world, chat)).toEqual({ model, effort: "high" });
      await chat.stop();
      expect(await used(world, chat)).toEqual({ model, effort: "high" });
    });

    test("/compact is offered, and summarizes the conversation", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(say("A long answer."));
      await chat.turn();
      await chat.turn();
      expect(chat.state.commands.map(({ name }) => name)).toContain("compact");
      expect((await chat.turn("/compact")).outcome).toEqual(COMPLETED);
      expect(notices(chat)).toEqual(["The conversation was compacted."]);
      expect(chat.texts()).toEqual(["A long answer.", "Done."]);
      await chat.turn();
      expect(await sent(world)).not.toContain("A long answer.");
    });

    test("a skill of the user's is a command", async ({ world }) => {
      const skill = "---\nname: garden\ndescription: Tends it\n---\nWater the ferns.\n";
      world.write(`${world.home}/.${subject.agent}/skills/garden/SKILL.md`, skill);
      const chat = await open(world, subject);
      await chat.until(() => chat.state.commands.some(({ name }) => name === "garden"));
      await chat.turn("/garden gently");
      expect(await sent(world)).toContain("Water the ferns.");
      expect(await sent(world)).toContain("gently");
    });
  });
}

test("Claude: /model and /effort become the choice, and outlast the process", async ({ world }) => {
  const chat = await open(world, CLAUDE);
  await pick(chat, "haiku", "high");
  for (const command of ["/model sonnet", "/effort low", "/effort nonsense", "/model", "/rename heron"]) {
    await chat.turn(command);
  }
  expect([chat.state.choice, chat.state.model]).toEqual([{ model: "sonnet", effort: "low" }, "sonnet"]);
  expect(chat.bodies("unknown")).toEqual([]);
  await chat.stop();
  expect(await used(world, chat)).toEqual({ model: "claude-sonnet-5-6", effort: "low" });
  await chat.turn("/effort auto");
  await chat.until(() => chat.state.choice.effort === null);
});

test("Claude: after /clear, the chat resumes the new conversation", async ({ world }) => {
  const chat = await open(world, CLAUDE);
  await chat.turn("Remember the heron");
  await chat.turn("/clear");
  await chat.stop();
  expect((await chat.turn()).outcome).toEqual(COMPLETED);
  expect(await sent(world)).not.toContain("Remember the heron");
});

test("Claude: a command that needs no model shows its output", async ({ world }) => {
  const chat = await open(world, CLAUDE);
  await chat.turn("/context");
  expect(chat.texts().join()).toContain("Context Usage");
  await chat.stop();
  expect((await chat.turn()).outcome).toEqual(COMPLETED);
});

test("Codex: /review shows its findings once, in words", async ({ world }) => {
  const chat = await open(world, CODEX);
  const verdict = { overall_correctness: "patch is correct", overall_confidence_score: 1 };
  await world.model.script(
    say(JSON.stringify({ findings: [], overall_explanation: "All is well.", ...verdict })),
  );
  expect((await chat.turn("/review the README")).outcome).toEqual(COMPLETED);
  expect(chat.texts()).toEqual(["All is well."]);
  await chat.stop();
  expect((await chat.turn()).outcome).toEqual(COMPLETED);
});

test("Codex: Arguments that a chat cannot use are named", async ({ world }) => {
  world.writeSettings('[agents.codex]\nargs = "--worktree"\n');
  const chat = await open(world, CODEX);
  await chat.turn();
  expect(notices(chat)).toEqual([
    "A Codex chat cannot use these Arguments, so they were left out: --worktree",
  ]);
});

test("an agent that has had no chat is asked for its models, and sent nothing", async ({ world }) => {
  const client = await world.client();
  const offer = await client.call("ask_for_offer", { agent: "codex" });
  expect([offer.models.length > 1, offer.commands.map(({ name }) => name)]).toEqual([
    true,
    expect.arrayContaining(["plan"]),
  ]);
  expect(await client.call("get_offer", { agent: "codex", folder: world.project })).toEqual(offer);
  expect([await world.model.requests("all"), await client.call("list_sessions", {})]).toEqual([[], []]);
  world.agents.expectSettingsUnchanged();
});
