/** The notice under a task's title bar, for whatever keeps the task from being used, such as its set-up. */

import "./tasks.css";
import { CircleX, FolderX, Info, LoaderCircle, ShieldQuestionMark, X } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Setup, SetupStatus, Task, Trust } from "../generated/host";
import { useCan } from "../host/useCan";
import { IconButton } from "../kit/IconButton";
import { ForkNotice } from "../pulls/ForkNotice";
import { TrustDialog } from "../trust/TrustDialog";
import { useTrust } from "../trust/useTrust";
import { Output } from "./Output";

export function TaskNotice({ task }: { task: Task }) {
  const { run } = useReins();
  const restores = useCan("restore_task");
  const isPresent = task.state !== "missing" && task.state !== "removed";
  if (isPresent && task.fork?.trusted === false) return <ForkNotice task={task} owner={task.fork.owner} />;
  if (isPresent) return task.setup && <SetupNotice task={task} setup={task.setup} />;
  return (
    <div className="callout reported task-notice" role="alert">
      <FolderX />
      <p>
        {task.state === "removed"
          ? "This task has been removed. Its files and sessions are kept."
          : "This task's folder is gone, or is no longer a worktree. Restoring it brings back all that git still has."}
      </p>
      {restores && (
        <button type="button" className="button small" onClick={() => run("restore_task", { task: task.id })}>
          Restore
        </button>
      )}
    </div>
  );
}

function SetupNotice({ task, setup: { status, summary, output } }: { task: Task; setup: Setup }) {
  const { run } = useReins();
  const acts = useCan("dismiss_setup");
  const dismiss = () => run("dismiss_setup", { task: task.id });
  const Icon = { running: LoaderCircle, failed: CircleX, untrusted: ShieldQuestionMark, incomplete: Info }[
    status
  ];
  return (
    <div
      className={`callout reported task-notice ${status === "failed" ? "failure" : ""}`}
      role="note"
      aria-label="Set-up"
    >
      <Icon className={status === "running" ? "spin" : undefined} />
      <p role="status">{status === "running" ? `${summary}. Agents start when this ends.` : summary}</p>
      {!acts ? null : status === "running" ? (
        <button type="button" className="button small" onClick={dismiss}>
          Skip
        </button>
      ) : (
        <>
          <RunAgain task={task} status={status} />
          <IconButton className="copy" icon={X} label="Dismiss" onClick={dismiss} />
        </>
      )}
      {output && <Output text={output} />}
    </div>
  );
}

const isUnseen = (trust?: Trust) => trust?.state === "untrusted" || trust?.state === "changed";

function RunAgain({ task, status }: { task: Task; status: SetupStatus }) {
  const { run } = useReins();
  const [ofProject, ofTask] = [useTrust(task.project).trust, useTrust(task.folder).trust];
  const [reviewing, setReviewing] = useState<string>();
  // The task's branch may have its own version of a script that the set-up names.
  const unseen = isUnseen(ofProject) ? task.project : isUnseen(ofTask) ? task.folder : undefined;
  const untrusted = status === "untrusted";
  const act = () => (untrusted && unseen ? setReviewing(unseen) : run("run_setup", { task: task.id }));
  return (
    <>
      <button type="button" className="button small" disabled={!ofProject || !ofTask} onClick={act}>
        {status === "failed" ? "Try again" : !untrusted ? "Run set-up" : unseen ? "Review…" : "Run it now"}
      </button>
      {reviewing && <TrustDialog folder={reviewing} onClose={() => setReviewing(undefined)} />}
    </>
  );
}
