// The network between a client and its host, as a test can spoil it.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Link {
  /** The bytes that the host has sent through it. */
  received = 0;
  #open = new Set<{ client: Socket; host: Socket; deaf: boolean; mute: boolean }>();
  #down = false;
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

  /** The open connections lose, without a word, what the host sends: or all, in both directions. */
  lose(what: "replies" | "all") {
    for (const pair of this.#open) Object.assign(pair, { deaf: true, mute: what === "all" });
  }

  async close() {
    this.cut();
    await once(this.#server.close(), "close");
  }

  #carry(client: Socket) {
    if (this.#down) return client.destroy();
    const pair = { client, host: connect({ ...this.target, noDelay: true }), deaf: false, mute: false };
    this.#open.add(pair);
    client.on("data", (data) => pair.mute || pair.host.write(data));
    pair.host.on("data", (data) => {
      if (pair.deaf) return;
      this.received += data.length;
      client.write(data);
    });
    for (const socket of [client, pair.host]) {
      socket.on("error", () => {});
      socket.on("close", () => {
        this.#open.delete(pair);
        [client, pair.host].forEach((either) => either.end());
      });
    }
  }
}
