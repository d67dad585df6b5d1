/** The mode of all of a task's sessions, for the title bar. A merged task shows none. */

import "./tasks.css";
import { ShieldHalf } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { PermissionMode, Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Confirm } from "../kit/Modal";
import { describeMode } from "../modes/describe";
import { ModeName } from "../modes/ModeName";
import { ModePicker } from "../modes/ModePicker";

/** `quiet`: a session's own mode is in view, which is the one in force. This is then only a button. */
export function TaskMode({ task, quiet }: { task: Task; quiet: boolean }) {
  const { run } = useReins();
  const sessions = useApp((state) => state.sessions).filter((it) => it.task === task.id && it.mode);
  const [restartIn, setRestartIn] = useState<PermissionMode>();
  const changes = useCan("set_task_mode");
  if (!changes && (quiet || task.mode === null)) return null;
  if (task.state === "merged" || task.state === "removed") return null;

  const change = (mode: PermissionMode | null) => void run("set_task_mode", { task: task.id, mode });
  const restarted = (mode: PermissionMode) =>
    sessions.filter((it) => it.running && it.mode?.restarts.includes(mode));
  const forgets = restartIn && restarted(restartIn).some(({ conversation }) => !conversation);
  // Naming the task's mode would mislead while a session is in another. Picking it again brings them back in line.
  const mixed = task.mode !== null && sessions.some(({ mode }) => mode && mode.in_force !== task.mode);

  return (
    <>
      <ModePicker
        label="Task mode"
        className={quiet ? "task-mode" : "badge task-mode"}
        align="end"
        fixed={!changes}
        title="The mode of every session in this task"
        value={mixed ? "custom" : task.mode}
        inherit={{
          label: "No mode of its own",
          description: "Sessions keep theirs, and new ones follow Settings.",
          onPick: () => change(null),
        }}
        note="A pick applies to every session in this task, and to new ones."
        onPick={(mode) => (restarted(mode).length > 0 ? setRestartIn(mode) : change(mode))}
      >
        <ShieldHalf />
        <span className={quiet ? "visually-hidden" : "task-mode-name"}>
          {mixed ? "Mixed" : task.mode ? <ModeName mode={task.mode} /> : "Task mode"}
        </span>
      </ModePicker>
      {restartIn && (
        <Confirm
          title={`Restart its terminals in ${describeMode(restartIn).label}?`}
          action="Restart"
          danger={forgets}
          onConfirm={() => change(restartIn)}
          onClose={() => setRestartIn(undefined)}
        >
          Agents in terminals stop what they are doing, and resume their conversations in the same worktree.
          {forgets && " One has no conversation that Reins knows of, and starts afresh."}
        </Confirm>
      )}
    </>
  );
}
