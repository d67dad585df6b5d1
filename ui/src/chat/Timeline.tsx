/** A chat's turns in its own view: their closing lines, the way back from a rewind, and the dialogs of both. */

import { History } from "lucide-react";
import { useEffect } from "react";
import type { Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { ForkDialog, RewindDialog, UndoDialog } from "../timeline/dialogs";
import { TurnLine } from "../timeline/TurnLine";
import { useTurns } from "../timeline/useTurns";
import { useChat, useChatView } from "./store";
import { turnEndingAfter } from "./transcript";

/** For the row at this index, if it is the last of a turn. */
export function TurnEnd({ row }: { row: number }) {
  const { session } = useChat();
  const turn = useChatView(({ transcript, turnsByEnd }) => turnEndingAfter(transcript, turnsByEnd, row));
  return turn ? <TurnLine session={session} turn={turn} /> : null;
}

export function Timeline({ session }: { session: Session }) {
  const { store } = useChat();
  const turns = useTurns(session.id);
  const dialog = useChatView((view) => view.dialog);
  const rewinds = useCan("rewind_session");
  const all = turns?.all;
  useEffect(
    () => store.setState({ turnsByEnd: new Map(all?.map((turn) => [turn.end_item, turn])) }),
    [store, all],
  );

  const last = turns?.lastRewind;
  const inTurn = session.status === "working" || session.status === "needs_you";
  const justRewound = last && !inTurn && last.after_turn >= (all?.at(-1)?.number ?? 0);
  const props = { session, onClose: () => store.setState({ dialog: undefined }) };
  return (
    <>
      {justRewound && (
        <p className="callout" role="status">
          <History />
          {last.summary}
          {rewinds && (
            <button
              className="button small push-right"
              onClick={() => store.setState({ dialog: { type: "undo", number: last.number } })}
            >
              Undo…
            </button>
          )}
        </p>
      )}
      {dialog?.type === "rewind" && <RewindDialog {...props} before={dialog.before} />}
      {dialog?.type === "fork" && <ForkDialog {...props} before={dialog.before} />}
      {dialog?.type === "undo" && <UndoDialog {...props} number={dialog.number} />}
    </>
  );
}
