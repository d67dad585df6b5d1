/** Each check of a pull request, and the review comments that wait for an answer. */

import { Check, CircleDashed, ExternalLink, Minus, X } from "lucide-react";
import { useReins } from "../app/context";
import type { CheckState, PullRequest, Task } from "../generated/host";
import { useCall } from "../host/useCall";
import { Refusal } from "../kit/Form";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import type { Look } from "./describe";

const CHECKS: Record<CheckState, Look & Required<Pick<Look, "icon">>> = {
  failed: { icon: X, label: "Failed", tone: "bad" },
  running: { icon: CircleDashed, label: "Running" },
  passed: { icon: Check, label: "Passed", tone: "good" },
  skipped: { icon: Minus, label: "Skipped" },
};

export function DetailsDialog({ task, pull, onClose }: { task: Task; pull: PullRequest; onClose(): void }) {
  const { openLink } = useReins();
  const { value, error } = useCall("read_pull_request", { task: task.id }, pull.checks?.summary);
  return (
    <Modal title={`#${pull.number} ${pull.title}`} onClose={onClose}>
      <Refusal error={error} />
      {!value && !error && <p className="loading">Asking GitHub…</p>}
      {value?.checks.length === 0 && <p className="muted">No check has been reported.</p>}
      {!!value?.checks.length && (
        <ul className="card rows pull-checks" aria-label="Checks">
          {value.checks.map(({ name, state, url }, index) => {
            const { icon: Icon, label, tone } = CHECKS[state];
            return (
              <li key={index}>
                <Icon data-tone={tone} />
                <span className="truncate">{name}</span>
                <span className="muted push-right">{label}</span>
                {url && (
                  <IconButton icon={ExternalLink} label={`Open ${name}`} onClick={() => openLink(url)} />
                )}
              </li>
            );
          })}
        </ul>
      )}
      {!!value?.comments.length && (
        <ul className="card rows pull-comments" aria-label="Review comments">
          {value.comments.map(({ place, lines, comments }, index) => (
            <li key={index}>
              {place && <p className="mono">{place}</p>}
              {lines && <pre className="muted">{lines}</pre>}
              {comments.map(({ author, text }, index) => (
                <p key={index}>
                  <strong>{author}</strong> {text}
                </p>
              ))}
            </li>
          ))}
        </ul>
      )}
      <footer>
        <button type="button" className="button" onClick={() => openLink(pull.url)}>
          <ExternalLink />
          Open on GitHub
        </button>
      </footer>
    </Modal>
  );
}
