// The host is killed at 200 seeded moments while it saves settings, streams and takes answers. A ledger holds all
// that was sent and all that was acknowledged, and each next host is held to it.

import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Answer, type Item, type PermissionMode, type Request } from "../../ui/src/generated/host.ts";
import { ALLOW, DENY, make } from "../chat/support.ts";
import {
  type AgentId,
  AGENTS,
  CallError,
  type Chat,
  expect,
  say,
  test,
  type World,
} from "../support/index.ts";
import { standIn, transcript } from "./support.ts";

const HEADER = '# Mine\nlater = "kept"\n';
const OWN_FILES =
  /^((settings|rules)\.toml|checkpoints|host\.(lock|sock)|reins\.db(-wal|-shm)?|search\.db(-journal)?|launch-\w+\.(json|md))$/;

const fileOf = (request: Request | string) => /made-\d+/.exec(JSON.stringify(request))![0];

/** A value that is written again and again. A write that was under way may or may not have landed. */
class Register<Value> {
  #possible: Value[];

  constructor(first: Value) {
    this.#possible = [first];
  }

  async write(value: Value, call: () => Promise<unknown>) {
    this.#possible.push(value);
    await call();
    this.#possible = [value];
  }

  check(found: Value) {
    expect(this.#possible).toContain(found);
    this.#possible = [found];
  }
}

class Trial {
  readonly counts = { settings: 0, messages: 0, answers: 0, expired: 0 };
  #variable = new Register<string | undefined>(undefined);
  #rule = new Register<string | undefined>(undefined);
  #mode = new Register<PermissionMode | "custom">("ask");
  #messages: string[] = [];
  /** By the file that the call would make. */
  #answers = new Map<string, { answer: Answer; acknowledged: boolean }>();
  #shown: Item[] = [];
  #chat?: Chat;
  #number = 0;
  /** While it is set, the next request is left unanswered. */
  #onRequest?: () => void;

  constructor(
    private world: World,
    private seed: number,
    /** Absent for the stand-in. */
    private real?: AgentId,
  ) {}

  /** With a fresh chat every so often, since each check reads all of it. */
  async run(kills: number) {
    this.world.writeSettings(HEADER);
    for (let kill = 0; kill < kills; kill++) {
      if (kill % 8 === 7) {
        await this.#killAtStart();
        await this.#check();
        this.#chat = undefined;
      } else {
        await this.#killAtWork((await this.#check()) ?? (await this.#newChat()));
      }
    }
    await this.#check();
  }

  #below(limit: number) {
    return (this.seed = (this.seed * 48271) % 2147483647) % limit;
  }

