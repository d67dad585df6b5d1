// Messages during a turn, judged by what the model is sent.

import { AGENTS, type Chat, expect, hold, run, say, test, type World } from "../support/index.ts";
import { heard, json, refused } from "../timeline/support.ts";
import { endless, make, sent } from "./support.ts";

const prompts = (chat: Chat) => chat.bodies("user").map(({ message }) => message.text);
const times = async (world: World, text: string) => (await sent(world)).split(text).length - 1;

for (const agent of AGENTS) {
  test(`${agent}: a message sent now joins the turn at its next step, and a queued one waits`, async ({
    world,
  }) => {
    const chat = await world.chat({ agent, mode: "ask" });
    await world.model.script(make("first"), make("second"), say("Finished."));
    const first = await chat.send("Go");
    const request = await chat.nextRequest();
    const later = await chat.send("Afterwards, egrets");
    await json(world, "send", chat.id, "--now", "Count herons too");
    await chat.until(() => chat.state.given.length === 1, "the agent to be given it");
    const [given] = chat.state.given;
    expect(await world.reins(["queue", chat.id, "rm", given])).toMatchObject(refused("already"));
    await chat.allow(request);
    const next = await chat.nextRequest();
    expect([await times(world, "Count herons too"), await times(world, "egrets")]).toEqual([1, 0]);
    await chat.deny(next);
    await Promise.all([first, given, later].map((message) => chat.turnEnded(message)));
    expect(prompts(chat)).toEqual(["Go", "Count herons too", "Afterwards, egrets"]);
    expect([await times(world, "Count herons too"), world.exists("second")]).toEqual([1, false]);
    expect(await chat.client.call("list_turns", { session: chat.id })).toHaveLength(2);

    await json(world, "rewind", chat.id, "--before", "3");
    await chat.turn("Again");
    expect([await times(world, "Count herons too"), await times(world, "egrets")]).toEqual([1, 0]);
  });

  test(`${agent}: a rewind and a fork can go to before a message that joined a turn`, async ({ world }) => {
    const chat = await world.chat({ agent, mode: "ask" });
    await world.model.script(make("first"), make("/dev/null"), make("second"), say("Answer 2"));
    await chat.send("Question 1");
    await chat.allow(await chat.nextRequest());
    // Codex takes a message while this call still runs, so it changes no file.
    const request = await chat.nextRequest();
    await json(world, "send", chat.id, "--now", "Question 2");
    await chat.until(() => chat.state.given.length === 1, "the agent to be given it");
    await chat.allow(request);
    await chat.allow(await chat.nextRequest());
    await chat.turnEnded();
    const made = (folder: string) => ["first", "second"].filter((name) => world.exists(`${folder}/${name}`));
    expect(made(world.project)).toEqual(["first", "second"]);

    const fork = await json(world, "fork", chat.id, "--before", "2", "--task");
    expect(await json(world, "rewind", chat.id, "--before", "2")).toMatchObject({
      dropped: 1,
      message: "Question 2",
    });
    expect([made(world.project), made(fork.folder)]).toEqual([["first"], ["first"]]);
    await chat.turn("Question 3");
    expect([await heard(world), await times(world, "> second")]).toEqual(["Q1 Q3", 0]);
  });

  test(`${agent}: with no step left, it still arrives once`, async ({ world }) => {
    const chat = await world.chat({ agent });
    await world.model.script([hold(), say("Finished.")], say("Noted."));
    await chat.send("Go");
    await world.model.reached();
    await json(world, "send", chat.id, "--now", "Count herons too");
    await world.model.release();
    expect(await json(world, "wait", chat.id)).toMatchObject({ status: "completed", text: "Noted." });
    expect([await times(world, "Count herons too"), prompts(chat)]).toEqual([1, ["Go", "Count herons too"]]);
  });

  test(`${agent}: a stop before the next step keeps it in the queue, unheard`, async ({ world }) => {
    const chat = await world.chat({ agent, mode: "bypass" });
    const command = endless(world);
    await world.model.script([run("true"), hold(), command.step]);
    await chat.send("Go");
    await world.model.reached();
    await world.model.release();
    await command.started();
    await json(world, "send", chat.id, "--now", "Count herons too");
    await chat.until(
      () => chat.state.given.length === 1 || prompts(chat).length === 2,
      "the agent to be given it",
    );
    await chat.interrupt();
    await chat.turnEnded();
    await chat.turn("Something else");
    // Codex may have come to its next step by itself, since it does not wait for a long command.
    const heard = await times(world, "Count herons too");
    expect([prompts(chat).length - 2, chat.state.queue.length, chat.state.given]).toEqual([
      heard,
      1 - heard,
      [],
    ]);
    if (agent === "claude") expect(heard).toBe(0);
  });

  test(`${agent}: /plan has it plan first, and alone turns that off`, async ({ world }) => {
    const chat = await world.chat({ agent, mode: "ask" });
    await chat.turn("/plan Count the herons");
    await chat.sessionWhere(({ mode }) => mode?.planning);
    expect(await sent(world)).toMatch(/Plan mode is active|# Plan Mode/);
    expect((await world.model.lastRequest()).prompts.join()).toMatch(/(?<!\/plan )Count the herons/);
    await chat.turn("/plan");
    await chat.sessionWhere(({ mode }) => !mode?.planning && mode?.in_force === "ask");
    await chat.turn("Question");
    await json(world, "rewind", chat.id, "--before", "3");
    await chat.turn("Again");
    expect([await times(world, "Count the herons"), await times(world, "<transcript>")]).toEqual([1, 0]);

    // Back where it was planning, the new process plans too.
    await json(world, "rewind", chat.id, "--before", "2");
    await chat.turn("And the egrets");
    await chat.sessionWhere(({ mode }) => mode?.planning);
    expect(await world.reins(["fork", chat.id, "--terminal"])).toMatchObject(refused("planning"));
    const other = await json(world, "fork", chat.id, "--agent", agent === "claude" ? "codex" : "claude");
    await (await world.openChat(other.session)).turn("/plan Go on");
    expect([await sent(world), await times(world, "And the egrets")]).toEqual([
      expect.stringMatching(/Plan mode is active|# Plan Mode/),
      1,
    ]);
  });
}

test("queued messages are listed, edited, moved and sent now from the command line", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  await world.model.script([hold()]);
  await chat.send("Go");
  await world.model.reached();
  const [one, two, three] = [await chat.send("One"), await chat.send("Two"), await chat.send("Three")];
  await chat.interrupt();
  const queue = (...args: string[]) => world.reins(["queue", chat.id, ...args]);
  await queue("edit", one, "One,", "edited");
  await queue("move", three, "1");
  expect(await queue("edit", one, " ")).toMatchObject(refused("empty"));
  expect(await queue("now", "zz")).toMatchObject(refused("No message"));
  const paused = ["Three", "One, edited", "Two"].map((text) => ({ text, when: "paused" }));
  expect(await json(world, "queue", chat.id)).toMatchObject(paused);
  await queue("now", two);
  await chat.turnEnded(two);
  expect(await json(world, "queue", chat.id)).toMatchObject(paused.slice(0, 2));
  await queue("resume");
  await chat.turnEnded(one);
  expect(prompts(chat)).toEqual(["Go", "Two", "Three", "One, edited"]);
});
