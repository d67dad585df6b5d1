// The network between a client and its host, as a test can spoil it.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Link {
  #open = new Set<{ client: Socket; host: Socket; deaf: boolean; held?: Buffer[] }>();
  #down = false;
  #swallows = false;
  #server = createServer({ noDelay: true }, (client) => this.#carry(client));

  private constructor(private target: { host: string; port: number }) {}

  static async to(port: number, host = "127.0.0.1") {
    const link = new Link({ host, port });
    await once(link.#server.listen(0, host), "listening");
    return link;
  }

  /** The same address, by way of this link. */
  url(direct: string) {
    return direct.replace(`:${this.target.port}`, `:${(this.#server.address() as AddressInfo).port}`);
  }

  /** Breaks every connection, and refuses new ones until `mend`. */
  cut() {
    this.#down = true;
    for (const { client, host } of this.#open) [client, host].forEach((socket) => socket.destroy());
  }

  mend() {
    this.#down = false;
  }

  /** The open connections lose, without a word, what the host sends. */
  loseReplies() {
    for (const pair of this.#open) pair.deaf = true;
  }

  /** The open connections go silent. Gives a function that lets what their clients sent arrive after all. */
  stall() {
    const stalled = [...this.#open].map((pair) => Object.assign(pair, { deaf: true, held: [] as Buffer[] }));
    return () =>
      Promise.all(
        stalled.map(({ host, held }) => host.destroyed || once(host.end(Buffer.concat(held)), "close")),
      );
  }

  /** The next connection is accepted, and never answered. */
  swallow() {
    this.#swallows = true;
  }

  async close() {
    this.cut();
    await once(this.#server.close(), "close");
  }

  #carry(client: Socket) {
    if (this.#down) return client.destroy();
    const pair = {
      client,
      host: connect({ ...this.target, noDelay: true }),
      deaf: false,
      held: undefined as Buffer[] | undefined,
    };
    if (this.#swallows) [this.#swallows, pair.held] = [false, []];
    this.#open.add(pair);
    client.on("data", (data) => pair.held?.push(data) ?? pair.host.write(data));
    pair.host.on("data", (data) => pair.deaf || client.write(data));
    for (const socket of [client, pair.host]) {
      socket.on("error", () => {});
      socket.on("close", () => {
        if (pair.held) return;
        this.#open.delete(pair);
        [client, pair.host].forEach((either) => either.end());
      });
    }
  }
}
