/** The last row of a project in the sidebar, if it has removed tasks. It opens the list of them. */

import "./tasks.css";
import { Archive, Trash2 } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { Project, Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Refusal, useAttempt } from "../kit/Form";
import { IconButton } from "../kit/IconButton";
import { Confirm, Modal } from "../kit/Modal";
import { count } from "./words";

export function RemovedTasks({ project }: { project: Project }) {
  const tasks = useApp((state) => state.tasks)
    .filter((task) => task.project === project.path && task.state === "removed")
    .toSorted((a, b) => (b.removed ?? 0) - (a.removed ?? 0));
  const [open, setOpen] = useState(false);
  const restores = useCan("restore_task");
  if (tasks.length === 0 || !restores) {
    if (open) setOpen(false);
    return null;
  }
  return (
    <>
      <button type="button" className="removed-tasks" onClick={() => setOpen(true)}>
        <Archive />
        Removed tasks <span className="push-right">{tasks.length}</span>
      </button>
      {open && (
        <Modal title={`Removed from ${project.name}`} onClose={() => setOpen(false)}>
          <ul className="card rows">
            {tasks.map((task) => (
              <Row key={task.id} task={task} onRestored={() => setOpen(false)} />
            ))}
          </ul>
        </Modal>
      )}
    </>
  );
}

function Row({ task, onRestored }: { task: Task; onRestored(): void }) {
  const { host, show } = useReins();
  const sessions = useApp((state) => state.sessions).filter((session) => session.task === task.id);
  const { busy, error, attempt } = useAttempt();
  const [deleting, setDeleting] = useState(false);
  const when = new Date(task.removed ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

  async function restore() {
    await host.call("restore_task", { task: task.id });
    onRestored();
    if (sessions[0]) show({ type: "session", id: sessions[0].id });
  }

  return (
    <li className="removed-task">
      <div>
        <strong>{task.name}</strong>
        <p className="muted">
          {when} · {count(sessions.length, "session")}
        </p>
        <Refusal error={error} />
      </div>
      <button type="button" className="button small" disabled={busy} onClick={() => attempt(restore)}>
        Restore
      </button>
      <IconButton
        icon={Trash2}
        label={`Delete ${task.name} for good`}
        disabled={busy}
        onClick={() => setDeleting(true)}
      />
      {deleting && (
        <Confirm
          title={`Delete “${task.name}” for good?`}
          action="Delete"
          danger
          onConfirm={() => attempt(() => host.call("delete_task", { task: task.id }))}
          onClose={() => setDeleting(false)}
        >
          Its uncommitted files and its sessions cannot be brought back. A branch with unmerged commits stays.
        </Confirm>
      )}
    </li>
  );
}
