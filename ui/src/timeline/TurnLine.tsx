import "./timeline.css";
import { FileDiff } from "lucide-react";
import { useReins } from "../app/context";
import { spaceOf } from "../app/view";
import type { Turn } from "../generated/host";
import { useCan } from "../host/useCan";
import { LineCount } from "../diff/LineCount";
import { cost, counted, duration, tokens } from "./describe";

/** What a turn changed, took and cost. Its files open in the review. */
export function TurnLine({ session, turn, onOpen }: { session: string; turn: Turn; onOpen?(): void }) {
  const { app, show } = useReins();
  const { files, started, ended, usage } = turn;
  const opens = useCan("list_scope_files");
  function open() {
    const own = app.getState()?.sessions.find(({ id }) => id === session);
    onOpen?.();
    if (own)
      show({ type: "review", space: spaceOf(own), scope: { type: "turn", session, turn: turn.number } });
  }
  const used = usage ? usage.input_tokens + usage.output_tokens : 0;
  const facts = [
    files?.type === "changed" && files.count + files.left_out === 0 && "No files changed",
    started !== null && ended !== null && duration(ended - started),
    usage?.cost_usd ? cost(usage.cost_usd) : used > 0 && `${tokens(used)} tokens`,
  ];
  // Nothing is known of a turn that was taken outside Reins.
  if (started === null) return null;
  const changed = files?.type === "changed" && files.count + files.left_out > 0 && (
    <>
      <FileDiff />
      {counted(files.count, "file")}
      <LineCount lines={files.lines} />
      {files.left_out > 0 && <span>{files.left_out} left out</span>}
    </>
  );
  return (
    <p className="turn-line">
      {changed && opens && (
        <button type="button" className="turn-files" onClick={open}>
          {changed}
        </button>
      )}
      {changed && !opens && <span className="turn-files">{changed}</span>}
      {files?.type === "unknown" && <span title={files.why}>No checkpoint ·</span>}
      <span>{facts.filter(Boolean).join(" · ")}</span>
    </p>
  );
}
