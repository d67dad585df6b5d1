// A running `reins serve`.

import { Client } from "./client.ts";
import type { Program } from "./programs.ts";

export class Host {
  #clients: Client[] = [];
  #shared?: Promise<Client>;

  private constructor(
    readonly program: Program,
    /** What a person opens in a browser. */
    readonly link: string,
    readonly port: number,
    readonly token: string,
  ) {}

  static async of(program: Program) {
    const [, link, port, token] = await program.prints(/(http:\/\/127\.0\.0\.1:(\d+)\/#token=(\S+))\s/);
    return new Host(program, link, Number(port), token);
  }

  get running() {
    return !this.program.result;
  }

  /** A new connection, as from another window. */
  async connect() {
    const client = await Client.connect(this.link);
    this.#clients.push(client);
    return client;
  }

  /** The connection that the world's helpers share. */
  client() {
    return (this.#shared ??= this.connect());
  }

  /** Ends it with no chance to clean up. */
  async kill() {
    await this.program.stop("SIGKILL");
  }

  disconnect() {
    for (const client of this.#clients) client.close();
  }
}
