// What sessions leave running: nothing once they are closed, and no agent once a chat has been idle a while.

import {
  addMcpServer,
  CLAUDE,
  CODEX,
  delegate,
  DENY,
  endless,
  make,
  notices,
  sent,
} from "../chat/support.ts";
import { AGENTS, type Chat, expect, hold, run, say, test, tool, when, type World } from "../support/index.ts";
import { plan, start, titled } from "./support.ts";

const rested = (chat: Chat) => chat.sessionWhere((session) => !session.running);

/** Waits until a chat that fell idle later has come to rest, so that any before it has had its time. */
async function outwait(world: World) {
  await rested(await world.chat({ agent: "codex" }));
}

for (const subject of [CLAUDE, CODEX]) {
  const { agent } = subject;

  test(`${agent}: an idle chat rests, and resumes unnoticed`, async ({ world }) => {
    world.writeSettings("rest_after_seconds = 1\n");
    const chat = await world.chat({ agent, mode: "ask" });
    await chat.turn("Remember the walrus");
    const { conversation } = await rested(chat);
    expect([chat.session.status, await chat.client.call("read_memory", {})]).toEqual(["done", {}]);

    await world.model.script(make("made"));
    expect((await chat.turn("Go on", DENY)).requests).toHaveLength(1);
    expect(await sent(world)).toContain("Remember the walrus");
    expect([chat.session.conversation, notices(chat), world.exists("made")]).toEqual([
      conversation,
      [],
      false,
    ]);
  });

  test(`${agent}: a subagent that outlives its turn keeps the chat awake, until Stop`, async ({ world }) => {
    world.writeSettings("rest_after_seconds = 1\n");
    const command = endless(world);
    await world.model.script(
      when("Delegate", delegate(subject)),
      when("Delegate", say("Started.")),
      command.step,
      hold(),
    );
    const chat = await world.chat({ agent, mode: "bypass" });
    await chat.turn("Delegate");
    await command.started();
    await outwait(world);
    expect([chat.session.running, command.alive()]).toEqual([true, true]);

    await chat.interrupt();
    await expect.poll(command.alive).toBe(false);
    await chat.until(() => chat.bodies("tool").every(({ status }) => status !== "running"));
    await world.model.clear();
    await chat.turn("And now?");
    expect(await sent(world)).toContain("Started.");
  });
}

test("a worker at work, a background command and a daemon each keep a chat awake", async ({ world }) => {
  world.writeSettings("rest_after_seconds = 1\n");
  await plan(world, "Errand", [hold(), say("Finished.")]);
  const steps = {
    Lead: start("Errand"),
    Background: tool("Bash", { command: "sleep 600", run_in_background: true }),
    Daemon: run("(setsid sleep 600 >/dev/null 2>&1 &)"),
  };
  const chats = [];
  for (const [prompt, step] of Object.entries(steps)) {
    await plan(world, prompt, step);
    chats.push(await world.chat({ agent: "claude", mode: "bypass" }));
    await chats.at(-1)!.turn(prompt);
  }
  await outwait(world);
  expect(chats.map((chat) => chat.session.running)).toEqual([true, true, true]);

  await world.model.release();
  await rested(chats[0]);
  await titled(chats[0].client, "Errand", (session) => !session.running);
});

test("25 sessions leave no process when they are closed, or when the host is killed", async ({ world }) => {
  // Configuring Codex writes all of the agents' files anew.
  for (const agent of ["codex", "claude"] as const) addMcpServer(world, agent);
  const client = await world.client();
  const count = (part: string) => world.processes().filter(({ command }) => command.includes(part)).length;
  const others = () => world.processes().filter(({ pid }) => pid !== world.host!.program.child.pid);

  async function openAll() {
    const ids = [];
    for (const agent of AGENTS) {
      ids.push((await world.chat({ agent })).id, (await world.terminal({ agent })).id);
    }
    while (ids.length < 25)
      ids.push((await world.terminal({ prompt: "(setsid sleep 600 &); sleep 601" })).id);
    const servers = () =>
      world.processes().filter(({ command }) => /^\S+ (mcp |\S+mcp-server)/.test(command));
    await expect.poll(() => [servers().length, count("sleep 600")]).toEqual([8, 21]);
    return ids;
  }

  const ids = await openAll();
  const memory = await client.call("read_memory", {});
  expect(Object.keys(memory).sort()).toEqual(ids.toSorted());
  expect(memory[ids[0]]).toBeGreaterThan(memory[ids[24]]);
  await Promise.all(ids.map((session) => client.call("remove_session", { session })));
  await expect.poll(others).toEqual([]);

  await openAll();
  await world.host!.kill();
  await expect.poll(() => world.processes()).toEqual([]);
});
