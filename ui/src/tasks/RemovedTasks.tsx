import { useApp } from "../app/context";
import type { Project } from "../generated/host";

/** The last row of a project in the sidebar, if it has removed tasks. */
export function RemovedTasks({ project }: { project: Project }) {
  const count = useApp(
    ({ tasks }) => tasks.filter((task) => task.project === project.path && task.state === "removed").length,
  );
  return count > 0 ? <p className="muted">{count} removed</p> : null;
}
