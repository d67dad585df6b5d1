/** The action under way, or how the last one went. */

import { CircleAlert, CircleCheck, CircleX, LoaderCircle, X } from "lucide-react";
import { toHostError } from "../host/errors";
import { IconButton } from "../kit/IconButton";
import type { Work } from "../pending/hooks";
import type { Outcome } from "../pending/work";
import { Output } from "../tasks/Output";

const WARNINGS_IN_TEXT = 3;

/** Runs the action. If the host warns instead, the outcome says why, and `label` goes ahead anyway. */
export function unlessWarned(label: string, action: (accepted?: string) => Promise<Outcome>) {
  async function attempt(accepted?: string): Promise<Outcome> {
    try {
      return await action(accepted);
    } catch (thrown) {
      const { code, message } = toHostError(thrown);
      if (code !== "unconfirmed") throw thrown;
      const warnings = message.split("\n");
      return {
        tone: "conflict",
        text: warnings.slice(0, WARNINGS_IN_TEXT).join("\n"),
        output: warnings.slice(WARNINGS_IN_TEXT).join("\n"),
        next: { label, run: () => attempt(message) },
      };
    }
  }
  return attempt();
}

export function OutcomeNote({ work: { doing, outcome, run, dismiss } }: { work: Work }) {
  if (doing)
    return (
      <p className="callout" role="status">
        <LoaderCircle className="spin" />
        {doing}…
      </p>
    );
  if (!outcome) return null;
  const { text, tone, output, next } = outcome;
  const Icon = tone === "failure" ? CircleX : tone === "conflict" ? CircleAlert : CircleCheck;
  const button = next && (
    <button type="button" className="button small push-right" onClick={() => run("Working", next.run)}>
      {next.label}
    </button>
  );
  return (
    <div className={`callout reported ${tone === "failure" ? tone : ""}`} role={tone ? "alert" : "status"}>
      <Icon />
      <p>{text}</p>
      {!tone && button}
      <IconButton className="copy" icon={X} label="Dismiss" onClick={dismiss} />
      {output && <Output text={output} />}
      {tone && button && <div className="review-next">{button}</div>}
    </div>
  );
}
