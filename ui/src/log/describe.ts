/** How the decision log is worded and drawn. */

import {
  ArrowLeftRight,
  Ban,
  Check,
  CircleDot,
  CircleSlash,
  CornerDownRight,
  SquareTerminal,
  TimerOff,
  type LucideIcon,
} from "lucide-react";
import type { Decider, LogEntry, LogOutcome } from "../generated/host";

export const OUTCOMES: Record<LogOutcome, { label: string; icon: LucideIcon }> = {
  allowed: { label: "Allowed", icon: Check },
  denied: { label: "Denied", icon: Ban },
  left_to_mode: { label: "Left to mode", icon: CornerDownRight },
  waiting: { label: "Waiting", icon: CircleDot },
  in_terminal: { label: "In terminal", icon: SquareTerminal },
  cancelled: { label: "Withdrawn", icon: CircleSlash },
  expired: { label: "Expired", icon: TimerOff },
  mode_changed: { label: "Mode changed", icon: ArrowLeftRight },
};

export const DECIDERS: Record<Decider, { label: string }> = {
  person: { label: "You" },
  rule: { label: "A rule" },
  grant: { label: "A session grant" },
  mode: { label: "The mode" },
  reviewer: { label: "The reviewer" },
  reins: { label: "Reins" },
};

export function decidedBy({ decider, by }: LogEntry) {
  if (decider === "rule" && by) return by;
  return by && decider !== "grant" ? `${DECIDERS[decider].label} · ${by}` : DECIDERS[decider].label;
}
