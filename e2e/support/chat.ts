// One view of a chat: its transcript and state as the host streams them, and what a person does in it.

import type {
  Answer,
  Body,
  ChatEvent,
  ChatState,
  Item,
  PermissionMode,
  Request,
  Session,
  TurnOutcome,
} from "../../ui/src/generated/host.ts";
import type { Client } from "./client.ts";
import { Observed } from "./waiting.ts";

export type OpenRequest = Request & { position: number };

export class Chat extends Observed {
  items: Item[] = [];
  state!: ChatState;
  draft = "";
  /** Every event so far, oldest first. */
  readonly events: ChatEvent[] = [];
  #outcomes = new Map<string, TurnOutcome>();
  #taken = new Set<number>();
  #lastSent?: string;
  #stream!: number;

  private constructor(
    readonly client: Client,
    readonly id: string,
  ) {
    super();
  }

  static async watch(client: Client, id: string) {
    const chat = new Chat(client, id);
    const stream = client.stream({ event: (event) => chat.#apply(event), end: (reason) => chat.end(reason) });
    chat.#stream = stream;
    await client.call("watch_chat", { stream, session: id });
    await chat.until(() => chat.state, "the chat's snapshot");
    await chat.sessionWhere(() => true);
    return chat;
  }

  async unwatch() {
    await this.client.call("unwatch", { stream: this.#stream });
  }

  /** As last streamed. The app's stream is not ordered with the chat's, so prefer `sessionWhere`. */
  get session() {
    return this.client.session(this.id)!;
  }

  sessionWhere(check: (session: Session) => unknown) {
    return this.client.sessionWhere(this.id, check);
  }

  /** Waits until the agent has reported a mode, or this one, and gives the session's mode state. */
  async mode(reported?: PermissionMode) {
    const session = await this.sessionWhere(({ mode }) =>
      reported ? mode?.reported === reported : mode?.reported,
    );
    return session.mode!;
  }

  async setMode(mode: PermissionMode) {
    await this.client.call("set_session_mode", { session: this.id, mode });
  }

  /** Queues a message, and gives its id. */
  async send(text = "Go", { images = [] as string[], unattended = false } = {}) {
    this.#lastSent = await this.client.call("send_message", { session: this.id, text, images, unattended });
    return this.#lastSent;
  }

  /** Waits for the end of a message's turn: by default, the one last sent from here. */
  turnEnded(message = this.#lastSent) {
    return this.until(() => this.#outcomes.get(message!), "the turn to end");
  }

  /** A whole turn. Each request gets `answer`; with none given, a request is an error. */
  async turn(text = "Go", answer?: Answer) {
    const message = await this.send(text);
    const requests: OpenRequest[] = [];
    for (;;) {
      const next = await this.until(() => this.#take() ?? this.#outcomes.get(message), "the turn to end");
      if (!("position" in next)) return { outcome: next, requests };
      if (!answer) throw new Error(`The agent asked, and was not expected to: ${JSON.stringify(next)}`);
      requests.push(next);
      await this.answer(next, answer);
    }
  }

  /** Waits for an open request that this has not given before. */
  nextRequest() {
    return this.until(() => this.#take(), "a request");
  }

  async answer({ position }: { position: number }, answer: Answer) {
    await this.client.call("answer_request", { session: this.id, position, answer });
  }

  allow(request: { position: number }) {
    return this.answer(request, { type: "allow_once" });
  }

  deny(request: { position: number }, note: string | null = null) {
    return this.answer(request, { type: "deny", note });
  }

  async interrupt() {
    await this.client.call("interrupt_chat", { session: this.id });
  }

  async stop() {
    await this.client.call("stop_session", { session: this.id });
  }

  /** The transcript's entries of one kind: `chat.bodies("tool")`. */
  bodies<Type extends Body["type"]>(type: Type) {
    const bodies = this.items.map((item) => item.body);
    return bodies.filter((body): body is Extract<Body, { type: Type }> => body.type === type);
  }

  /** What the agent has said, message by message. */
  texts() {
    return this.bodies("text").map((body) => body.text);
  }

  protected describe() {
    const lines = [this.session, ...this.items.slice(-20)].map((part) => JSON.stringify(part ?? null));
    return lines.map((line) => line.slice(0, 1000)).join("\n");
  }

  #take(): OpenRequest | undefined {
    for (const { position, body } of this.items) {
      if (body.type !== "request" || body.outcome || this.#taken.has(position)) continue;
      this.#taken.add(position);
      return { ...body.request, position };
    }
  }

  #apply(event: ChatEvent) {
    this.events.push(structuredClone(event));
    const indexOf = (position: number) => position - (this.items[0]?.position ?? position);
    switch (event.type) {
      case "snapshot":
        ({ items: this.items, state: this.state, draft: this.draft } = event);
        break;
      case "item": {
        const index = indexOf(event.item.position);
        if (index >= 0) this.items[index] = event.item;
        break;
      }
      case "append": {
        const body = this.items[indexOf(event.position)]?.body;
        if (body?.type === "tool") body.output += event.text;
        else if (body && "text" in body) body.text += event.text;
        break;
      }
      case "state":
        this.state = event.state;
        break;
      case "draft":
        this.draft = event.text;
        break;
      case "turn_ended":
        this.#outcomes.set(event.message, event.outcome);
        break;
    }
    this.changed();
  }
}
