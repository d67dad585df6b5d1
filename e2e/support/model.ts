// The scripted model, as a test drives it. The steps are those of the reins-scripted-model crate.

import type { Program } from "./programs.ts";

type Step = { type: string; [field: string]: unknown };

/** The answer to one request: a step, or several. After a tool call, the agent makes another request. */
export type Reply = Step | Step[] | { when: string; steps: Step[] };

/** Streamed in pieces. With `hold`, the message stays unfinished until that name is released. */
export const say = (text: string, options: { hold?: string } = {}) => ({ type: "say", text, ...options });
export const think = (text: string) => ({ type: "think", text });
/** With `escalate`, Codex asks to leave its sandbox for the command. */
export const run = (command: string, options: { escalate?: boolean } = {}) => ({
  type: "run",
  command,
  ...options,
});
export const write = (path: string, content = "written\n") => ({ type: "write", path, content });
/** Replaces whole lines. Claude Code wants the file read first. */
export const edit = (path: string, old: string, text: string) => ({ type: "edit", path, old, new: text });
/** A tool by the agent's own name for it. */
export const tool = (name: string, input: unknown = {}) => ({ type: "tool", name, input });
/** The rest of the reply waits for `model.release(name)`. */
export const hold = (name = "hold") => ({ type: "hold", name });
/** Refuses the request. The agents are set up not to retry, but Claude Code does after a 400. */
export const fail = (status: number, message = "Scripted failure") => ({ type: "fail", status, message });
/** Keeps a reply for the conversation, or subagent, that was given a prompt with this text. */
export const when = (prompt: string, ...steps: Step[]) => ({ when: prompt, steps });

export interface Received {
  purpose: "turn" | "review" | "side";
  /** Every text in the user's name, the agent's own additions included. */
  prompts: string[];
  /** What each tool call so far gave back. */
  results: string[];
  body: Record<string, unknown>;
}

export class Model {
  private constructor(readonly url: string) {}

  static async of(program: Program) {
    return new Model((await program.prints(/^(http\S+)\n/))[1]);
  }

  /** Adds replies. Once none is left, the model says "Done.", which ends the turn. */
  async script(...replies: Reply[]) {
    await this.#call(
      "script",
      replies.map((reply) => ("when" in reply ? reply : { steps: [reply].flat() })),
    );
  }

  /** Drops the replies that no request has taken. */
  async clear() {
    await this.#call("clear");
  }

  /** How many replies no request has taken. */
  async remaining(): Promise<number> {
    return (await this.#call("remaining")).json();
  }

  /** What the agents' reviewers decide from now on. At first they allow. */
  async review(verdict: "allow" | "deny") {
    await this.#call("review", verdict);
  }

  /** Waits until a reply has come to this hold. */
  async reached(name = "hold") {
    await this.#call("reached", name);
  }

  /** Opens a hold for good. */
  async release(name = "hold") {
    await this.#call("release", name);
  }

  /** The requests so far, oldest first: by default those of the agents' main loops. */
  async requests(purpose: Received["purpose"] | "all" = "turn") {
    const received: Received[] = await (await this.#call("received")).json();
    return received.filter((request) => purpose === "all" || request.purpose === purpose);
  }

  /** The newest request of a main loop, which holds its whole conversation. */
  async lastRequest() {
    const request = (await this.requests()).at(-1);
    if (!request) throw new Error("No agent has asked the model anything.");
    return request;
  }

  async #call(name: string, argument: unknown = null) {
    const response = await fetch(`${this.url}/control/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(argument),
    });
    if (!response.ok) throw new Error(`The model refused ${name}: ${await response.text()}`);
    return response;
  }
}
