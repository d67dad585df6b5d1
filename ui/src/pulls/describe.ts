/** The words and icons for a pull request's state, checks and review. */

import {
  Check,
  CircleDashed,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  MessageSquareWarning,
  UserCheck,
  X,
  type LucideIcon,
} from "lucide-react";
import type { Checks, PullRequest, PullRequestState, ReviewDecision } from "../generated/host";

export interface Look {
  icon?: LucideIcon;
  label: string;
  tone?: "good" | "bad";
}

export const STATES: Record<PullRequestState, Look & { icon: LucideIcon }> = {
  draft: { icon: GitPullRequestDraft, label: "Draft" },
  open: { icon: GitPullRequest, label: "Open" },
  merged: { icon: GitMerge, label: "Merged" },
  closed: { icon: GitPullRequestClosed, label: "Closed" },
};

const REVIEWS: Record<ReviewDecision, Look> = {
  approved: { icon: UserCheck, label: "Approved", tone: "good" },
  changes_requested: { icon: MessageSquareWarning, label: "Changes requested", tone: "bad" },
  review_required: { label: "Needs a review" },
};

export const isOpen = ({ state }: PullRequest) => state === "open" || state === "draft";

function checksLook({ failed, running, summary: label }: Checks): Look {
  if (failed > 0) return { icon: X, label, tone: "bad" };
  return running > 0 ? { icon: CircleDashed, label } : { icon: Check, label, tone: "good" };
}

/** Its checks and its review, for as long as they matter. */
export function looksOf(pull: PullRequest) {
  const { checks, review } = pull;
  return isOpen(pull) ? [...(checks ? [checksLook(checks)] : []), ...(review ? [REVIEWS[review]] : [])] : [];
}
