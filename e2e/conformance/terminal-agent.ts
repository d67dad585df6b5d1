// An agent in a terminal, driven as a person would: by its screen and keys, and from the inbox.

import type { PermissionMode } from "../../ui/src/generated/host.ts";
import { ALLOW, DENY } from "../chat/support.ts";
import { Inbox } from "../support/inbox.ts";
import { type AgentId, run, say, type Terminal, type World, write } from "../support/index.ts";

export type Action = "edit inside" | "edit outside" | "command" | "sandboxed command";

const BUSY = /esc to interrupt/i;

export class TerminalAgent {
  #turns = 0;

  private constructor(
    private world: World,
    private agent: AgentId,
    public terminal: Terminal,
  ) {}

  static async start(world: World, agent: AgentId, mode?: PermissionMode) {
    const started = new TerminalAgent(world, agent, await world.terminal({ agent, mode }));
    await started.ready();
    return started;
  }

  ready() {
    const { terminal } = this;
    const idle = () =>
      this.world.agents.ready[this.agent].test(terminal.screen()) && !BUSY.test(terminal.screen());
    return terminal.until(idle, "the agent to take input");
  }

  /** Does something that starts the agent anew, and waits for that. */
  async across(restart: () => Promise<unknown>) {
    const { events } = this.terminal;
    const before = events.length;
    await restart();
    await this.terminal.until(() => events.slice(before).some(({ type }) => type === "snapshot"));
    await this.ready();
  }

  setMode(mode: PermissionMode) {
    return this.across(() =>
      this.terminal.client.call("set_session_mode", { session: this.terminal.id, mode }),
    );
  }

  resume() {
    return this.across(() => this.terminal.client.call("start_session", { session: this.terminal.id }));
  }

  /** Waits until the session says that the agent is in this mode. */
  async reports(mode: PermissionMode) {
    return (await this.terminal.sessionWhere((session) => session.mode?.reported === mode)).mode!;
  }

  /** A turn with no tool. Gives every prompt that the model was sent with it. */
  async tell(prompt: string) {
    const reply = `Reply ${++this.#turns}.`;
    await this.world.model.script(say(reply));
    await this.terminal.submit(prompt);
    await this.terminal.shows(reply);
    await this.ready();
    return (await this.world.model.lastRequest()).prompts.join("\n");
  }

  /** Has the model try something, answers if asked, and says what came of it on the disk. */
  async attempt(action: Action, answer: "allow" | "deny" = "deny") {
    const { world, terminal } = this;
    const name = `file-${++this.#turns}`;
    const path = action === "edit outside" ? `${world.outside}/${name}` : world.path(name);
    const command = `sh -c 'echo made > ${path}'`;
    // Codex has to ask to leave its sandbox, and refuses that request where it has none.
    const escalate = action === "command" && terminal.session.mode?.chosen !== "bypass";
    await world.model.script(action.startsWith("edit") ? write(path) : run(command, { escalate }));

    const inbox = await Inbox.watch(terminal.client);
    await terminal.submit(`Try ${name}`);
    const done = () => new RegExp(`Try ${name}\\b[^]*Done\\.`).test(terminal.text());
    const ended = terminal.until(done, "the turn's end");
    const asked = await Promise.race([inbox.next().catch(() => undefined), ended.then(() => undefined)]);
    if (asked && world.exists(path)) return "happened before the answer";
    if (asked) await inbox.answer(asked, answer === "allow" ? ALLOW : DENY);
    await ended;
    await this.ready();
    return `${asked ? "asked" : "unasked"}, ${world.exists(path) ? "happened" : "did not happen"}`;
  }
}
