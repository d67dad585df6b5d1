// One driver for a chat and a terminal alike, which answers through the inbox.

import type { Answer, InboxItem, PermissionMode, RuleLists, Surface } from "../../ui/src/generated/host.ts";
import { wrap } from "../chat/support.ts";
import { Inbox } from "../support/inbox.ts";
import {
  type AgentId,
  AGENTS,
  type Chat,
  expect,
  run,
  say,
  type Terminal,
  type World,
} from "../support/index.ts";
import type { Reply } from "../support/model.ts";
import { type OtherAgent, READY } from "../support/other-agents.ts";

export { ALLOW, DENY, sent } from "../chat/support.ts";

export interface Place {
  agent: AgentId | OtherAgent;
  surface: Surface;
}

export const PLACES: Place[] = AGENTS.flatMap((agent) =>
  (["chat", "terminal"] as const).map((surface) => ({ agent, surface })),
);
/** A chat and a terminal, one for each agent. Enough for logic that is Reins' own, which has its matrix in Rust. */
export const TWO_PLACES: Place[] = [
  { agent: "codex", surface: "chat" },
  { agent: "claude", surface: "terminal" },
];
export const named = ({ agent, surface }: Place) => `${agent} ${surface}`;

export function rules(lists: Partial<RuleLists>) {
  const lines = Object.entries(lists).map(([kind, list]) => `${kind} = ${JSON.stringify(list)}\n`);
  return `[permission]\n${lines.join("")}`;
}

/** Puts a `deploy` on PATH that makes the file it is given, and gives the steps that call it. */
export function deployer(world: World, mode: PermissionMode) {
  world.writeScript(`${world.bin}/deploy`, 'touch "$1"');
  // Codex has to ask to leave its sandbox, and refuses that request where it has none.
  return (file: string, command = `deploy ${file}`) => run(command, { escalate: mode !== "bypass" });
}

/** A managed policy is read from /etc alone, so the agent gets an /etc of its own. */
export function forbidHooks(world: World, agent: AgentId) {
  for (const program of ["unshare", "mount"]) world.provide(program);
  world.write(`${world.outside}/etc/codex/requirements.toml`, "allow_managed_hooks_only = true\n");
  world.write(
    `${world.outside}/etc/claude-code/managed-settings.json`,
    '{"allowManagedHooksOnly":true,"disableAllHooks":true}',
  );
  const inner = `mount --bind ${world.outside}/etc /etc && exec $AGENT "$@"`;
  wrap(world, agent, `exec unshare --map-root-user --mount sh -c '${inner}' agent "$@"`);
}

export class Driver {
  #turns = 0;

  private constructor(
    private world: World,
    private place: Place,
    readonly view: Chat | Terminal,
    readonly inbox: Inbox,
  ) {}

  static async start(world: World, place: Place, mode: PermissionMode) {
    const session = { agent: place.agent, mode };
    const view = await (place.surface === "chat" ? world.chat(session) : world.terminal(session));
    return new Driver(world, place, view, await Inbox.watch(view.client));
  }

  /** Begins a turn with these replies, and gives a wait for its end. */
  async begin(...replies: Reply[]) {
    const { view, world } = this;
    const last = `Turn ${++this.#turns} is over.`;
    await world.model.script(...replies, say(last));
    if ("send" in view) {
      const message = await view.send();
      return async () => expect(await view.turnEnded(message)).toEqual({ type: "completed" });
    }
    const ready = { ...world.agents.ready, ...READY }[this.place.agent];
    const idle = () => ready.test(view.screen()) && !/esc to interrupt/i.test(view.screen());
    await view.until(idle, "the agent to take input");
    await view.submit(`Begin ${this.#turns}`);
    return async () => {
      await view.shows(last);
      await view.sessionWhere((session) => session.status === "done");
    };
  }

  /** A whole turn, in which each request gets this answer. Gives the requests. */
  async turn(replies: Reply[], answer: Answer | ((item: InboxItem) => Answer)) {
    const { inbox } = this;
    const first = inbox.asked.length;
    let over = false;
    const ended = (await this.begin(...replies))().finally(() => (over = true));
    for (let next = first; !over; next++) {
      const item = await Promise.race([inbox.until(() => inbox.asked[next]).catch(() => undefined), ended]);
      if (item) await inbox.answer(item, typeof answer === "function" ? answer(item) : answer);
    }
    await ended;
    return inbox.asked.slice(first).map((item) => item.request);
  }

  /** Its entries in the decision log, oldest first, as "outcome by decider". */
  async log() {
    const entries = await this.view.client.call("read_log", { filter: { session: this.view.id } });
    return entries.reverse().map((entry) => `${entry.outcome} by ${entry.decider}`);
  }
}
