/** The record that a request leaves in the transcript. */

import { Ban, Check, CircleSlash, Reply, type LucideIcon } from "lucide-react";
import type { Request, RequestOutcome } from "../../generated/host";
import { Markdown } from "../../markdown/Markdown";
import { ActionDetail, Fields } from "../items/ActionDetail";
import { describeAction } from "../items/actions";
import { Fold } from "../items/Fold";
import { useShortPath } from "../store";

function describeOutcome(
  request: Request,
  outcome: RequestOutcome,
): { icon: LucideIcon; label: string; words?: string } {
  if (outcome.type === "unattended") return { icon: Ban, label: "Denied, with nobody to ask" };
  if (outcome.type === "cancelled") return { icon: CircleSlash, label: "Request withdrawn" };
  if (outcome.type === "expired") return { icon: CircleSlash, label: "Request expired" };
  if (outcome.type === "in_terminal") return { icon: Reply, label: "Answered in the terminal" };
  const { answer } = outcome;
  switch (answer.type) {
    case "allow_once":
      return { icon: Check, label: "You allowed" };
    case "allow_session":
      return { icon: Check, label: "You allowed for this session" };
    case "allow_always":
      return { icon: Check, label: "You allowed always", words: answer.rules.join(", ") };
    case "deny":
      return {
        icon: Ban,
        label: request.type === "questions" ? "You skipped" : "You denied",
        words: answer.note ? `“${answer.note}”` : undefined,
      };
    case "replies":
      return { icon: Reply, label: "You answered", words: answer.replies.flat().join(", ") };
  }
}

export function ClosedRequest({
  position,
  request,
  outcome,
}: {
  position: number;
  request: Request;
  outcome: RequestOutcome;
}) {
  const short = useShortPath();
  const { icon, label, words } = describeOutcome(request, outcome);
  const replies =
    outcome.type === "answered" && outcome.answer.type === "replies" ? outcome.answer.replies : undefined;
  const subject =
    request.type === "approval"
      ? describeAction(request.action, short).subject
      : request.type === "questions"
        ? request.questions[0]?.text
        : "the plan";
  return (
    <Fold
      position={position}
      icon={icon}
      label={label}
      subject={words ?? subject}
      mono={!words && request.type === "approval"}
    >
      {request.type === "approval" && <ActionDetail action={request.action} />}
      {request.type === "plan_review" && <Markdown text={request.plan} />}
      {request.type === "questions" && (
        <Fields
          fields={request.questions.map(({ text }, index) => ({
            name: text,
            value: replies?.[index]?.join(", ") ?? "No answer",
          }))}
        />
      )}
      {words && !replies && <p className="muted">Your note: {words}</p>}
    </Fold>
  );
}
