/** Drafts on their way to the host. One that the host could not take is kept on this device until it can. */

import { coalesce, latest } from "../../host/coalesce";
import type { Connection } from "../../host/connection";
import type { Preferences } from "../../platform/types";

export class Drafts {
  #host: Connection;
  #preferences: Preferences;
  #unsaved = new Map<string, string>();
  #savers = new Map<string, (text: string) => Promise<void>>();

  constructor(host: Connection, preferences: Preferences) {
    this.#host = host;
    this.#preferences = preferences;
  }

  /** Text that is newer than the host's copy, if there is any. */
  unsaved(session: string): string | undefined {
    return this.#unsaved.get(session) ?? (this.#preferences.get(`draft.${session}`) || undefined);
  }

  save(session: string, text: string): Promise<void> {
    this.#unsaved.set(session, text);
    const saver = this.#savers.get(session) ?? coalesce<string>((text) => this.#send(session, text), latest);
    this.#savers.set(session, saver);
    return saver(text);
  }

  async #send(session: string, text: string) {
    const key = `draft.${session}`;
    try {
      await this.#host.call("save_draft", { session, text });
      if (this.#unsaved.get(session) === text) this.#unsaved.delete(session);
      if (this.#preferences.get(key)) this.#preferences.set(key, "");
    } catch {
      this.#preferences.set(key, text);
    }
  }
}
