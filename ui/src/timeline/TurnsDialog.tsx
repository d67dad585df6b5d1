/** A terminal has no transcript to show its turns in, so they are listed here. */

import "./timeline.css";
import { History } from "lucide-react";
import { useState } from "react";
import type { Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import { RewindDialog } from "./RewindDialog";
import { TurnChanges } from "./TurnChanges";
import { TurnLine } from "./TurnLine";
import { useTurns } from "./useTurns";

export function TurnsDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const turns = useTurns(session.id);
  const [open, setOpen] = useState<{ type: "changes" | "rewind"; number: number }>();
  const back = () => setOpen(undefined);
  if (open?.type === "changes") return <TurnChanges session={session.id} turn={open.number} onClose={back} />;
  if (open)
    return (
      <RewindDialog session={session} before={{ type: "message", number: open.number }} onClose={back} />
    );
  return (
    <Modal title="Turns" onClose={onClose}>
      {!turns && <p className="muted">Reading the turns…</p>}
      {turns?.all.length === 0 && <p className="muted">No turn has ended yet.</p>}
      {turns?.lastRewind && <p className="muted">{turns.lastRewind.summary}</p>}
      <ol className="turn-list">
        {turns?.all.toReversed().map((turn) => (
          <li key={turn.number}>
            <strong>Turn {turn.number}</strong>
            <TurnLine turn={turn} onOpen={() => setOpen({ type: "changes", number: turn.number })} />
            <IconButton
              className="push-right"
              icon={History}
              label={`Rewind the files to before turn ${turn.number}`}
              onClick={() => setOpen({ type: "rewind", number: turn.number })}
            />
          </li>
        ))}
      </ol>
    </Modal>
  );
}
