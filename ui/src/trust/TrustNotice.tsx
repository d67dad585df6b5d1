/** Says that some of a project is off until it is trusted, or that a terminal has yet to follow. Key it by folder. */

import { RotateCw, ShieldQuestionMark, X } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Confirm } from "../kit/Modal";
import { useTrust } from "./useTrust";
import { TrustDialog } from "./TrustDialog";

export function TrustNotice({ folder, session }: { folder: string; session?: Session }) {
  const { trust, readAgain } = useTrust(folder, `${session?.status} ${session?.running}`);
  const [reviewing, setReviewing] = useState(false);
  const [hidden, setHidden] = useState<string>();
  if (!trust) return null;
  const open = trust.state === "untrusted" || trust.state === "changed";
  const behind = session && trust.behind.includes(session.id);
  const text =
    trust.state === "changed"
      ? "What this project would run or allow has changed since you trusted it."
      : "This project ships things that would run or be allowed unasked.";

  return (
    <>
      {open && hidden !== trust.state && (
        <div className="callout wrapping" role="note" aria-label="Project trust">
          <ShieldQuestionMark />
          <p>
            {text} {trust.behind.length === 0 && "They are off until you review them."}
            {trust.behind.length > 0 &&
              !behind &&
              "A running agent keeps what it had loaded. For others they are off."}
          </p>
          <button
            type="button"
            className="button small push-right"
            onClick={() => {
              readAgain();
              setReviewing(true);
            }}
          >
            Review…
          </button>
          {session && <IconButton icon={X} label="Hide this notice" onClick={() => setHidden(trust.state)} />}
        </div>
      )}
      {behind && <RestartNeeded session={session} open={open} />}
      {reviewing && <TrustDialog folder={folder} onClose={() => setReviewing(false)} />}
    </>
  );
}

function RestartNeeded({ session, open }: { session: Session; open: boolean }) {
  const { run } = useReins();
  const [asking, setAsking] = useState(false);
  const params = { session: session.id };
  return (
    <div className="callout wrapping" role="status">
      <RotateCw />
      <p>
        {open
          ? "This agent keeps what it has loaded from the project until it is restarted."
          : "This agent loads the project as it is now once it is restarted."}
      </p>
      <button type="button" className="button small push-right" onClick={() => setAsking(true)}>
        Restart…
      </button>
      {asking && (
        <Confirm
          title="Restart the agent?"
          action="Restart"
          danger={!session.conversation}
          onConfirm={async () => (await run("stop_session", params)) && run("start_session", params)}
          onClose={() => setAsking(false)}
        >
          {session.conversation
            ? "It stops what it is doing, and resumes the same conversation."
            : "Reins knows no conversation to resume, so it starts afresh. Your files are not touched."}
        </Confirm>
      )}
    </div>
  );
}
