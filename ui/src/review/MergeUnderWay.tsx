import { GitMerge } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Changes } from "../generated/host";
import { Confirm } from "../kit/Modal";
import type { Work } from "../pending/hooks";
import { count } from "../tasks/words";

interface Props {
  folder: string;
  changes: Changes;
  work: Work;
  /** Absent outside a task. */
  onHandOver?(): void;
}

/** Shows for as long as git has a merge that is not committed, whoever began it. */
export function MergeUnderWay({ folder, changes, work, onHandOver }: Props) {
  const { host } = useReins();
  const [asking, setAsking] = useState(false);
  const conflicts = changes.files.filter(({ kind }) => kind === "conflicted").length;
  const busy = !!work.doing;

  const abort = () =>
    work.run("Aborting", async () => {
      await host.call("abort_merge", { folder });
      return { text: "The merge was aborted." };
    });

  return (
    <div className="callout reported" role="note" aria-label="Merge under way">
      <GitMerge />
      <p>
        A merge is under way{conflicts > 0 && `, with conflicts in ${count(conflicts, "file")}`}. Commit to
        end it.
      </p>
      <div className="review-next">
        <button type="button" className="button small" disabled={busy} onClick={() => setAsking(true)}>
          Abort…
        </button>
        {onHandOver && conflicts > 0 && (
          <button type="button" className="button small" disabled={busy} onClick={onHandOver}>
            Hand to the agent
          </button>
        )}
      </div>
      {asking && (
        <Confirm
          title="Abort the merge?"
          action="Abort merge"
          danger
          onConfirm={abort}
          onClose={() => setAsking(false)}
        >
          The files go back to how they were before it. Those that were edited meanwhile are kept under
          Discarded.
        </Confirm>
      )}
    </div>
  );
}
