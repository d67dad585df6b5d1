// A typed connection to a host over its WebSocket, with the app's state kept current.

import { once } from "node:events";
import WebSocket from "ws";
import {
  type AppEvent,
  type AppState,
  type Commands,
  type HostError,
  type HostFrame,
  type HostInfo,
  PROTOCOL,
  type Session,
} from "../../ui/src/generated/host.ts";
import { Observed } from "./waiting.ts";

/** A command's failure: `await expect(call).rejects.toMatchObject({ code: "invalid" })`. */
export class CallError extends Error {
  readonly code;

  constructor(error: HostError) {
    super(error.message);
    this.code = error.code;
  }
}

export interface Watcher {
  event(event: never): void;
  bytes?(data: Buffer): void;
  end(reason: string): void;
}

export class Client extends Observed {
  info!: HostInfo;
  app!: AppState;
  #ids = 0;
  #calls = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #streams = new Map<number, Watcher>();

  private constructor(readonly socket: WebSocket) {
    super();
    socket.on("message", (data: Buffer, binary) => {
      if (binary) this.#streams.get(data.readUInt32BE(1))?.bytes?.(data.subarray(5));
      else this.#receive(JSON.parse(data.toString()));
    });
    // The close that follows an error does the work.
    socket.on("error", () => {});
    socket.on("close", () => {
      const message = "The connection closed";
      for (const call of this.#calls.values()) call.reject(new CallError({ code: "disconnected", message }));
      for (const watcher of this.#streams.values()) watcher.end(message);
    });
  }

  /** Connects as the page at this link would. */
  static async connect(link: string, options: WebSocket.ClientOptions = {}) {
    const { origin, hash } = new URL(link);
    const protocols = ["reins", hash.replace("#token=", "token.")];
    const url = `${origin.replace("http", "ws")}/ws`;
    const client = new Client(new WebSocket(url, protocols, { origin, ...options }));
    await once(client.socket, "open");
    client.info = await client.call("hello", { protocol: PROTOCOL });
    const stream = client.stream({
      event: (event) => client.#apply(event),
      end: (reason) => client.end(reason),
    });
    await client.call("watch_app", { stream });
    await client.until(() => client.app, "the app's snapshot");
    return client;
  }

  call<Name extends keyof Commands>(command: Name, params: Commands[Name]["params"] = {}) {
    return new Promise<Commands[Name]["result"]>((resolve, reject) => {
      const id = this.#ids++;
      this.#calls.set(id, { resolve, reject });
      this.socket.send(JSON.stringify({ id, command, params }), (error) => {
        if (error) reject(new CallError({ code: "disconnected", message: error.message }));
      });
    });
  }

  /** A new stream id, whose frames go to the watcher. */
  stream(watcher: Watcher) {
    const stream = this.#ids++;
    this.#streams.set(stream, watcher);
    return stream;
  }

  session(id: string) {
    return this.app.sessions.find((session) => session.id === id);
  }

  /** Waits until a session is listed and meets the check, and gives it. */
  sessionWhere(id: string, check: (session: Session) => unknown) {
    return this.until(() => this.app.sessions.find((s) => s.id === id && check(s)), check.toString());
  }

  /** Waits until every agent has been looked for, and gives them. */
  async agents() {
    await this.until(() => this.app.agents.every((agent) => agent.presence.type !== "detecting"));
    return this.app.agents;
  }

  close() {
    this.socket.terminate();
  }

  protected describe() {
    return JSON.stringify({ settings: this.app?.settings, sessions: this.app?.sessions }, null, 2);
  }

  #receive(frame: HostFrame<never>) {
    if ("event" in frame) return this.#streams.get(frame.event.stream)?.event(frame.event.event);
    const { id } = "reply" in frame ? frame.reply : frame.failure;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if ("reply" in frame) call?.resolve(frame.reply.result);
    else call?.reject(new CallError(frame.failure.error));
  }

  #apply(event: AppEvent) {
    switch (event.type) {
      case "snapshot":
        this.app = event.state;
        break;
      case "onboarded":
        this.app.onboarded = true;
        break;
      case "settings":
        this.app.settings = event.settings;
        break;
      case "agents":
        this.app.agents = event.agents;
        break;
      case "projects":
        this.app.projects = event.projects;
        break;
      case "session": {
        const index = this.app.sessions.findIndex(({ id }) => id === event.session.id);
        if (index < 0) this.app.sessions.unshift(event.session);
        else this.app.sessions[index] = event.session;
        break;
      }
      case "session_removed":
        this.app.sessions = this.app.sessions.filter(({ id }) => id !== event.session);
        break;
    }
    this.changed();
  }
}
