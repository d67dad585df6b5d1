/** Actions under way and how they went, by topic. An outcome that no view shows is shown over the page. */

import { createStore } from "zustand";
import type { ErrorCode } from "../generated/host";
import { toHostError } from "../host/errors";
import type { Kept } from "./kept";

export interface Outcome {
  text: string;
  tone?: "failure" | "conflict";
  code?: ErrorCode;
  output?: string;
  next?: { label: string; run(): Promise<Outcome | undefined> };
}

export interface Topic {
  key: string;
  /** Shown before the outcome in a toast, such as a task's name. */
  about: string;
}

export interface Progress extends Topic {
  doing?: string;
  outcome?: Outcome;
  /** Its own view has shown the outcome. */
  seen?: boolean;
}

interface State {
  topics: Record<string, Progress | undefined>;
  /** The key of each view's topic. */
  inView: string[];
}

const UNSEEN = "work.unseen";
const NONE: Progress[] = [];

export function failure(thrown: unknown): Outcome {
  const { code, message } = toHostError(thrown);
  const [text = "", ...output] = message.split("\n");
  return { tone: "failure", code, text, output: output.join("\n") };
}

export function createWork(kept: Kept) {
  const left = kept.get(UNSEEN, NONE);
  kept.set(UNSEEN, NONE, NONE);
  const store = createStore<State>(() => ({
    topics: Object.fromEntries(left.map((progress) => [progress.key, progress])),
    inView: [],
  }));
  const put = (key: string, progress: Progress | undefined) =>
    store.setState(({ topics }) => ({ topics: { ...topics, [key]: progress } }));

  function finish({ key, about }: Topic, outcome: Outcome | undefined) {
    put(key, outcome && { key, about, outcome, seen: store.getState().inView.includes(key) });
  }

  /** Does nothing while another action of the topic is under way. */
  async function run(topic: Topic, doing: string, action: () => Promise<Outcome | undefined>) {
    if (store.getState().topics[topic.key]?.doing) return;
    put(topic.key, { key: topic.key, about: topic.about, doing });
    finish(topic, await action().catch(failure));
  }

  /** Says that a view shows the topic, until the returned function is called. */
  function view(key: string) {
    store.setState(({ inView }) => ({ inView: [...inView, key] }));
    const progress = store.getState().topics[key];
    if (progress?.outcome) put(key, { ...progress, seen: true });
    return () => store.setState(({ inView }) => ({ inView: inView.toSpliced(inView.indexOf(key), 1) }));
  }

  /** As the page closes, stores unseen failures and unfinished actions for the next page to show. */
  function leave() {
    const untold = Object.values(store.getState().topics).flatMap((progress): Progress[] => {
      if (!progress || progress.seen || (progress.outcome && !progress.outcome.tone)) return [];
      const { key, about, doing, outcome } = progress;
      const cut = failure(`${doing} was under way when the page closed. Check whether it went through.`);
      return [{ key, about, outcome: outcome ?? cut }];
    });
    kept.set(UNSEEN, NONE, (others) => [...others, ...untold]);
  }

  return { store, run, finish, view, leave, dismiss: (key: string) => put(key, undefined) };
}

export type WorkStore = ReturnType<typeof createWork>;
