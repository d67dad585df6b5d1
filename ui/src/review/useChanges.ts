import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { useReins } from "../app/context";
import type { Changes, ChangesEvent, Discard, HostError } from "../generated/host";
import type { Connection } from "../host/connection";

/** A stream outlives its last view for a moment, so that the next view, such as the review's tab, opens at once. */
const LINGER_MS = 2000;

type State = { changes?: Changes; discards?: Discard[]; error?: HostError };

function share(host: Connection, folder: string) {
  const store = createStore<State>(() => ({}));
  let views = 0;
  let unwatch: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close() {
    unwatch?.();
    unwatch = undefined;
    store.setState({}, true);
  }

  function join() {
    clearTimeout(timer);
    // A stream that has failed may have ended.
    if (store.getState().error) close();
    views++;
    unwatch ??= host.watch<ChangesEvent>({
      open: (stream) => host.call("watch_changes", { stream, folder }),
      event: (event) => store.setState(event, true),
      failed: (error) => store.setState({ error }, true),
    });
    return () => {
      if (--views === 0) timer = setTimeout(close, LINGER_MS);
    };
  }
  return { store, join, close };
}

const shared = new WeakMap<Connection, Map<string, ReturnType<typeof share>>>();

function sharedFor(host: Connection, folder: string) {
  const folders = shared.get(host) ?? new Map<string, ReturnType<typeof share>>();
  const found = folders.get(folder) ?? share(host, folder);
  shared.set(host, folders.set(folder, found));
  return found;
}

/** Starts listing them for a view that is about to open. */
export const prefetchChanges = (host: Connection, folder: string) => sharedFor(host, folder).join()();

/** The folder's changes, as the host reports them. A folder that comes back is watched anew. */
export function useChanges(folder: string, { gone }: { gone: boolean }) {
  const { host } = useReins();
  const { store, join, close } = useMemo(() => sharedFor(host, folder), [host, folder]);
  useEffect(() => {
    if (!gone) return join();
    close();
    const leave = join();
    return () => (leave(), close());
  }, [join, close, gone]);
  return useStore(store);
}
