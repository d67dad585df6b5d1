import { GitBranch } from "lucide-react";
import { memo, type CSSProperties } from "react";
import { useAgentName } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { describeMode } from "../modes/describe";
import { ModeInForce } from "../modes/ModeInForce";
import { describeStatus, titleOf } from "../session/describe";
import { SessionMenu } from "../session/SessionMenu";
import { StatusIcon, Unread } from "../session/Status";
import { Age } from "./Age";
import type { Row } from "./outline";
import { formatMemory } from "./useMemory";

/** What a row has no room for. `memory` includes all that the session has started. */
export function useTooltip(session: Session, memory?: number) {
  const { mode, running } = session;
  const facts = [
    useAgentName(session.agent),
    mode && describeMode(mode.in_force, mode).label,
    running && memory !== undefined && `${formatMemory(memory)} of memory`,
  ];
  return `${titleOf(session)}\n${facts.filter(Boolean).join(" · ")}`;
}

type Props = Row & { selected: boolean; memory?: number };

export const SessionRow = memo(function SessionRow({ session, depth, task, selected, memory }: Props) {
  const { show } = useReins();
  const agent = useAgentName(session.agent);
  const { label, urgent } = describeStatus(session);
  return (
    <li
      className="session-row reveals"
      data-status={session.status}
      data-unread={session.unread || undefined}
      data-worker={depth > 0 || undefined}
      style={{ "--depth": depth } as CSSProperties}
    >
      <button
        className="session-link"
        aria-current={selected}
        title={useTooltip(session, memory)}
        onClick={() => show({ type: "session", id: session.id })}
      >
        <StatusIcon session={session} />
        <span className="session-line">
          {depth > 0 && <span className="visually-hidden">Worker: </span>}
          <span className="session-title truncate">{titleOf(session)}</span>
          <span className={urgent ? "session-flag" : "visually-hidden"}>{label}</span>
          {session.unread && <Unread />}
        </span>
        <span className="session-detail">
          {task && (
            <span className="session-branch" title={`In its own task, on ${task.branch}`}>
              <GitBranch />
            </span>
          )}
          <span className="truncate">{session.mode ? agent : label}</span>
          {session.mode && <ModeInForce mode={session.mode} />}
          <Age since={session.updated} />
        </span>
      </button>
      <span className="revealed">
        <SessionMenu session={session} label={`Actions for ${titleOf(session)}`} />
      </span>
    </li>
  );
});
