/** The oldest request that waits. It never takes the focus, and ignores input for a moment after it appears. */

import "./requests.css";
import { CircleHelp, Map as MapIcon } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useAgentName } from "../../agents/useAgent";
import { useLink, useReins } from "../../app/context";
import { hint, useShortcut } from "../../app/shortcuts";
import type { Answer, Item, Request } from "../../generated/host";
import { withTilde } from "../../kit/paths";
import { Visible } from "../../kit/Visible";
import { Markdown } from "../../markdown/Markdown";
import { MESSAGE_FIELD } from "../composer/Composer";
import { ActionDetail } from "../items/ActionDetail";
import { describeAction } from "../items/actions";
import { useChat, useChatView, useShortPath } from "../store";
import { itemAt } from "../transcript";
import { Decision } from "./Decision";
import { Questions } from "./Questions";

/** Long enough that a click or key meant for what was there before cannot answer. */
const GUARD_MS = 600;

export function OpenRequest() {
  const item = useChatView(({ transcript }) => itemAt(transcript, transcript.waiting[0] ?? -1));
  return (
    item?.body.type === "request" && <Card key={item.position} item={item} request={item.body.request} />
  );
}

function Card({ item, request }: { item: Item; request: Request }) {
  const { run } = useReins();
  const { session, store } = useChat();
  const short = useShortPath();
  const others = useChatView((view) => view.transcript.waiting.length - 1);
  const asker = useAsker(item);
  const card = useRef<HTMLElement>(null);
  const [guarded, setGuarded] = useState(true);
  const [answering, setAnswering] = useState(false);

  useEffect(() => {
    const timer = setTimeout(() => setGuarded(false), GUARD_MS);
    return () => clearTimeout(timer);
  }, []);
  useShortcut("request", () => card.current?.focus());

  async function answer(answer: Answer) {
    setAnswering(true);
    store.setState({ following: true });
    // The card is about to go, and would take the focus with it.
    if (card.current?.matches(":has(:focus-visible)")) document.getElementById(MESSAGE_FIELD)?.focus();
    if (!(await run("answer_request", { session, position: item.position, answer }))) setAnswering(false);
  }

  const { icon: Icon, question } =
    request.type === "approval"
      ? describeAction(request.action, short)
      : request.type === "questions"
        ? {
            icon: CircleHelp,
            question: request.questions.length > 1 ? "Some questions for you" : "A question for you",
          }
        : { icon: MapIcon, question: "Go ahead with this plan?" };

  return (
    <section ref={card} className="request" aria-label={question} tabIndex={-1}>
      <header>
        <Icon />
        <h2>{question}</h2>
        {others > 0 && <span className="muted">{others} more waiting</span>}
        <kbd className="push-right wide-only" title="Go to this request">
          {hint("request")}
        </kbd>
      </header>
      {request.type === "approval" && <ActionDetail action={request.action} />}
      {request.type === "plan_review" && <Markdown text={request.plan} />}
      {(request.type === "approval" || item.parent !== null) && <Facts request={request} asker={asker} />}
      <fieldset disabled={guarded || answering}>
        {request.type === "questions" ? (
          <Questions questions={request.questions} onAnswer={answer} />
        ) : (
          <Decision request={request} onAnswer={answer} />
        )}
      </fieldset>
    </section>
  );
}

function useAsker({ parent }: Item) {
  const agent = useAgentName(useChat().agent);
  const call = useChatView(({ transcript }) =>
    parent === null ? undefined : itemAt(transcript, parent)?.body,
  );
  if (parent === null) return agent;
  const task = call?.type === "tool" && call.action.type === "subagent" ? `: ${call.action.description}` : "";
  return `A subagent of ${agent}${task}`;
}

function Facts({ request, asker }: { request: Request; asker: string }) {
  const { folder } = useChat();
  const home = useLink((link) => link.info?.home);
  const approval = request.type === "approval" ? request : undefined;
  const command = approval?.action.type === "command" ? approval.action : undefined;
  const facts = {
    Purpose: command?.description,
    Where: approval && withTilde(command?.cwd ?? folder, home),
    Who: asker,
    Why: approval && (approval.reason ?? "This session's mode does not allow it unasked."),
  };
  return (
    <dl className="request-facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <Visible text={value} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
