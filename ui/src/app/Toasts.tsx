/** Toasts for the last error that no view showed, and for the outcomes of actions whose views have closed. */

import { CircleAlert, CircleCheck, X } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { EachHost } from "../hosts/context";
import { IconButton } from "../kit/IconButton";
import { steady } from "../kit/steady";
import type { Outcome } from "../pending/work";
import { useReins, useView } from "./context";

export function Toasts({ children }: { children?: ReactNode }) {
  const { view } = useReins();
  const problem = useView((view) => view.problem);
  return (
    <div className="toasts">
      {children}
      {problem && (
        <Toast
          outcome={{ tone: "failure", text: problem }}
          onDismiss={() => view.setState({ problem: undefined })}
        />
      )}
      <EachHost>
        <Unseen />
      </EachHost>
    </div>
  );
}

function Unseen() {
  const { work } = useReins();
  const topics = useStore(work.store, (state) => state.topics);
  return Object.values(topics).map((progress) => {
    if (!progress?.outcome || progress.seen) return null;
    const { key, about, outcome } = progress;
    const { next } = outcome;
    return (
      <Toast
        key={key}
        about={about}
        outcome={outcome}
        onNext={next && (() => work.run(progress, "Working", next.run))}
        onDismiss={() => work.dismiss(key)}
      />
    );
  });
}

interface Props {
  about?: string;
  outcome: Outcome;
  onNext?(): void;
  onDismiss(): void;
}

function Toast({ about, outcome: { tone, text, output, next }, onNext, onDismiss }: Props) {
  return (
    <div className="toast" role={tone ? "alert" : "status"}>
      {tone ? <CircleAlert /> : <CircleCheck />}
      <p>
        {about && <strong>{about}: </strong>}
        {text}
        {output && `\n${output}`}
      </p>
      <span ref={steady} className="toast-actions">
        {next && (
          <button type="button" className="button small" onClick={onNext}>
            {next.label}
          </button>
        )}
        <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
      </span>
    </div>
  );
}
