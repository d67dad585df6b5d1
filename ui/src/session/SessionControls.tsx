import type { Session } from "../generated/host";
import { SessionMode } from "../modes/SessionMode";
import { SessionMenu } from "./SessionMenu";

/** What a bar offers for the session in view. A chat resumes when it is typed in, and a terminal offers to. */
export function SessionControls({ session, badge }: { session: Session; badge: boolean }) {
  return (
    <>
      {session.account && (
        <span className="tag wide-only" title="Account">
          {session.account}
        </span>
      )}
      {badge && session.mode && <SessionMode session={session} mode={session.mode} variant="badge" />}
      <SessionMenu session={session} label="Session actions" inPalette />
    </>
  );
}
