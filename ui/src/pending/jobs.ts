/** The kinds of job that wait in the outbox. A job is plain data, since it must outlive the page. */

import type { StoreApi } from "zustand";
import type { Destination } from "../app/view";
import type { Drafts } from "../chat/composer/drafts";
import type { AppEvent, AppState, ModelChoice, TaskSource } from "../generated/host";
import type { Connection } from "../host/connection";
import type { Params } from "../platform/types";
import { prefetchChanges } from "../review/useChanges";
import { MADE_TASK, NO_CHOICES, PROMPT, START_FORM, type StartChoices } from "../start/form";
import type { Kept } from "./kept";
import type { KeyedCall, Performer } from "./outbox";
import type { Outcome } from "./work";

export interface StartJob {
  type: "start";
  /** A task to make first, and to start it in. */
  task?: Params<"create_task">;
  session: Params<"create_session">;
  /** What a chat is given before, or with, its prompt. */
  chat?: { choice?: ModelChoice; images: string[] };
  /** The issue or pull request that the prompt links to, and the message that takes the prompt's place. */
  link?: { source: TaskSource; message: string };
  /** For the form, should it fail. */
  choices: StartChoices;
}

/** Text for an agent that is there, or for a new one. */
interface TellJob {
  type: "tell";
  to: { session: string } | Omit<Params<"create_session">, "prompt">;
  text: string;
  /** The outcome's text. */
  done: string;
  /** The items of a kept list that leave it once the host has the text. */
  clears?: { key: string; ids: (string | number)[] };
}

export type Job =
  | { type: "answer"; params: Params<"answer_request"> }
  | { type: "message"; params: Params<"send_message"> }
  | StartJob
  | TellJob;

interface Page {
  host: Connection;
  kept: Kept;
  drafts: Drafts;
  app: StoreApi<AppState | null>;
  apply(event: AppEvent): void;
  show(destination: Destination): void;
}

export function createPerformer({ host, kept, drafts, app, apply, show }: Page): Performer {
  /** A second attempt must not make another task. */
  const madeTasks = new WeakMap<StartJob, string>();

  async function start(job: StartJob, call: KeyedCall): Promise<Outcome> {
    const { link } = job;
    const prompt = link?.message ?? job.session.prompt;
    const task =
      job.task &&
      (await (link && !job.task.branch
        ? call("create_linked_task", { ...job.task, link: link.source.url })
        : call("create_task", job.task)));
    if (task) madeTasks.set(job, task.id);
    // A reply can arrive before the event that lists what it made.
    if (task && !app.getState()?.tasks.some(({ id }) => id === task.id)) apply({ type: "task", task });
    if (task) kept.set<string>(MADE_TASK, "", task.id);
    // Git can list the changes while the agent starts.
    if (task) prefetchChanges(host, task.folder);
    const session = await call("create_session", {
      ...job.session,
      task: task?.id ?? job.session.task,
      prompt: job.chat ? null : prompt,
    });
    if (link) await call("rename_session", { session: session.id, title: link.source.title });
    if (job.chat) {
      const [{ choice, images }, text] = [job.chat, prompt ?? ""];
      if (choice) await call("set_chat_model", { session: session.id, choice });
      if (text || images.length > 0)
        await call("send_message", { session: session.id, text, images, unattended: false });
    }
    if (!app.getState()?.sessions.some(({ id }) => id === session.id)) apply({ type: "session", session });
    const run = async () => void show({ type: "session", id: session.id });
    return { text: task ? `Started in ${task.name}.` : "Started.", next: { label: "Open", run } };
  }

  function refill(job: StartJob) {
    const { choices, session } = job;
    const where = { ...choices.where, place: madeTasks.get(job) ?? choices.where?.place };
    kept.set(START_FORM, NO_CHOICES, { ...choices, where });
    drafts.attach(null, job.chat?.images ?? []);
    kept.set<string>(PROMPT, "", (typed) => [session.prompt, typed].filter(Boolean).join("\n"));
  }

  async function tell({ to, text, done, clears }: TellJob, call: KeyedCall): Promise<Outcome> {
    if ("session" in to) await call("tell_agent", { ...to, text });
    else await call("create_session", { ...to, prompt: text });
    if (clears)
      kept.set<{ id: string | number }[]>(clears.key, [], (all) =>
        all.filter(({ id }) => !clears.ids.includes(id)),
      );
    return { text: done };
  }

  return {
    async perform(job, call) {
      switch (job.type) {
        case "answer":
          return void (await call("answer_request", job.params));
        case "message":
          await call("send_message", job.params);
          return void drafts.save(job.params.session);
        case "start":
          return start(job, call);
        case "tell":
          return tell(job, call);
      }
    },
    giveBack(job) {
      if (job.type === "message") drafts.giveBack(job.params.session, job.params.text, job.params.images);
      if (job.type === "start") refill(job);
    },
  };
}
