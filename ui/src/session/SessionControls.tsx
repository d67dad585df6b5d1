import { Play } from "lucide-react";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { SessionMode } from "../modes/SessionMode";
import { SessionMenu } from "./SessionMenu";

/** What a bar offers for the session in view. A terminal offers to resume below its screen. */
export function SessionControls({ session, badge }: { session: Session; badge: boolean }) {
  const { run } = useReins();
  const resumable = session.surface === "chat" && session.conversation && !session.running && !session.error;
  return (
    <>
      {resumable && (
        <button
          className="button quiet small wide-only"
          title="Start the agent on this conversation. Typing a message does so too."
          onClick={() => run("start_session", { session: session.id })}
        >
          <Play />
          Resume chat
        </button>
      )}
      {badge && session.mode && <SessionMode session={session} mode={session.mode} variant="badge" />}
      <SessionMenu session={session} label="Session actions" />
    </>
  );
}
