/**
 * Each chat has one draft, on the host. An edit is kept on this device until the host has it, with the draft that
 * it began from, so that the host can tell when another tab or device has written meanwhile, and keep both.
 */

import { coalesce, latest } from "../../host/coalesce";
import type { Connection } from "../../host/connection";
import type { Kept } from "../../pending/kept";

interface Edit {
  text: string;
  base: string;
  /** The last text that left for the host, whose reply may have been lost. */
  sent?: string;
}

const SAVE_AFTER_MS = 400;

export const imagesKey = (session: string | null) => `images.${session ?? "start"}`;

/** Where version 0.1 kept the text that the host did not have yet. */
const oldKey = (session: string) => `draft.${session}`;

export class Drafts {
  #host: Connection;
  #kept: Kept;
  #saved = new Map<string, string>();
  /** By session, the text of messages that failed to send and were put back at the start of the draft. */
  #returned = new Map<string, string>();
  #timers = new Map<string, ReturnType<typeof setTimeout>>();
  #savers = new Map<string, (session: string) => Promise<void>>();
  #listeners = new Set<() => void>();

  constructor(host: Connection, kept: Kept) {
    this.#host = host;
    this.#kept = kept;
  }

  subscribe = (listener: () => void) => {
    const unsubscribe = this.#kept.subscribe(listener);
    this.#listeners.add(listener);
    return () => {
      unsubscribe();
      this.#listeners.delete(listener);
    };
  };

  text(session: string) {
    return this.#edit(session)?.text ?? this.#saved.get(session) ?? "";
  }

  /** It is saved after a pause in typing. */
  change(session: string, text: string) {
    this.#setEdit(session, { base: this.#saved.get(session) ?? "", ...this.#edit(session), text });
    clearTimeout(this.#timers.get(session));
    this.#timers.set(
      session,
      setTimeout(() => this.save(session), SAVE_AFTER_MS),
    );
  }

  /** Puts back a message that was not sent: after those that came back before it, and before what was typed since. */
  giveBack(session: string, message: string, images: string[]) {
    const [text, returned = ""] = [this.text(session), this.#returned.get(session)];
    const earlier = text.startsWith(returned) ? returned : "";
    const join = (...parts: string[]) => parts.filter(Boolean).join("\n");
    this.#returned.set(session, join(earlier, message));
    this.change(session, join(earlier, message, text.slice(earlier.length).replace(/^\n/, "")));
    this.attach(session, images);
  }

  /** Puts images that the host has ahead of those for the next message. */
  attach(session: string | null, images: string[]) {
    this.#kept.set<string>(imagesKey(session), "", (added) =>
      [...new Set([...images, ...added.split(" ")])].join(" ").trim(),
    );
  }

  /** Takes the host's copy. */
  heard(session: string, draft: string) {
    this.#saved.set(session, draft);
    const edit = this.#edit(session);
    if (edit?.sent === draft) this.#setEdit(session, { text: edit.text, base: draft });
    for (const listener of this.#listeners) listener();
  }

  save(session: string) {
    clearTimeout(this.#timers.get(session));
    const saver = this.#savers.get(session) ?? coalesce<string>((session) => this.#send(session), latest);
    this.#savers.set(session, saver);
    void saver(session);
  }

  async #send(session: string) {
    const edit = this.#edit(session);
    if (!edit || this.#host.link.getState().status !== "online") return;
    const { text, base } = edit;
    this.#setEdit(session, { text, base, sent: text });
    const draft = (await this.#host.call("save_draft", { session, text, base })) ?? text;
    this.heard(session, draft);
    const typed = this.#edit(session)?.text ?? text;
    if (typed === text) return this.#setEdit(session, undefined);
    // The host puts what was written elsewhere first.
    const elsewhere = text === "" && draft !== "" ? `${draft}\n` : draft.slice(0, draft.length - text.length);
    this.#setEdit(session, { text: elsewhere + typed, base: draft });
  }

  #edit(session: string): Edit | undefined {
    const text = this.#kept.get<string>(oldKey(session), "");
    const edit = this.#kept.get<Edit | undefined>(`draft.edit.${session}`, undefined);
    return edit ?? (text ? { text, base: "" } : undefined);
  }

  #setEdit(session: string, edit: Edit | undefined) {
    this.#kept.set(`draft.edit.${session}`, undefined, edit);
    this.#kept.set<string>(oldKey(session), "", "");
  }
}
