import "./mark.css";
import type { PullRequest } from "../generated/host";
import { looksOf, STATES } from "./describe";

/** For a task's row: the number, and an icon each for the checks and the review. */
export function PullRequestMark({ pull }: { pull: PullRequest }) {
  const looks = looksOf(pull);
  const words = [STATES[pull.state], ...looks].map(({ label }) => label);
  const label = `Pull request #${pull.number}: ${words.join(", ")}${pull.stale ? " (not current)" : ""}`;
  return (
    <span className="pull-mark push-right" role="img" aria-label={label} title={label}>
      {looks.map(({ icon: Icon, label, tone }) => Icon && <Icon key={label} data-tone={tone} />)}#
      {pull.number}
    </span>
  );
}
