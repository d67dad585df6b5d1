import { memo } from "react";
import { useAgentName } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { ModeInForce } from "../modes/ModeInForce";
import { describeStatus, titleOf } from "../session/describe";
import { SessionMenu } from "../session/SessionMenu";

export const SessionRow = memo(function SessionRow({
  session,
  selected,
}: {
  session: Session;
  selected: boolean;
}) {
  const { show } = useReins();
  const agent = useAgentName(session.agent);
  const { label, icon: Icon, busy, urgent } = describeStatus(session);
  return (
    <li className="session-row reveals" data-status={session.status}>
      <button
        className="session-link"
        aria-current={selected}
        onClick={() => show({ type: "session", id: session.id })}
      >
        <span className="session-status" title={label}>
          <Icon className={busy ? "spin" : undefined} />
        </span>
        <span className="session-line">
          <span className="session-title truncate">{titleOf(session)}</span>
          <span className={urgent ? "session-flag" : "visually-hidden"}>{label}</span>
        </span>
        <span className="session-detail">
          <span className="truncate">{session.mode ? agent : label}</span>
          {session.mode && <ModeInForce mode={session.mode} />}
        </span>
      </button>
      <span className="revealed">
        <SessionMenu session={session} label={`Actions for ${titleOf(session)}`} />
      </span>
    </li>
  );
});
