/** Commit, merge and push. */

import { ArrowDownToLine, ArrowUpFromLine, GitCommitHorizontal, GitMerge } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { Changes, Task } from "../generated/host";
import { Form } from "../kit/Form";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import { isSendKey } from "../kit/textarea";
import { useKept, type Work } from "../pending/hooks";
import type { Outcome } from "../pending/work";
import { count } from "../tasks/words";
import { MergeUnderWay } from "./MergeUnderWay";
import { unlessWarned } from "./Outcome";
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
  const title = useApp(
    ({ sessions }) => task && sessions.findLast((it) => it.task === task.id && it.title)?.title,
  );
  const [dialog, setDialog] = useState<"commit" | "merge">();
  const [typed, setTyped] = useKept<string | undefined>(`commit ${folder}`, undefined);
  const suggested = changes.merging
    ? `Merge branch '${task?.base ?? changes.branch}'`
    : changes.ahead === 0 && title;
  const message = typed ?? (suggested || "");
  const dirty = changes.uncommitted > 0 || changes.merging;
  const busy = !!work.doing;

  const commit = () =>
    unlessWarned("Commit anyway", async (accepted) => {
      await host.call("commit_changes", { folder, message, accepted });
      setTyped(undefined);
      return { text: "Committed." };
    });

  async function update({ id, base }: Task): Promise<Outcome> {
    const merge = await host.call("update_from_base", { task: id });
    if (merge.type === "merged") return { text: `The task now has all of ${base}.` };
    return { tone: "conflict", text: `Updating from ${base} left conflicts in the task's files.` };
  }

  /** The job reports how it went. */
  async function handOver({ id, base }: Task) {
    const merge = await host.call("update_from_base", { task: id });
    if (merge.type === "merged") return { text: `The task now has all of ${base}.` };
    const done = "The agent has the conflicts. Review its work, then commit and merge.";
    void work.send({ type: "tell", to: address(), text: merge.prompt, done });
    return undefined;
  }

  const merge = (task: Task) =>
    unlessWarned("Merge anyway", async (accepted): Promise<Outcome> => {
      const merge = await host.call("merge_task", {
        task: task.id,
        message: dirty ? message : null,
        accepted,
      });
      if (dirty) setTyped(undefined);
      if (merge.type === "conflicts")
        return {
          tone: "conflict",
          text: `Conflicts in ${count(merge.files.length, "file")}. Nothing was merged.`,
          output: merge.files.join("\n"),
          next: { label: "Hand to the agent", run: () => handOver(task) },
        };
      async function remove() {
        await host.call("remove_task", { task: task.id, force: false });
        return undefined;
      }
      return { text: `Merged into ${task.base}.`, next: { label: "Remove task", run: remove } };
    });

  const push = () =>
    unlessWarned("Push anyway", async (accepted) => ({
      text: `Pushed to ${await host.call("push_branch", { folder, accepted })}.`,
    }));

  function submit() {
    if (dirty && !message.trim()) return;
    setDialog(undefined);
    void (task && dialog === "merge"
      ? work.run("Merging", () => merge(task))
      : work.run("Committing", commit));
  }

  return (
    <div className="review-actions">
      {changes.merging && (
        <MergeUnderWay
          folder={folder}
          changes={changes}
          work={work}
          onHandOver={task && (() => work.run("Sending", () => handOver(task)))}
        />
      )}
      <button
        type="button"
        className="button quiet"
        disabled={busy}
        onClick={() => work.run("Pushing", push)}
      >
        <ArrowUpFromLine />
        Push
      </button>
      {task && changes.behind > 0 && !changes.merging && (
        <IconButton
          icon={ArrowDownToLine}
          label={`Update from ${task.base}`}
          disabled={busy}
          onClick={() => work.run("Updating", () => update(task))}
        />
      )}
      <button
        type="button"
        className="button push-right"
        disabled={busy || !dirty}
        onClick={() => setDialog("commit")}
      >
        <GitCommitHorizontal />
        Commit…
      </button>
      {task && (
        <button
          type="button"
          className="button"
          disabled={busy || (!dirty && changes.ahead === 0)}
          onClick={() => setDialog("merge")}
        >
          <GitMerge />
          Merge…
        </button>
      )}
      {dialog && (
        <Modal
          title={dialog === "merge" ? `Merge into ${task?.base}` : "Commit"}
          onClose={() => setDialog(undefined)}
        >
          <Form onSubmit={submit}>
            <p className="muted">
              {dirty
                ? `Commits ${count(changes.uncommitted, "file")}, untracked ones included${dialog === "merge" ? ", then merges" : ""}.`
                : `Merges ${count(changes.ahead, "commit")}. With a conflict, nothing is changed.`}
            </p>
            {dirty && (
              <textarea
                className="input"
                aria-label="Commit message"
                placeholder="Commit message"
                rows={4}
                data-autofocus
                value={message}
                onFocus={(event) => typed === undefined && event.target.select()}
                onChange={(event) => setTyped(event.target.value)}
                onKeyDown={(event) => isSendKey(event) && (event.metaKey || event.ctrlKey) && submit()}
              />
            )}
            <footer>
              <button
                className="button primary"
                data-autofocus={!dirty || undefined}
                disabled={dirty && !message.trim()}
              >
                {dialog === "commit" ? "Commit" : dirty ? "Commit and merge" : "Merge"}
              </button>
            </footer>
          </Form>
        </Modal>
      )}
    </div>
  );
}
