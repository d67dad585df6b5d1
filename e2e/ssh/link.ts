// The network between two machines: a loopback port that a test can cut, silence and mend.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Link {
  /** How many connections have been made, including those that were turned away. */
  attempts = 0;
  #state: "up" | "cut" | "silent" = "up";
  #sockets = new Set<Socket>();
  #server;

  private constructor(to: number) {
    this.#server = createServer((near) => {
      this.attempts++;
      this.#keep(near);
      if (this.#state === "cut") near.destroy();
      if (this.#state !== "up") return;
      near.pipe(this.#keep(connect(to, "127.0.0.1"))).pipe(near);
    });
  }

  static async to(port: number) {
    const link = new Link(port);
    await once(link.#server.listen(0, "127.0.0.1"), "listening");
    return link;
  }

  get port() {
    return (this.#server.address() as AddressInfo).port;
  }

  cut() {
    this.#state = "cut";
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Nothing passes any more, and neither end is told. */
  silence() {
    this.#state = "silent";
    for (const socket of this.#sockets) socket.unpipe().pause();
  }

  /** Only new connections work again. */
  mend() {
    this.#state = "up";
  }

  close() {
    this.cut();
    this.#server.close();
  }

  #keep(socket: Socket) {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }
}
