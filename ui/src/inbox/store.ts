/** The requests that wait for a person in any session, and which of them this window has in view. */

import { createStore } from "zustand";
import type { HostError, InboxEvent, InboxItem } from "../generated/host";
import type { Connection } from "../host/connection";
import type { Kept } from "../pending/kept";

export type RequestId = Pick<InboxItem, "session" | "position">;

export const keyOf = ({ session, position }: RequestId) => `${session}.${position}`;

/** Where an answer in the making is kept. */
export const typedKey = (id: RequestId) => `request.${keyOf(id)}`;

interface Inbox {
  /** Oldest first. Absent until the host has said. */
  items?: InboxItem[];
  error?: HostError;
  /** The sessions whose requests are on screen. `null` stands for all of them. */
  inView: (string | null)[];
  /** The key of the request that the person asked to go to. Its card takes the focus and clears this. */
  wanted?: string;
}

function applyInboxEvent(items: InboxItem[], event: InboxEvent) {
  if (event.type === "snapshot") return event.items;
  const key = keyOf(event.type === "asked" ? event.item : event);
  const others = items.filter((item) => keyOf(item) !== key);
  return event.type === "asked" ? [...others, event.item] : others;
}

export function createInbox(host: Connection, kept: Kept) {
  const store = createStore<Inbox>(() => ({ inView: [] }));
  host.watch<InboxEvent>({
    open: (stream) => host.call("watch_inbox", { stream }),
    event: (event) =>
      store.setState(({ items = [] }) => ({ items: applyInboxEvent(items, event), error: undefined })),
    failed: (error) => store.setState({ error }),
  });
  store.subscribe(({ items = [] }, before) => {
    if (items === before.items) return;
    const open = new Set(items.map(keyOf));
    for (const item of before.items ?? []) if (!open.has(keyOf(item))) kept.set(typedKey(item), "", "");
  });
  return store;
}

export const isInView = ({ inView }: Inbox, session: string) =>
  inView.includes(null) || inView.includes(session);

/** The request whose card stands for this one: outside the inbox, a session shows only its oldest. */
export const shownFor = ({ items, inView }: Inbox, request: RequestId): RequestId =>
  inView.includes(null) ? request : (items?.find(({ session }) => session === request.session) ?? request);
