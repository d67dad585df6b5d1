/** A request that waits, wherever it is shown. It never takes the focus unasked, and ignores input at first. */

import "./requests.css";
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { useAgentName } from "../../agents/useAgent";
import { useHint } from "../../app/commands";
import { useLink, useReins } from "../../app/context";
import { useNarrow } from "../../app/media";
import type { Answer, Request, Session } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { keyOf, type RequestId } from "../../inbox/store";
import { lazyView } from "../../kit/lazy";
import { Limited } from "../../kit/Limited";
import { shortPath, withTilde } from "../../kit/paths";
import { steady, useSettled } from "../../kit/steady";
import { useJobs } from "../../pending/hooks";
import { Waiting } from "../../pending/Waiting";
import { ActionView } from "../items/ActionDetail";
import { Decision } from "./Decision";
import { describeRequest } from "./describe";
import { Facts } from "./Facts";
import { Questions } from "./Questions";
import { useAnswerKeys } from "./useAnswerKeys";

const Markdown = lazyView(async () => (await import("../../markdown/Markdown")).Markdown);

export const useAnswers = (id: RequestId) => useJobs(`answer ${keyOf(id)}`, "Your answer");

export interface RequestProps {
  session: Pick<Session, "id" | "folder" | "agent">;
  position: number;
  request: Request;
  /** Set where a subagent asks: its task, or empty if that is not known. */
  subagent?: string;
  /** For the end of the heading. */
  children?: ReactNode;
  /** Called as the answer leaves. The card is about to go, and would take the focus with it. */
  onAnswer(by: "keyboard" | "pointer"): void;
}

export function RequestCard({ session, position, request, subagent, children, onAnswer }: RequestProps) {
  const { inbox, report } = useReins();
  const home = useLink((link) => link.info?.home);
  const agent = useAgentName(session.agent);
  const answers = useCan("answer_request");
  // The grammars would be a fifth of all that a phone has to load before it can answer.
  const plain = useNarrow();
  const card = useRef<HTMLElement>(null);
  const id = { session: session.id, position };
  const key = keyOf(id);
  const settled = useSettled();
  const keys = useAnswerKeys();
  const jobs = useAnswers(id);
  const [answered, setAnswered] = useState(false);
  const answering = answered || jobs.waiting.length > 0;

  const wanted = useStore(inbox, (state) => state.wanted === key);
  useEffect(() => {
    if (!wanted) return;
    // A session that has just opened focuses its own input in this same round of effects.
    queueMicrotask(() => card.current?.focus());
    inbox.setState({ wanted: undefined });
  }, [inbox, wanted]);

  // A card that vanished under the person's hands would otherwise look as if they had answered it.
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      const ended = !inbox.getState().items?.some((item) => keyOf(item) === key);
      if (ended && element?.matches(":has(fieldset :focus):not([data-answered])"))
        report("That request was answered elsewhere, or has ended.");
    };
  }, [inbox, key, report]);

  async function answer(answer: Answer) {
    onAnswer(card.current?.matches(":focus-visible, :has(:focus-visible)") ? "keyboard" : "pointer");
    const outcome = await jobs.send({ type: "answer", params: { ...id, answer } });
    if (outcome?.tone !== "failure") setAnswered(true);
  }

  const short = (path: string) => shortPath(path, session.folder, home);
  const { icon: Icon, question } = describeRequest(request, short);
  const approval = request.type === "approval" ? request : undefined;
  const command = approval?.action.type === "command" ? approval.action : undefined;
  const facts = {
    Purpose: command?.description,
    Where: approval && withTilde(command?.cwd ?? session.folder, home),
    Who: subagent === undefined ? approval && agent : `A subagent of ${agent}${subagent && `: ${subagent}`}`,
    Why: approval && (approval.reason ?? "This session's mode does not allow it unasked."),
  };

  return (
    <section
      ref={card}
      className="request"
      aria-label={question}
      tabIndex={-1}
      data-request={key}
      data-answered={answering || undefined}
      {...keys}
    >
      <header>
        <Icon />
        <h2>{question}</h2>
        {children}
      </header>
      {approval && <ActionView action={approval.action} short={short} plain={plain} />}
      {request.type === "plan_review" && <Markdown text={request.plan} />}
      {facts.Who && <Facts facts={facts} />}
      {answers ? (
        <fieldset ref={steady} disabled={!settled || answering}>
          {request.type === "questions" ? (
            <Questions id={id} questions={request.questions} onAnswer={answer} />
          ) : (
            <Decision id={id} request={request} onAnswer={answer} />
          )}
        </fieldset>
      ) : (
        <Limited />
      )}
      <Waiting work={jobs} />
    </section>
  );
}

/** How many more of the session's requests wait behind this one, and the key that leads here. */
export function MoreRequests({ count }: { count: number }) {
  const hint = useHint("request");
  return (
    <>
      {count > 0 && <span className="muted">{count} more waiting</span>}
      {hint && (
        <kbd className="push-right wide-only" title="Go to this request">
          {hint}
        </kbd>
      )}
    </>
  );
}
