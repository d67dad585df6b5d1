/**
 * The link to a host. It reconnects by itself, reopens every stream, and sends again what the person said while it
 * was down.
 */

import { createStore } from "zustand";
import { LATE, PROTOCOL, type HostError, type HostInfo } from "../generated/host";
import type { CommandName, Params, Result, Transport } from "../platform/types";
import { DISCONNECTED, EXPIRED, toHostError, UNANSWERED } from "./errors";
import { Watchdog } from "./watchdog";

export interface Link {
  status: "connecting" | "online" | "offline" | "refused";
  /** From the last handshake. */
  info?: HostInfo;
  error?: HostError;
}

export interface Watcher<Event> {
  open(stream: number): Promise<unknown>;
  event(event: Event): void;
  bytes?(data: Uint8Array, stream: number): void;
  failed(error: HostError): void;
}

const FIRST_RETRY_MS = 25;
const LONGEST_RETRY_MS = 5000;

/** These wait for a lost link to come back. A change of mode does not: it may no longer be what the person wants. */
const REPEATED: CommandName[] = [
  "answer_request",
  "send_message",
  "rewind_session",
  "fork_session",
  "tell_agent",
  "add_image",
  "create_session",
  "create_task",
];
export const REPEAT_WITHIN_MS = 30_000;

/** How far a call that waits for the link has come. */
export interface Delivery {
  /** The call must not run after this time. It is a clock time, since a sleeping phone runs no timers. */
  deadline: number;
  /** The run of the host that it was sent to. */
  run?: HostInfo["run"];
}

/** A call's key, and where its delivery is recorded. */
interface Ticket {
  key: string;
  read(): Delivery;
  write(delivery: Delivery): void;
}

export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join();

function ticketInMemory(): Ticket {
  let delivery: Delivery = { deadline: Date.now() + REPEAT_WITHIN_MS };
  return { key: randomKey(), read: () => delivery, write: (next) => (delivery = next) };
}

export class Connection {
  readonly link = createStore<Link>(() => ({ status: "connecting" }));
  #transport: Transport;
  #watchers = new Set<Watcher<unknown>>();
  #streams = new Map<number, { watcher: Watcher<unknown>; opened: Promise<unknown> }>();
  #nextStream = 0;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Numbers each connection attempt, so that late frames from an abandoned one are ignored. */
  #attempt = 0;
  #page = Math.floor(Math.random() * 2 ** 52);
  #unanswered = new Set<(error: HostError) => void>();
  #watchdog: Watchdog | undefined;

  constructor(transport: Transport) {
    this.#transport = transport;
    const probe = () => this.call("hello", { protocol: PROTOCOL });
    if (transport.far) this.#watchdog = new Watchdog(probe, () => this.#lost());
  }

  call<Name extends CommandName>(command: Name, params: Params<Name>) {
    if (REPEATED.includes(command)) return this.insist(command, params, ticketInMemory());
    return this.#send(command, params) as Promise<Result<Name>>;
  }