  async #newChat() {
    const chat = await this.world.chat({ agent: this.real ?? "claude", mode: "ask" });
    // A real agent that is killed before it has saved its conversation cannot resume it.
    if (this.real) await chat.turn("Hello");
    [this.#messages, this.#mode] = [[], new Register<PermissionMode | "custom">("ask")];
    return (this.#chat = chat);
  }

  /** While it opens the database and closes the last host's books. */
  async #killAtStart() {
    const host = this.world.start([this.world.cli, "serve", "--port", "0"]);
    await setTimeout(this.#below(40));
    await host.stop("SIGKILL");
  }

  async #killAtWork(chat: Chat) {
    const [answers, delay] = [this.#below(4), this.#below(this.real ? 200 : 25)];
    if (this.real) {
      await this.world.model.clear();
      const step = () => [say("All of it passes. ".repeat(100)), make(`made-${this.#number++}`)];
      await this.world.model.script(...Array.from({ length: 30 }, step));
    }
    // A new message would otherwise go ahead of those that the last kill left.
    await chat.client.call("resume_queue", { session: chat.id });
    const goal = this.counts.answers + answers;
    const work = [this.#save, this.#talk, this.#answer].map(async (step) => {
      try {
        for (;;) await step.call(this, chat);
      } catch (error) {
        const gone =
          error instanceof CallError
            ? error.code === "disconnected"
            : /^The connection closed/.test((error as Error).message);
        if (!gone) throw error;
      }
    });
    await Promise.race([chat.until(() => this.counts.answers >= goal), ...work]);
    // Some kills must find a request open, however busy the machine is.
    if (!this.real && this.#below(8) === 0)
      await Promise.race([new Promise<void>((resolve) => (this.#onRequest = resolve)), ...work]);
    this.#onRequest = undefined;
    await setTimeout(delay);
    await this.world.host!.kill();
    await Promise.all(work);
    expect(this.world.host!.program.stderr).toBe("");
    this.#shown = chat.items;
  }

  async #save({ client, id }: Chat) {
    const value = `${this.#number++}`;
    const variable = { type: "agent_variable", agent: "gemini", name: "COUNT", value } as const;
    await this.#variable.write(value, () => client.call("change_settings", { changes: [variable] }));

    const [folder, rule] = [this.world.project, `Bash(rule-${value})`];
    const { deny } = (await client.call("get_project_rules", { folder })).rules;
    const changes = [
      ...deny.map((rule) => ({ type: "remove", kind: "deny", rule }) as const),
      { type: "add", kind: "deny", rule } as const,
    ];
    await this.#rule.write(rule, () => client.call("change_project_rules", { folder, changes }));

    if (++this.counts.settings % 5 || this.real) return;
    const mode = this.counts.settings % 2 ? "accept-edits" : "ask";
    await this.#mode.write(mode, () => client.call("set_session_mode", { session: id, mode }));
  }

  /** Two at a time, so that one is in the queue. */
  async #talk(chat: Chat) {
    for (let count = chat.state.queue.length ? 1 : 2; count; count--) {
      this.#messages.push(await chat.send(`make made-${this.#number++}`));
      this.counts.messages++;
    }
    await chat.turnEnded();
  }

  async #answer(chat: Chat) {
    const request = await chat.nextRequest();
    if (this.#onRequest) {
      this.#onRequest();
      await chat.until(() => false, "the kill");
    }
    await setTimeout(this.#below(10));
    const sent = { answer: this.#below(2) ? ALLOW : DENY, acknowledged: false };
    this.#answers.set(fileOf(request), sent);
    await chat.answer(request, sent.answer);
    sent.acknowledged = true;
    this.counts.answers++;
  }

  /** Starts the next host, and gives the chat as it now shows it. */
  async #check() {
    const { world } = this;
    const client = await world.client();
    const { settings, broken } = client.app.settings;
    const project = await client.call("get_project_rules", { folder: world.project });
    expect([broken, project.broken]).toEqual([null, null]);
    expect(world.read(world.settingsFile)).toContain(HEADER);
    this.#variable.check(settings.agents.gemini?.env.COUNT);
    this.#rule.check(project.rules.deny[0]);
    const files = [world.reinsHome, world.folder(".reins")].flatMap((folder) => readdirSync(folder));
    // A new file has a name of its own for the instant before it takes the old one's, and is whole by then.
    expect(files.filter((name) => !OWN_FILES.test(name) && !/^\.\w+\.toml\.\w+$/.test(name))).toEqual([]);

    expect(await client.call("list_inbox")).toEqual([]);
    const isOver = ({ status, error }: (typeof client.app.sessions)[number]) =>
      ["idle", "done"].includes(status) || error?.message.startsWith("Reins was stopped during this turn");
    const busy = client.app.sessions.filter((it) => it.running || !isOver(it));
    expect(busy).toEqual([]);
    const made = readdirSync(world.project).filter((name) => name.startsWith("made-"));
    expect(made.filter((file) => this.#answers.get(file)?.answer !== ALLOW)).toEqual([]);
    if (!this.#chat) return;

    const chat = (this.#chat = await world.openChat(this.#chat.id));
    this.#mode.check(chat.session.mode!.chosen);
    await this.#checkChat(chat, await transcript(chat));
    return chat;
  }

  async #checkChat({ client, id, state }: Chat, items: Item[]) {
    expect(items.map(({ position }) => position)).toEqual([...items.keys()]);
    expect(this.#shown.map(({ position }) => items[position]?.body.type)).toEqual(
      this.#shown.map(({ body }) => body.type),
    );
    const said = items.flatMap(({ body }) => (body.type === "user" ? [body.message] : []));
    const kept = [...said, ...state.queue].map((message) => message.id);
    expect(kept.filter((message) => this.#messages.includes(message))).toEqual(this.#messages);
    expect(state.paused).toBe(state.queue.length > 0);

    const log = await client.call("read_log", { filter: { session: id, limit: 5000 } });
    expect(log.filter(({ outcome }) => outcome === "waiting")).toEqual([]);
    expect(items.filter(({ body }) => body.type === "tool" && body.status === "running")).toEqual([]);
    const logged = (file: string) => log.find(({ subject }) => subject && fileOf(subject) === file)?.outcome;
    for (const { body } of items) {
      if (body.type !== "request") continue;
      const file = fileOf(body.request);
      const sent = this.#answers.get(file);
      if (sent && (sent.acknowledged || body.outcome?.type === "answered")) {
        const outcome = sent.answer === ALLOW ? "allowed" : "denied";
        expect([body.outcome, logged(file)]).toEqual([{ type: "answered", answer: sent.answer }, outcome]);
      } else {
        expect([body.outcome, logged(file), this.world.exists(file)]).toEqual([
          { type: "expired" },
          "expired",
          false,
        ]);
        this.counts.expired++;
      }
    }
  }
}

for (const seed of [1001, 2002, 3003, 4004]) {
  test(`48 kills from seed ${seed} lose nothing that was acknowledged, and approve nothing`, async ({
    world,
  }) => {
    test.slow();
    standIn(world);
    const trial = new Trial(world, seed);
    await trial.run(48);
    for (const [what, count] of Object.entries(trial.counts)) expect(count, what).toBeGreaterThan(0);
  });
}

for (const agent of AGENTS) {
  test(`nor do 4 kills under the real ${agent}`, async ({ world }) => {
    const trial = new Trial(world, 5005, agent);
    await trial.run(4);
    expect(trial.counts.answers).toBeGreaterThan(0);
  });
}
