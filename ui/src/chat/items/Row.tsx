/** One row of the transcript: an item, or the summary of the run of calls that begins with it. */

import { ChevronRight, CircleX, Layers } from "lucide-react";
import { memo } from "react";
import { DiffCount } from "../../diff/Diff";
import { useChat, useChatView } from "../store";
import { itemAt, type Run } from "../transcript";
import { summarize } from "./actions";
import { ItemView } from "./ItemView";

export const Row = memo(function Row({ position, streaming }: { position: number; streaming: boolean }) {
  const run = useChatView((view) => view.transcript.runs.get(position));
  return (
    <>
      {run && <Summary run={run} />}
      {run?.open !== false && <ItemView position={position} streaming={streaming} />}
    </>
  );
});

function Summary({ run }: { run: Run }) {
  const { store, toggleRun } = useChat();
  // A change to a finished call makes a new run, so the items need no watching.
  const { transcript } = store.getState();
  const calls = run.positions
    .map((at) => itemAt(transcript, at)?.body)
    .filter((body) => body?.type === "tool");
  const edits = calls.flatMap(({ action, status }) =>
    action.type === "edit" && status === "done" ? action.changes : [],
  );
  const failed = calls.filter(({ status }) => status === "failed").length;
  return (
    <div className="item" data-item="tool">
      <button className="fold" aria-expanded={run.open} onClick={() => toggleRun(run)}>
        <Layers />
        <span className="truncate">{summarize(calls.map(({ action }) => action))}</span>
        {edits.length > 0 && <DiffCount diffs={edits.map(({ diff }) => diff)} />}
        {failed > 0 && (
          <span className="fold-aside" data-status="failed">
            <CircleX />
            {failed} failed
          </span>
        )}
        <ChevronRight className="chevron" />
      </button>
    </div>
  );
}
