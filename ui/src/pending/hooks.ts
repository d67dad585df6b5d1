/**
 * Nothing typed or pending lives only in a component.
 *
 * **What is typed.** `useKept` is `useState` with a key. Its value survives navigation, rotation and a reload, and
 * is the same in every tab. Setting it back to the second argument forgets it.
 *
 *     const [message, setMessage] = useKept(`commit ${folder}`, "");
 *
 * **A list** stays whole if each change is a function of the list as it is now, and ids are random. Each device
 * has a list of its own, so none can erase another's.
 *
 *     const [comments, setComments] = useKept<Comment[]>(`comments ${folder}`, []);
 *     setComments((all) => [...all, { id: randomKey(), text: "" }]);
 *
 * `useKeptInMemory` is the same, but only in this page's memory: for what may hold a secret.
 *
 * **An action.** `useWork` runs one at a time for a key, and has `doing` and `outcome` for whichever view asks.
 * If none is on screen when it ends, the outcome is shown over the page, after the second argument.
 *
 *     const work = useWork(`review ${folder}`, task.name);
 *     work.run("Merging", async () => ({ text: "Merged.", next: { label: "Remove task", run: remove } }));
 *
 * **What must wait for the link** is a job (`jobs.ts`). It is in `work.waiting`, in every tab and after a reload,
 * until it has gone through once or failed. `<Waiting work={work} />` says so, and offers to take it back.
 *
 *     work.send({ type: "tell", to: { session }, text, done: "Sent.", clears: { key, ids } });
 */

import { useCallback, useEffect, useState, useSyncExternalStore } from "react";
import { useStore } from "zustand";
import { useReins } from "../app/context";
import type { Job } from "./jobs";
import type { Change, Kept } from "./kept";
import { NO_ENTRIES, OUTBOX } from "./outbox";
import type { Outcome } from "./work";

function useValue<Value>(store: Kept, key: string, initial: Value) {
  const [empty] = useState(initial);
  const value = useSyncExternalStore(store.subscribe, () => store.get(key, empty));
  const set = useCallback((change: Change<Value>) => store.set(key, empty, change), [store, key, empty]);
  return [value, set] as const;
}

/** As with `useState`, only the first render's `empty` counts. */
export const useKept = <Value>(key: string, empty: Value) => useValue(useReins().kept, key, empty);
export const useKeptInMemory = <Value>(key: string, empty: Value) => useValue(useReins().held, key, empty);

/** A topic's jobs, for a view that leaves their outcomes to be shown over the page. */
export function useJobs(key: string, about: string) {
  const { outbox } = useReins();
  const [entries] = useKept(OUTBOX, NO_ENTRIES);
  return {
    waiting: entries.filter(({ topic }) => topic.key === key),
    send: (job: Job) => outbox.send({ key, about }, job),
  };
}

export type Work = ReturnType<typeof useWork>;

/** The calling view must show `outcome`. */
export function useWork(key: string, about: string) {
  const { work } = useReins();
  const progress = useStore(work.store, ({ topics }) => topics[key]);
  const jobs = useJobs(key, about);
  useEffect(() => work.view(key), [work, key]);
  return {
    ...jobs,
    doing: progress?.doing ?? (jobs.waiting.length > 0 ? "Sending" : undefined),
    outcome: progress?.outcome,
    run: (doing: string, action: () => Promise<Outcome | undefined>) =>
      work.run({ key, about }, doing, action),
    dismiss: () => work.dismiss(key),
  };
}
