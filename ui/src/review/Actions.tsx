/** Push, update, commit and merge. */

import {
  ArrowDownToLine,
  ArrowUpFromLine,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequestArrow,
} from "lucide-react";
import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { Changes, Merge, Task, Update } from "../generated/host";
import { useCan } from "../host/useCan";
import { ActionMenu } from "../kit/Menu";
import { splitPath } from "../kit/paths";
import { usePaletteActions } from "../palette/actions";
import { useWork, type Work } from "../pending/hooks";
import type { Outcome } from "../pending/work";
import { removalProblems } from "../tasks/removal";
import { count } from "../tasks/words";
import { CommitDialog, type Wish } from "./CommitDialog";
import { MergeUnderWay } from "./MergeUnderWay";
import { OutcomeNote, unlessWarned } from "./Outcome";
import { useRecipient } from "./useRecipient";

interface Props {
  folder: string;
  task?: Task;
  changes: Changes;
  work: Work;
}

export function Actions({ folder, task, changes, work }: Props) {
  const { host } = useReins();
  const { address } = useRecipient(folder, task);
  const [dialog, setDialog] = useState<"commit" | "merge">();
  // A remote can take its time, and must not hold up the rest.
  const pushing = useWork(`push ${folder}`, task?.name ?? splitPath(folder)[1]);
  const rebases = useCan("rebase_task");
  const dirty = changes.uncommitted > 0 || changes.merging;
  const busy = !!work.doing;
  // After another action, "Pushed" may no longer be true.
  useEffect(() => {
    if (busy && pushing.outcome && !pushing.outcome.tone) pushing.dismiss();
  }, [busy, pushing]);

  const commit = ({ message, paths, onCommitted }: Wish) =>
    unlessWarned("Commit anyway", async (accepted) => {
      if (paths) await host.call("commit_files", { folder, paths, message, accepted });
      else await host.call("commit_changes", { folder, message, accepted });
      onCommitted();
      return { text: "Committed." };
    });

  /** The job reports how it went. */
  async function handOver(task: Task) {
    const update = await host.call("update_from_base", { task: task.id });
    if (update.type === "merged") return updated(task, update);
    const done = "The agent has the conflicts. Review its work, then commit and merge.";
    void work.send({ type: "tell", to: address(), text: update.prompt, done });
    return undefined;
  }

  /** For conflicts that are not in the task's files yet. */
  const refused = (task: Task, text: string, { files }: Merge & { type: "conflicts" }): Outcome => ({
    tone: "conflict",
    text,
    output: files.join("\n"),
    next: { label: "Hand to the agent", run: () => handOver(task) },
  });

  const update = async (task: Task) => updated(task, await host.call("update_from_base", { task: task.id }));

  const rebase = (task: Task) =>
    unlessWarned("Rebase anyway", async (accepted) => {
      const update = await host.call("rebase_task", { task: task.id, accepted });
      return update.type === "merged" ? updated(task, update) : refused(task, update.summary, update);
    });

  const merge = (task: Task, { message, squash, onCommitted }: Wish) =>
    unlessWarned("Merge anyway", async (accepted): Promise<Outcome> => {
      const merge = await (squash
        ? host.call("squash_task", { task: task.id, message, accepted })
        : host.call("merge_task", { task: task.id, message: dirty ? message : null, accepted }));
      if (squash ? merge.type === "merged" : dirty) onCommitted();
      if (merge.type === "conflicts")
        return refused(task, `Conflicts in ${count(merge.files.length, "file")}. Nothing was merged.`, merge);
      const remove = async () =>
        removalProblems([await host.call("remove_task", { task: task.id, force: false })]);
      return { text: `Merged into ${task.base}.`, next: { label: "Remove task", run: remove } };
    });

  const push = () =>
    unlessWarned("Push anyway", async (accepted) => ({
      text: `Pushed to ${await host.call("push_branch", { folder, accepted })}.`,
    }));

  function startPush() {
    work.dismiss();
    void pushing.run("Pushing", push);
  }

  const [pushes, commits, merges] = [
    !busy && !pushing.doing,
    !busy && dirty,
    !busy && (dirty || changes.ahead > 0),
  ];
  usePaletteActions("Changes", [
    pushes && { label: "Push", icon: ArrowUpFromLine, run: startPush },
    commits && { label: "Commit…", icon: GitCommitHorizontal, run: () => setDialog("commit") },
    task && merges && { label: "Merge…", icon: GitMerge, run: () => setDialog("merge") },
  ]);

  function submit(wish: Wish) {
    setDialog(undefined);
    void (task && dialog === "merge"
      ? work.run("Merging", () => merge(task, wish))
      : work.run("Committing", () => commit(wish)));
  }

  return (
    <div className="review-actions">
      <OutcomeNote work={pushing} />
      {changes.merging && (
        <MergeUnderWay
          folder={folder}
          changes={changes}
          work={work}
          onHandOver={task && (() => work.run("Sending", () => handOver(task)))}
        />
      )}
      <button type="button" className="button quiet" disabled={!pushes} onClick={startPush}>
        <ArrowUpFromLine />
        Push
      </button>
      {task && !changes.merging && (
        <ActionMenu
          label={`Update from ${task.base}`}
          about="Update"
          icon={ArrowDownToLine}
          align="start"
          actions={[
            {
              label: `Fetch, and merge ${task.base} in`,
              icon: GitMerge,
              run: () => work.run("Updating", () => update(task)),
            },
            {
              label: `Fetch, and rebase on ${task.base}`,
              icon: GitPullRequestArrow,
              run: () => work.run("Rebasing", () => rebase(task)),
            },
          ].slice(0, rebases ? 2 : 1)}
        />
      )}
      <button
        type="button"
        className="button push-right"
        disabled={!commits}
        onClick={() => setDialog("commit")}
      >
        <GitCommitHorizontal />
        Commit…
      </button>
      {task && (
        <button type="button" className="button" disabled={!merges} onClick={() => setDialog("merge")}>
          <GitMerge />
          Merge…
        </button>
      )}
      {dialog && (
        <CommitDialog
          kind={dialog}
          {...{ folder, task, changes }}
          onSubmit={submit}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}

function updated({ base }: Task, { type, summary, offline }: Update): Outcome {
  const [cause, ...output] = offline?.split("\n") ?? [];
  // An older host gives no summary.
  const done =
    summary || (type === "merged" ? `Updated from ${base}.` : `Updating from ${base} left conflicts.`);
  return {
    tone: type === "conflicts" || cause ? "conflict" : undefined,
    text: [cause, done].join(" ").trim(),
    output: output.join("\n"),
  };
}
