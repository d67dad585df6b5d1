/** A task's pull request, under its changes: how it stands, and the next thing to do about it. */

import "./pulls.css";
import { Archive, Check, GitMerge, GitPullRequestCreate, RotateCw, SendHorizontal } from "lucide-react";
import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { Changes, Feedback, MergeObstacle, PullRequest, Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { IconButton } from "../kit/IconButton";
import { steady } from "../kit/steady";
import { usePaletteActions } from "../palette/actions";
import type { Work } from "../pending/hooks";
import { useRecipient } from "../review/useRecipient";
import { count } from "../tasks/words";
import { CreateDialog } from "./CreateDialog";
import { isOpen, looksOf, STATES } from "./describe";
import { DetailsDialog } from "./DetailsDialog";
import { MergeDialog } from "./MergeDialog";

const OBSTACLES: Record<MergeObstacle, string> = {
  conflicts: "Conflicts with its base",
  behind: "Behind its base",
  blocked: "Blocked by its base's rules",
};

interface Props {
  task: Task;
  changes: Changes;
  work: Work;
}

export function PullRequestBar({ task, changes, work }: Props) {
  const [creating, setCreating] = useState(false);
  const pull = task.pull_request;
  const allowed = useCan("create_pull_request");
  const hasWork = changes.ahead > 0 || changes.uncommitted > 0;
  const creates = hasWork && !(task.fork && task.source?.kind === "pull_request") && !(pull && isOpen(pull));
  usePaletteActions("Changes", [
    allowed &&
      creates &&
      !work.doing && { label: "New pull request…", icon: GitPullRequestCreate, run: () => setCreating(true) },
  ]);
  if (!allowed) return null;
  return (
    <>
      {pull && <Standing task={task} pull={pull} hasWork={hasWork} work={work} />}
      {creates && (
        <button
          type="button"
          className="button quiet"
          disabled={!!work.doing}
          onClick={() => setCreating(true)}
        >
          <GitPullRequestCreate />
          New pull request…
        </button>
      )}
      {creating && (
        <CreateDialog task={task} changes={changes} work={work} onClose={() => setCreating(false)} />
      )}
    </>
  );
}

function Standing({
  task,
  pull,
  hasWork,
  work,
}: Omit<Props, "changes"> & { pull: PullRequest; hasWork: boolean }) {
  const { host, work: topics } = useReins();
  // Checks that end while they are on screen need no toast.
  useEffect(() => topics.view(`checks ${task.id}`), [topics, task.id]);
  const { address } = useRecipient(task.folder, task);
  const [dialog, setDialog] = useState<"details" | "merge">();
  const { icon: Icon, label: state } = STATES[pull.state];
  const [params, busy, close] = [{ task: task.id }, !!work.doing, () => setDialog(undefined)];
  const hasFailed = isOpen(pull) && !!pull.checks?.failed;

  const send = (about: Feedback, done: string) =>
    work.run("Asking GitHub", async () => {
      const text = await host.call("read_feedback", { ...params, about });
      void work.send({ type: "tell", to: address(), text, done });
      return undefined;
    });
  const refresh = () =>
    work.run("Asking GitHub", async () => void (await host.call("read_pull_request", params)));
  const markReady = () =>
    work.run("Asking GitHub", async () => void (await host.call("mark_pull_request_ready", params)));
  const tidy = () =>
    work.run("Tidying up", async () => ({ text: await host.call("tidy_pull_request", params) }));

  const actions = [
    hasFailed && {
      label: "Send the failure",
      icon: SendHorizontal,
      run: () => send("failed_checks", "The agent has the failure."),
    },
    isOpen(pull) &&
      pull.comments > 0 && {
        label: `Send ${count(pull.comments, "review comment")}`,
        icon: SendHorizontal,
        run: () => send("comments", "The agent has the review's comments."),
      },
    pull.state === "draft" && { label: "Mark as ready", icon: Check, run: markReady },
    pull.state === "open" && { label: "Merge on GitHub…", icon: GitMerge, run: () => setDialog("merge") },
    pull.state === "merged" && !hasWork && { label: "Tidy up", icon: Archive, run: tidy },
  ].filter((action) => !!action);
  usePaletteActions(busy ? undefined : `Pull request #${pull.number}`, actions);

  return (
    <section className="pull" aria-label="Pull request">
      <header>
        <button
          type="button"
          className="picker"
          title="Checks and comments"
          onClick={() => setDialog("details")}
        >
          <Icon />
          <span className="truncate">
            #{pull.number} {pull.title}
          </span>
        </button>
        <IconButton
          className="push-right"
          icon={RotateCw}
          label="Refresh"
          disabled={busy}
          onClick={refresh}
        />
      </header>
      <ul className="pull-facts">
        <li className="tag">{state}</li>
        {looksOf(pull).map(({ icon: Icon, label, tone }) => (
          <li key={label}>
            {Icon && <Icon data-tone={tone} />}
            {label}
          </li>
        ))}
        {pull.obstacle && <li>{OBSTACLES[pull.obstacle]}</li>}
      </ul>
      {pull.stale && <p className="muted">This may be out of date. {pull.stale}</p>}
      <div className="pull-actions">
        {actions.map(({ label, icon: Icon, run }) => (
          <button
            key={label}
            ref={steady}
            type="button"
            className="button small"
            disabled={busy}
            onClick={run}
          >
            <Icon />
            {label}
          </button>
        ))}
      </div>
      {dialog === "details" && <DetailsDialog task={task} pull={pull} onClose={close} />}
      {dialog === "merge" && <MergeDialog task={task} pull={pull} work={work} onClose={close} />}
    </section>
  );
}
