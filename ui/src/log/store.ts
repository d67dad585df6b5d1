/** The entries that match one filter, newest first, kept current. Only the host decides what matches. */

import { createStore } from "zustand";
import type { HostError, LogEntry, LogEvent, LogFilter } from "../generated/host";
import type { Connection } from "../host/connection";
import { toHostError } from "../host/errors";

const PAGE = 100;
/** However busy the agents are, the newest page is read no more often than this. */
const REREAD_MS = 250;

export interface Entries {
  entries: LogEntry[];
  /** Whether older ones may follow. */
  more: boolean;
}

/** Lays the newest page over what is known. Where the two do not meet, the older part is dropped. */
function withNewest(known: Entries | undefined, page: LogEntry[]): Entries {
  const last = page.length < PAGE ? undefined : page.at(-1);
  if (!last || !known?.entries.some(({ id }) => id === last.id)) return { entries: page, more: !!last };
  return { entries: [...page, ...known.entries.filter(({ id }) => id < last.id)], more: known.more };
}

export function createLog(host: Connection) {
  const store = createStore<{ known?: Entries; error?: HostError }>(() => ({}));
  /**
   * A new object replaces this whenever the loaded entries are outdated, so that a late reply can be told by
   * identity.
   */
  let question: { filter: LogFilter; answered?: boolean } = { filter: {} };
  let reading = false;
  let stale = false;
  /** The person's new filter does not wait out the pause between reads. */
  let endPause = () => {};
  const fail = (thrown: unknown) => {
    const error = toHostError(thrown);
    if (error.code !== "disconnected") store.setState({ error });
  };

  async function readNewest() {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale) {
      stale = false;
      const asked = question;
      await host.call("read_log", { filter: { ...asked.filter, limit: PAGE } }).then((page) => {
        if (asked !== question) return;
        const known = withNewest(asked.answered ? store.getState().known : undefined, page);
        asked.answered = true;
        store.setState({ known, error: undefined });
      }, fail);
      if (asked === question)
        await new Promise<void>((resolve) => setTimeout((endPause = resolve), REREAD_MS));
    }
    reading = false;
  }

  async function readOlder() {
    const asked = question;
    const before = store.getState().known?.entries.at(-1)?.id;
    if (!asked.answered) return;
    await host.call("read_log", { filter: { ...asked.filter, before, limit: PAGE } }).then((page) => {
      const { entries = [] } = store.getState().known ?? {};
      if (asked === question && entries.at(-1)?.id === before)
        store.setState({ known: { entries: [...entries, ...page], more: page.length === PAGE } });
    }, fail);
  }

  function apply(event: LogEvent) {
    const { known } = store.getState();
    if (event.type === "snapshot") question = { filter: question.filter };
    else if (known) {
      // A request can end long after it has left the newest page.
      const at = known.entries.findIndex(({ id }) => id === event.entry.id);
      if (at >= 0) store.setState({ known: { ...known, entries: known.entries.with(at, event.entry) } });
    }
    void readNewest();
  }

  /** Follows the log through this filter until the returned function is called. */
  function watch(filter: LogFilter) {
    question = { filter };
    endPause();
    return host.watch({ open: (stream) => host.call("watch_log", { stream }), event: apply, failed: fail });
  }

  return { store, watch, readOlder };
}
