import { GitBranch, GitMerge, LoaderCircle, Unlink, type LucideIcon } from "lucide-react";
import { memo } from "react";
import { useReins } from "../app/context";
import { panesOf } from "../app/layout";
import { LineCount } from "../diff/LineCount";
import type { Session, Task, TaskState } from "../generated/host";
import { ModeInForce } from "../modes/ModeInForce";
import { STATES } from "../pulls/describe";
import { PullRequestMark } from "../pulls/PullRequestMark";
import { describeStatus, titleOf } from "../session/describe";
import { SessionMenu } from "../session/SessionMenu";
import { StatusIcon, Unread } from "../session/Status";
import { Age } from "./Age";
import { useTooltip } from "./SessionRow";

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
  const Icon = task.pull_request && !label ? STATES[task.pull_request.state].icon : icon;
  return (
    <button
      className="nav-item task-link"
      aria-current={selected}
      title={task.branch}
      onClick={() => show({ type: "space", id: task.id })}
    >
      <Icon className={task.state === "setting_up" ? "spin" : undefined} />
      <span className="session-title truncate">{task.name}</span>
      <Standing task={task} />
    </button>
  );
});

function Standing({ task: { state, lines, pull_request } }: { task: Task }) {
  const { label } = LOOKS[state];
  if (label) return <span className="tag">{label}</span>;
  return (
    <>
      {lines && <LineCount lines={lines} />}
      {pull_request && <PullRequestMark pull={pull_request} />}
    </>
  );
}

interface OnlyProps {
  task: Task;
  session: Session;
  selected: boolean;
  memory?: number;
}

/** A task and its only session, on one line. */
export const TaskSessionRow = memo(function TaskSessionRow({ task, session, selected, memory }: OnlyProps) {
  const { show, view } = useReins();
  const { label, urgent } = describeStatus(session);

  /** The task opens as it was left, unless its session has news or no tab. */
  function open() {
    const layout = view.getState().layouts[task.id];
    const hasTab = layout && panesOf(layout).some(({ tabs }) => tabs.includes(session.id));
    show(
      hasTab && !urgent && !session.unread
        ? { type: "space", id: task.id }
        : { type: "session", id: session.id },
    );
  }

  return (
    <li
      className="session-row task-entry reveals"
      data-status={session.status}
      data-unread={session.unread || undefined}
    >
      <button
        className="session-link task-link"
        aria-current={selected}
        title={useTooltip(session, memory)}
        onClick={open}
      >
        <StatusIcon session={session} />
        <span className="session-title truncate">{task.name}</span>
        <span className="visually-hidden">{titleOf(session)}</span>
        <span className={urgent ? "session-flag" : "visually-hidden"}>{label}</span>
        {session.unread && <Unread />}
        <span className="session-detail">
          {!urgent && <Standing task={task} />}
          {session.mode && <ModeInForce mode={session.mode} />}
          <Age since={session.updated} />
        </span>
      </button>
      <span className="revealed">
        <SessionMenu session={session} label={`Actions for ${titleOf(session)}`} />
      </span>
    </li>
  );
});
