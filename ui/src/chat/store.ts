/** One open chat: its transcript, and which of its rows are unfolded, which must outlive rows that scroll away. */

import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { useLink } from "../app/context";
import type { Before, ChatEvent, HostError, Session, Turn } from "../generated/host";
import type { Connection } from "../host/connection";
import { shortPath } from "../kit/paths";
import type { Drafts } from "./composer/drafts";
import {
  applyChatEvent,
  firstPosition,
  NO_TRANSCRIPT,
  withEarlier,
  withFolded,
  withItem,
  withShown,
  type Run,
  type Transcript,
} from "./transcript";

interface ChatView {
  transcript: Transcript;
  /** Set by the first snapshot. */
  opened?: true;
  unfolded: Record<number, boolean>;
  /** Whether the view keeps to the end of the transcript as it grows. */
  following: boolean;
  error?: HostError;
  /** By the position after each one's last item. */
  turnsByEnd: Map<number | null, Turn>;
  /** Here, and not in the row that opened it, which may scroll away. */
  dialog?:
    { type: "rewind"; before: Before } | { type: "fork"; before?: Before } | { type: "undo"; number: number };
}

/** However fast an agent streams, the transcript is drawn no more often than this. */
const REDRAW_MS = 30;

export function createChat(host: Connection, drafts: Drafts, { id: session, folder, agent }: Session) {
  const store = createStore<ChatView>(() => ({
    transcript: NO_TRANSCRIPT,
    unfolded: {},
    following: true,
    turnsByEnd: new Map(),
  }));
  const update = (change: (transcript: Transcript) => Transcript) =>
    store.setState(({ transcript }) => ({ transcript: change(transcript) }));

  let held: ChatEvent[] = [];
  let pause: ReturnType<typeof setTimeout> | undefined;
  function flush() {
    const events = held;
    held = [];
    pause = events.length > 0 ? setTimeout(flush, REDRAW_MS) : undefined;
    if (events.length > 0) update((transcript) => events.reduce(applyChatEvent, transcript));
  }

  /** Of the last event taken, from which the stream resumes after a lost link. */
  let since: number | undefined;
  function watch() {
    return host.watch<ChatEvent>({
      open: (stream) => host.call("watch_chat", { stream, session, since }),
      event(event) {
        if (event.type === "snapshot") since = event.revision;
        else if (since !== undefined && (event.type === "item" || event.type === "append")) since++;
        held.push(event);
        if (pause === undefined) flush();
        if (event.type === "draft") drafts.heard(session, event.text);
        if (event.type !== "snapshot") return;
        drafts.heard(session, event.draft);
        drafts.save(session);
        store.setState({ opened: true, error: undefined });
      },
      failed: (error) => store.setState({ error }),
    });
  }

  async function loadEarlier() {
    const page = await host.call("earlier_items", {
      session,
      before: firstPosition(store.getState().transcript),
    });
    update((transcript) => withEarlier(transcript, page));
  }

  async function loadWhole(position: number) {
    const item = await host.call("whole_item", { session, position });
    update((transcript) => withItem(transcript, item));
  }

  /** Unfolding stops the following, or the row would scroll away as it opens. */
  function unfold(position: number) {
    store.setState(({ unfolded }) => ({ unfolded: { ...unfolded, [position]: true }, following: false }));
    update((transcript) => withShown(transcript, position));
  }

  function toggleRun(run: Run) {
    if (!run.open) store.setState({ following: false });
    update((transcript) =>
      run.open ? withFolded(transcript, run) : withShown(transcript, run.positions[0] ?? 0),
    );
  }

  function fold(position: number) {
    store.setState(({ unfolded }) => ({ unfolded: { ...unfolded, [position]: false } }));
  }

  return { session, folder, agent, store, watch, loadEarlier, loadWhole, fold, unfold, toggleRun };
}

export const ChatContext = createContext<ReturnType<typeof createChat> | null>(null);

export function useChat() {
  const chat = use(ChatContext);
  if (!chat) throw new Error("This view is outside ChatContext.");
  return chat;
}

export const useChatView = <Value>(select: (view: ChatView) => Value) => useStore(useChat().store, select);

export function useShortPath() {
  const { folder } = useChat();
  const home = useLink((link) => link.info?.home);
  return (path: string) => shortPath(path, folder, home);
}
