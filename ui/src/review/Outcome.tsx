/** One action at a time, and how the last one went. */

import { CircleCheck, CircleX, GitMerge, LoaderCircle, X } from "lucide-react";
import { useState } from "react";
import { toHostError } from "../host/errors";
import { IconButton } from "../kit/IconButton";
import { Output } from "../tasks/Output";

export interface Outcome {
  text: string;
  tone?: "failure" | "conflict";
  output?: string;
  next?: { label: string; run(): Promise<Outcome> };
}

export type Work = ReturnType<typeof useWork>;

export function useWork() {
  const [{ doing, outcome }, setState] = useState<{ doing?: string; outcome?: Outcome }>({});
  async function run(doing: string, action: () => Promise<Outcome>) {
    setState({ doing });
    try {
      setState({ outcome: await action() });
    } catch (thrown) {
      const [text = "", ...output] = toHostError(thrown).message.split("\n");
      setState({ outcome: { tone: "failure", text, output: output.join("\n") } });
    }
  }
  return { doing, outcome, run, dismiss: () => setState({}) };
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
  const Icon = tone === "failure" ? CircleX : tone === "conflict" ? GitMerge : CircleCheck;
  return (
    <div className={`callout reported ${tone === "failure" ? tone : ""}`} role={tone ? "alert" : "status"}>
      <Icon />
      <p>{text}</p>
      {next && !output && <Next next={next} run={run} />}
      <IconButton className="copy" icon={X} label="Dismiss" onClick={dismiss} />
      {output && <Output text={output} />}
      {next && output && <Next next={next} run={run} />}
    </div>
  );
}

function Next({ next, run }: { next: NonNullable<Outcome["next"]>; run: Work["run"] }) {
  return (
    <button type="button" className="button small push-right" onClick={() => run("Working", next.run)}>
      {next.label}
    </button>
  );
}
