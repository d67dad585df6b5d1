import type { Task } from "../generated/host";

/** What stands between a task and its work, if anything. It goes under the title bar. */
export function TaskNotice({ task }: { task: Task }) {
  return task.setup ? <p role="status">{task.setup.summary}</p> : null;
}
