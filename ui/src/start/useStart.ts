/** The start form's fields and its job. Starting moves the fields into the job, so one prompt starts one session. */

import { useEffect, useRef, useState } from "react";
import { useReins } from "../app/context";
import { useAttachments } from "../chat/composer/useAttachments";
import { useKept, useWork } from "../pending/hooks";
import type { StartJob } from "../pending/jobs";
import { EARLIER, NO_CHOICES, PROMPT, START_FORM, type StartChoices } from "./form";

const TOPIC = "start";
const RECALLED = { prompts: 20, length: 4000 };

export function useStart(onStarted?: () => void) {
  const { dismiss } = useReins().work;
  const work = useWork(TOPIC, "New session");
  const [prompt, setPrompt] = useKept<string>(PROMPT, "");
  const [choices, setChoices] = useKept(START_FORM, NO_CHOICES);
  const [earlier, setEarlier] = useKept<string[]>(EARLIER, []);
  const attachments = useAttachments(null);
  /** The form that started it goes on showing it. */
  const [sent, setSent] = useState<StartJob>();
  const shown = work.waiting.length > 0 ? sent : undefined;

  const open = useRef(false);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
      dismiss(TOPIC);
    };
  }, [dismiss]);

  async function send(calls: Pick<StartJob, "task" | "session" | "chat" | "link" | "choices">) {
    const job = { type: "start", ...calls } as const;
    setSent(job);
    const ended = work.send(job);
    const { prompt: text } = job.session;
    if (text) setPrompt("");
    if (text && text.length <= RECALLED.length) setEarlier((all) => [...all, text].slice(-RECALLED.prompts));
    if (job.chat) attachments.setImages(() => []);
    setChoices(NO_CHOICES);
    const outcome = await ended;
    setSent((now) => (now === job ? undefined : now));
    // A terminal waits for its task's set-up, and the person may have moved on since.
    if (!outcome?.next || !open.current) return;
    await outcome.next.run();
    onStarted?.();
  }

  return {
    work,
    busy: shown !== undefined,
    prompt: shown?.session.prompt ?? prompt,
    setPrompt,
    attachments,
    earlier,
    choices: shown?.choices ?? choices,
    choose: (change: StartChoices) => setChoices((now) => ({ ...now, ...change })),
    send,
  };
}