  /** Returns false if they have to go in a call. Across a network, its reply is how a dead link is noticed. */
  sendKeys(session: string, keys: Uint8Array) {
    if (this.#transport.far || !this.#transport.sendKeys) return false;
    this.#transport.sendKeys(session, keys);
    return true;
  }

  /** Sends a call until it is answered, across lost links. The host runs it once. */
  async insist<Name extends CommandName>(command: Name, params: Params<Name>, ticket: Ticket) {
    for (;;) {
      const link = this.link.getState();
      const { deadline, run } = ticket.read();
      const late = Date.now() >= deadline;
      if (link.status === "refused") throw DISCONNECTED;
      if (late && run === undefined) throw EXPIRED;
      if (link.status === "online") {
        if (run === undefined) ticket.write({ deadline, run: link.info?.run });
        // A host that has restarted cannot tell whether the call already ran.
        else if (run !== link.info?.run) throw UNANSWERED;
        try {
          return (await this.#send(command, params, late ? ticket.key + LATE : ticket.key)) as Result<Name>;
        } catch (thrown) {
          if (toHostError(thrown).code !== "disconnected") throw thrown;
        }
      }
      // Once it has been sent, only the host can say what became of it.
      const sent = ticket.read().run !== undefined;
      if (this.link.getState() === link) await this.#changed(sent ? undefined : deadline);
    }
  }

  /** Keeps a stream open, across reconnections, until the returned function is called. */
  watch<Event>(watcher: Watcher<Event>): () => void {
    this.#watchers.add(watcher);
    if (this.link.getState().status === "online") this.#open(watcher);
    return () => {
      this.#watchers.delete(watcher);
      for (const [stream, open] of this.#streams) {
        if (open.watcher !== watcher) continue;
        this.#streams.delete(stream);
        // A failure here means that the stream is already gone.
        open.opened.then(() => this.call("unwatch", { stream })).catch(() => undefined);
      }
    };
  }

  async connect() {
    const attempt = ++this.#attempt;
    const isCurrent = () => attempt === this.#attempt;
    const watcherOf = (stream: number) => {
      if (!isCurrent()) return undefined;
      this.#watchdog?.heard();
      return this.#streams.get(stream)?.watcher;
    };
    try {
      this.#watchdog?.expect();
      await this.#transport.connect({
        event: (stream, event) => watcherOf(stream)?.event(event),
        bytes: (stream, data) => watcherOf(stream)?.bytes?.(data, stream),
        lost: () => isCurrent() && this.#lost(),
      });
      if (!isCurrent()) return;
      const info = await this.call("hello", { protocol: PROTOCOL, link: { page: this.#page, attempt } });
      this.#failures = 0;
      this.link.setState({ status: "online", info, error: undefined });
      for (const watcher of this.#watchers) this.#open(watcher);
    } catch (thrown) {
      if (!isCurrent()) return;
      const error = toHostError(thrown);
      if (error.code !== "forbidden") return this.#lost(error);
      this.#watchdog?.stop();
      this.link.setState({ status: "refused", error });
    }
  }

  /** Skips what is left of the wait before the next attempt, or checks a link that seems to be up. */
  retryNow() {
    if (this.#retry === undefined) return this.#watchdog?.expectReply();
    clearTimeout(this.#retry);
    this.#retry = undefined;
    void this.connect();
  }

  /** Fails as soon as the link is given up, which a dead socket would take minutes to notice. */
  #send(command: CommandName, params: unknown, key?: string) {
    return new Promise((resolve, reject) => {
      this.#unanswered.add(reject);
      this.#watchdog?.sent(JSON.stringify(params).length);
      const settle = (end: (value: unknown) => void) => (value: unknown) => {
        const answered = end === resolve || toHostError(value).code !== "disconnected";
        if (this.#unanswered.delete(reject) && answered) this.#watchdog?.heard();
        end(value);
      };
      this.#transport.call(command, params, key).then(settle(resolve), settle(reject));
    });
  }

  /** Resolves when the link changes, or at the deadline. */
  #changed(deadline?: number) {
    return new Promise<void>((resolve) => {
      const end = () => {
        unsubscribe();
        clearTimeout(timer);
        resolve();
      };
      const unsubscribe = this.link.subscribe(end);
      const timer = deadline === undefined ? undefined : setTimeout(end, deadline - Date.now());
    });
  }

  #lost(error?: HostError) {
    this.#attempt++;
    this.#watchdog?.stop();
    for (const fail of this.#unanswered) fail(UNANSWERED);
    this.#unanswered.clear();
    this.#streams.clear();
    this.link.setState({ status: "offline", error });
    clearTimeout(this.#retry);
    const { first = FIRST_RETRY_MS, longest = LONGEST_RETRY_MS } = this.#transport.pauses ?? {};
    const wait = Math.min(first * 2 ** this.#failures++, longest);
    this.#retry = setTimeout(() => this.retryNow(), wait);
  }

  #open(watcher: Watcher<unknown>) {
    const stream = this.#nextStream++;
    const opened = watcher.open(stream);
    this.#streams.set(stream, { watcher, opened });
    opened.catch((thrown) => {
      const error = toHostError(thrown);
      if (this.#streams.delete(stream) && error.code !== "disconnected") watcher.failed(error);
    });
  }
}
