// One view of a terminal that the host owns. It never answers the program's queries: that is the host's job.

import type { Session, TerminalEvent, TerminalSize } from "../../ui/src/generated/host.ts";
import type { Client } from "./client.ts";
import { Screen } from "./screen.ts";

export class Terminal extends Screen {
  /** Every event so far, oldest first. */
  readonly events: TerminalEvent[] = [];
  /** How many bytes have been drawn. */
  drawn = 0;
  #stream;
  #acking = true;
  #unacked = 0;
  #exit?: { code: number | null };

  private constructor(
    readonly client: Client,
    readonly id: string,
  ) {
    super();
    // xterm draws later, so everything else goes through its queue too, to stay in order with the bytes.
    this.#stream = client.stream({
      bytes: (data) => this.xterm.write(data, () => this.#drew(data.length)),
      event: (event: TerminalEvent) =>
        this.xterm.write(event.type === "snapshot" ? "\x1bc" : "", () => this.#apply(event)),
      end: (reason) => this.xterm.write("", () => this.end(reason)),
    });
  }

  static async watch(client: Client, id: string, scrollback?: number) {
    const terminal = new Terminal(client, id);
    // Changing it later would move the cursor, as a resize does.
    if (scrollback) terminal.xterm.options.scrollback = scrollback;
    await client.call("watch_terminal", { stream: terminal.#stream, session: id });
    await terminal.until(() => terminal.events.length, "the terminal's snapshot");
    await terminal.sessionWhere(() => true);
    return terminal;
  }

  /** As last streamed. The app's stream is not ordered with the terminal's, so prefer `sessionWhere`. */
  get session() {
    return this.client.session(this.id)!;
  }

  sessionWhere(check: (session: Session) => unknown) {
    return this.client.sessionWhere(this.id, check);
  }

  async type(keys: string) {
    await this.client.call("write_terminal", { session: this.id, data: [...Buffer.from(keys)] });
  }

  async resize(size: TerminalSize) {
    await this.client.call("resize_terminal", { session: this.id, size });
  }

  /** Waits for the program to end, and gives its exit code. */
  async exited() {
    return (await this.until(() => this.#exit, "the program to end")).code;
  }

  async stop() {
    await this.client.call("stop_session", { session: this.id });
  }

  async unwatch() {
    await this.client.call("unwatch", { stream: this.#stream });
  }

  /** Plays a viewer that has fallen behind. */
  pauseAcks() {
    this.#acking = false;
  }

  resumeAcks() {
    this.#acking = true;
    this.#drew(0);
  }

  #drew(bytes: number) {
    this.drawn += bytes;
    this.#unacked += bytes;
    if (this.#acking && this.#unacked) {
      // The stream or the connection may have closed since these bytes were sent.
      this.client.call("ack_terminal", { stream: this.#stream, bytes: this.#unacked }).catch(() => {});
      this.#unacked = 0;
    }
    this.changed();
  }

  #apply(event: TerminalEvent) {
    this.events.push(event);
    if (event.type === "snapshot") this.#exit = undefined;
    if (event.type === "exited") this.#exit = event;
    else this.xterm.resize(event.size.cols, event.size.rows);
    this.changed();
  }
}
