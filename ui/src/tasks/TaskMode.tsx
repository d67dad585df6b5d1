import type { Task } from "../generated/host";
import { ModeName } from "../modes/ModeName";

/** The mode of all of a task's sessions, for the title bar. A merged task shows none. */
export function TaskMode({ task }: { task: Task }) {
  return task.mode && task.state !== "merged" ? <ModeName mode={task.mode} /> : null;
}
