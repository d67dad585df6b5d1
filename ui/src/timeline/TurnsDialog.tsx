/** A terminal has no transcript to show its turns in, so they are listed here. */

import "./timeline.css";
import { History } from "lucide-react";
import { useState } from "react";
import type { Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import { RewindDialog } from "./RewindDialog";
import { TurnLine } from "./TurnLine";
import { useTurns } from "./useTurns";

export function TurnsDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const turns = useTurns(session.id);
  const [number, rewindTo] = useState<number>();
  if (number !== undefined)
    return (
      <RewindDialog
        session={session}
        before={{ type: "message", number }}
        onClose={() => rewindTo(undefined)}
      />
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
            <TurnLine session={session.id} turn={turn} onOpen={onClose} />
            <IconButton
              className="push-right"
              icon={History}
              label={`Rewind the files to before turn ${turn.number}`}
              onClick={() => rewindTo(turn.number)}
            />
          </li>
        ))}
      </ol>
    </Modal>
  );
}
