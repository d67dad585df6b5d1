/**
 * What the person has told the host, until the host has answered. A job is stored before it is sent, so any tab
 * or a reloaded page can finish it. Its calls have keys, so the host runs each once whoever sends it.
 */

import { randomKey, REPEAT_WITHIN_MS, type Connection, type Delivery } from "../host/connection";
import type { CommandName, Params, Result } from "../platform/types";
import type { Job } from "./jobs";
import type { Kept } from "./kept";
import { failure, type Outcome, type Topic, type WorkStore } from "./work";

export interface QueuedJob {
  id: string;
  topic: Topic;
  job: Job;
  /** The delivery state of each call that the job has made so far. */
  calls: Delivery[];
}

export type KeyedCall = <Name extends CommandName>(
  command: Name,
  params: Params<Name>,
) => Promise<Result<Name>>;

export interface Performer {
  /** May run again from the start, and in two tabs at once. */
  perform(job: Job, call: KeyedCall): Promise<Outcome | undefined>;
  /** Returns to the person what they had typed. */
  giveBack(job: Job): void;
}

export const OUTBOX = "outbox.jobs";
export const NO_ENTRIES: QueuedJob[] = [];

/** Another tab's job is left to it for so long, in case that tab is still open. */
const ADOPT_AFTER_MS = 2000;

const fresh = (): Delivery => ({ deadline: Date.now() + REPEAT_WITHIN_MS });

export function createOutbox(host: Connection, kept: Kept, work: WorkStore, performer: Performer) {
  const all = () => kept.get(OUTBOX, NO_ENTRIES);
  const find = (id: string) => all().find((entry) => entry.id === id);
  const remove = (id: string) => kept.set(OUTBOX, NO_ENTRIES, (now) => now.filter((it) => it.id !== id));
  const setCalls = (id: string, change: (calls: Delivery[]) => Delivery[]) =>
    kept.set(OUTBOX, NO_ENTRIES, (now) =>
      now.map((it) => (it.id === id ? { ...it, calls: change(it.calls) } : it)),
    );

  const started = new Set<string>();
  /** Those that another tab began while this one was open. */
  const foreign = new Set<string>();
  /** Each chat's last message. They go in order, though calls may overtake each other. */
  const lastOf = new Map<string, Promise<unknown>>();

  async function deliver({ id, topic, job }: QueuedJob) {
    let count = 0;
    const call: KeyedCall = (command, params) => {
      const step = count++;
      setCalls(id, (calls) => (calls[step] ? calls : [...calls, fresh()]));
      return host.insist(command, params, {
        key: `${id}.${step}`,
        read: () => find(id)?.calls[step] ?? { deadline: 0 },
        write: (delivery) => setCalls(id, (calls) => calls.with(step, delivery)),
      });
    };
    try {
      const outcome = await performer.perform(job, call);
      remove(id);
      work.finish(topic, outcome);
      return outcome;
    } catch (thrown) {
      // The tab that began it is where the person will look for a failure.
      if (foreign.has(id)) await new Promise((resolve) => setTimeout(resolve, ADOPT_AFTER_MS));
      // It was taken back, or another tab has dealt with it.
      if (!find(id)) return failure(thrown);
      remove(id);
      performer.giveBack(job);
      work.finish(topic, failure(thrown));
      return failure(thrown);
    }
  }

  function start(entry: QueuedJob) {
    started.add(entry.id);
    const done = (lastOf.get(entry.topic.key) ?? Promise.resolve()).then(() => deliver(entry));
    if (entry.job.type === "message") lastOf.set(entry.topic.key, done);
    return done;
  }

  const strays = () => all().filter(({ id }) => !started.has(id));
  const adopt = (entries: QueuedJob[]) =>
    entries.forEach((entry) => started.has(entry.id) || void start(entry));
  adopt(strays());
  kept.subscribe(() => {
    const entries = strays().filter(({ id }) => !foreign.has(id));
    for (const { id } of entries) foreign.add(id);
    if (entries.length > 0) setTimeout(() => adopt(entries.filter(({ id }) => find(id))), ADOPT_AFTER_MS);
  });

  /** Resolves to the job's outcome, which also goes to the topic. */
  function send({ key, about }: Topic, job: Job) {
    adopt(strays().filter(({ topic }) => topic.key === key));
    const entry = { id: randomKey(), topic: { key, about }, job, calls: [fresh()] };
    const done = start(entry);
    kept.set(OUTBOX, NO_ENTRIES, (now) => [...now, entry]);
    work.dismiss(key);
    return done;
  }

  /** Cancels a job. If it has been sent, it is not sent again, and the host says whether it had arrived. */
  function takeBack(id: string) {
    const entry = find(id);
    if (!entry) return;
    if (entry.calls.some(({ run }) => run !== undefined))
      return setCalls(id, (calls) => calls.map((call) => ({ ...call, deadline: 0 })));
    remove(id);
    performer.giveBack(entry.job);
  }

  return { send, takeBack };
}
