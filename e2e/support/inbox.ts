// The requests that wait for a person, across all sessions.

import type { Answer, InboxEvent, InboxItem } from "../../ui/src/generated/host.ts";
import type { Client } from "./client.ts";
import { Observed } from "./waiting.ts";

export class Inbox extends Observed {
  /** Open now, oldest first. */
  items!: InboxItem[];
  /** All that has been asked since it was watched. */
  readonly asked: InboxItem[] = [];
  #taken = 0;

  private constructor(readonly client: Client) {
    super();
  }

  static async watch(client: Client) {
    const inbox = new Inbox(client);
    const stream = client.stream({ event: (event) => inbox.#apply(event), end: (why) => inbox.end(why) });
    await client.call("watch_inbox", { stream });
    await inbox.until(() => inbox.items, "the inbox's snapshot");
    return inbox;
  }

  /** Waits for a request that this has not given before. */
  async next() {
    const index = this.#taken++;
    return this.until(() => this.asked[index], "a request");
  }

  async answer({ session, position }: InboxItem, answer: Answer) {
    await this.client.call("answer_request", { session, position, answer });
  }

  protected describe() {
    return JSON.stringify({ asked: this.asked, sessions: this.client.app.sessions });
  }

  #apply(event: InboxEvent) {
    if (event.type === "ended") {
      this.items = this.items.filter((it) => it.session !== event.session || it.position !== event.position);
    } else {
      const added = event.type === "asked" ? [event.item] : event.items;
      this.items = event.type === "asked" ? [...this.items, ...added] : added;
      this.asked.push(...added);
    }
    this.changed();
  }
}
