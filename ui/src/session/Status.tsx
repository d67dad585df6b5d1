import type { Session } from "../generated/host";
import { describeStatus } from "./describe";

export function StatusIcon({ session }: { session: Session }) {
  const { label, icon: Icon, busy } = describeStatus(session);
  return (
    <span className="session-status" data-status={session.status} title={label}>
      <Icon className={busy ? "spin" : undefined} />
    </span>
  );
}

export const Unread = () => <span className="unread" role="img" aria-label="Unread" title="Unread" />;
