/** The link to a host. It reconnects by itself, and then reopens every stream, each of which begins with a snapshot. */

import { createStore } from "zustand";
import { PROTOCOL, type HostError, type HostInfo } from "../generated/host";
import type { CommandName, Params, Result, Transport } from "../platform/types";
import { toHostError } from "./errors";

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

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;

export class Connection {
  readonly link = createStore<Link>(() => ({ status: "connecting" }));
  #transport: Transport;
  #watchers = new Set<Watcher<unknown>>();
  #streams = new Map<number, { watcher: Watcher<unknown>; opened: Promise<unknown> }>();
  #nextStream = 0;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  call<Name extends CommandName>(command: Name, params: Params<Name>) {
    return this.#transport.call(command, params) as Promise<Result<Name>>;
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
    try {
      await this.#transport.connect({
        event: (stream, event) => this.#streams.get(stream)?.watcher.event(event),
        bytes: (stream, data) => this.#streams.get(stream)?.watcher.bytes?.(data, stream),
        lost: () => this.#lost(),
      });
      const info = await this.call("hello", { protocol: PROTOCOL });
      this.#failures = 0;
      this.link.setState({ status: "online", info, error: undefined });
      for (const watcher of this.#watchers) this.#open(watcher);
    } catch (thrown) {
      const error = toHostError(thrown);
      if (error.code === "forbidden") this.link.setState({ status: "refused", error });
      else this.#lost(error);
    }
  }

  /** Skips what is left of the wait before the next attempt. */
  retryNow() {
    if (this.#retry === undefined) return;
    clearTimeout(this.#retry);
    this.#retry = undefined;
    void this.connect();
  }

  #lost(error?: HostError) {
    this.#streams.clear();
    this.link.setState({ status: "offline", error });
    clearTimeout(this.#retry);
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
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
