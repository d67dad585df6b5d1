import { GitBranch, GitMerge, LoaderCircle, Unlink, type LucideIcon } from "lucide-react";
import { memo } from "react";
import { useReins } from "../app/context";
import type { Task, TaskState } from "../generated/host";
import { STATES } from "../pulls/describe";
import { PullRequestMark } from "../pulls/PullRequestMark";

const LOOKS: Record<TaskState, { icon: LucideIcon; label?: string }> = {
  setting_up: { icon: LoaderCircle, label: "Setting up" },
  ready: { icon: GitBranch },
  merged: { icon: GitMerge, label: "Merged" },
  missing: { icon: Unlink, label: "Missing" },
  removed: { icon: Unlink, label: "Removed" },
};

export const TaskRow = memo(function TaskRow({ task, selected }: { task: Task; selected: boolean }) {
  const { show } = useReins();
  const { icon, label } = LOOKS[task.state];
  const pull = label ? undefined : task.pull_request;
  const Icon = pull ? STATES[pull.state].icon : icon;
  return (
    <button
      className="nav-item task-link"
      aria-current={selected}
      title={task.branch}
      onClick={() => show({ type: "space", id: task.id })}
    >
      <Icon className={task.state === "setting_up" ? "spin" : undefined} />
      <span className="truncate">{task.name}</span>
      {pull && <PullRequestMark pull={pull} />}
      {label && <span className="tag push-right">{label}</span>}
    </button>
  );
});
