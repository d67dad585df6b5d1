// What the specs of rewinds and forks share.

import { type AgentId, expect, run, say, type World } from "../support/index.ts";
import { sent } from "../chat/support.ts";

/** A chat in Full access whose turns each run a command. Turn 1 is asked "Question 1" and says "Answer 1". */
export async function chatWith(world: World, agent: AgentId, ...commands: string[]) {
  const chat = await world.chat({ agent, mode: "bypass" });
  for (const [at, command] of commands.entries()) {
    await world.model.script(run(command), say(`Answer ${at + 1}`));
    await chat.turn(`Question ${at + 1}`);
  }
  await chat.client.call("list_turns", { session: chat.id });
  return chat;
}

export const DENIES_TOUCH = '[permission]\ndeny = ["Bash(touch *)"]';

/** Has the model try the command that `DENIES_TOUCH` denies. In Full access, nothing else would stop it. */
export async function expectDenied(world: World, session: string, agent: AgentId, folder = world.project) {
  await world.reins(["mode", session, "bypass"]);
  await world.model.script(run("touch denied"), run("echo > allowed"));
  await json(world, "run", agent, "--resume", session, "Try both");
  expect([world.exists(`${folder}/denied`), world.exists(`${folder}/allowed`)]).toEqual([false, true]);
}

/** The numbered questions and answers that the model was last sent, as "Q1 A1 Q2". */
export async function heard(world: World) {
  const found = (await sent(world)).matchAll(/(Q)uestion (\d)|(A)nswer (\d)/g);
  return [...new Set([...found].map((match) => match.slice(1).join("")))].join(" ");
}

/** Runs a command that must succeed, and gives its JSON. */
export async function json(world: World, command: string, ...args: string[]) {
  const result = await world.reins([command, "--json", ...args]);
  expect(result).toMatchObject({ code: 0 });
  return JSON.parse(result.stdout);
}

export const refused = (text: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

/** The content of each file, or null. */
export const contents = (world: World, ...paths: string[]) =>
  paths.map((path) => (world.exists(path) ? world.read(path).trim() : null));
