/** How a session is named, and its status worded and drawn. Each status has a shape of its own. */

import {
  Circle,
  CircleCheck,
  CircleDot,
  CircleX,
  LoaderCircle,
  SquareTerminal,
  type LucideIcon,
} from "lucide-react";
import { useApp } from "../app/context";
import { SHELL, type Session, type Status } from "../generated/host";

interface Look {
  label: string;
  icon: LucideIcon;
  busy?: boolean;
  urgent?: boolean;
}

const LOOKS: Record<Status, Look> = {
  starting: { label: "Starting", icon: LoaderCircle, busy: true },
  idle: { label: "Ready", icon: Circle },
  working: { label: "Working", icon: LoaderCircle, busy: true },
  needs_you: { label: "Needs you", icon: CircleDot, urgent: true },
  done: { label: "Done", icon: CircleCheck },
  failed: { label: "Failed", icon: CircleX, urgent: true },
};

export function describeStatus({ status, surface, running }: Session): Look {
  if (surface === "terminal" && status === "idle" && running)
    return { label: "Running", icon: SquareTerminal };
  return LOOKS[status];
}

/** A turn has ended that the person has yet to look at. The host pushes to phones by the same test. */
export const isReadyToReview = ({ status, unread, parent, purpose }: Session) =>
  unread && (status === "done" || status === "failed") && !parent && !purpose;

export const useSession = (id: string | undefined) =>
  useApp((state) => state.sessions.find((session) => session.id === id));

export function titleOf({ title, agent, surface }: Session) {
  return title || (agent === SHELL ? "Shell" : `Untitled ${surface}`);
}
