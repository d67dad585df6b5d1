import { ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Confirm } from "../kit/Modal";

/** For a task that holds a stranger's code, until the person trusts that. */
export function ForkNotice({ task, owner }: { task: Task; owner: string }) {
  const { run } = useReins();
  const [asking, setAsking] = useState(false);
  const trusts = useCan("trust_fork");
  return (
    <div className="callout reported task-notice" role="note" aria-label="Fork">
      <ShieldQuestionMark />
      <p>This code is from {owner}&apos;s fork. Until you trust it, no set-up, script or hook runs here.</p>
      {trusts && (
        <button type="button" className="button small" onClick={() => setAsking(true)}>
          Trust…
        </button>
      )}
      {asking && (
        <Confirm
          title={`Trust the code from ${owner}?`}
          action="Trust and set up"
          danger
          onConfirm={() => run("trust_fork", { task: task.id })}
          onClose={() => setAsking(false)}
        >
          The project&apos;s ignored files are then copied here, and its set-up, scripts and hooks run on this
          code, as you. Read the changes first.
        </Confirm>
      )}
    </div>
  );
}
