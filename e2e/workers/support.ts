// What the worker specs share. Parents and workers take replies from one script, each by its own prompt.

import type { Session } from "../../ui/src/generated/host.ts";
import { type Client, say, tool, when, type World } from "../support/index.ts";

type Step = Parameters<typeof when>[1];

/** A call of one of Reins' own MCP tools. */
export const own = (name: string, input: object = {}) => tool(`mcp__reins__${name}`, input);
export const start = (prompt: string, options: object = {}) =>
  own("start_worker", { prompt, in_place: true, ...options });

/** Scripts one whole turn of the conversation that was given this prompt. */
export function plan(world: World, prompt: string, ...replies: (Step | Step[])[]) {
  return world.model.script(
    ...[...replies, say(`${prompt} is done.`)].map((steps) => when(prompt, ...[steps].flat())),
  );
}

export function titled(client: Client, title: string, check: (session: Session) => unknown = () => true) {
  const find = () => client.app.sessions.find((session) => session.title === title && check(session));
  return client.until(find, `the session "${title}" to meet ${check}`);
}

export const finished = (session: Session) => session.status === "done";

/** What the tools have given back to the conversation with this prompt. */
export async function results(world: World, prompt: string) {
  const requests = await world.model.requests();
  return requests.findLast(({ prompts }) => prompts.join().includes(prompt))!.results;
}
