/** Commit, merge and push. */

import { ArrowDownToLine, ArrowUpFromLine, GitCommitHorizontal, GitMerge } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { Changes, Merge, Task } from "../generated/host";
import { Form } from "../kit/Form";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import { isSendKey } from "../kit/textarea";
import { count } from "../tasks/words";
import type { Outcome, Work } from "./Outcome";
import { useListener } from "./useListener";

interface Props {
  folder: string;
  task?: Task;
  changes: Changes;
  work: Work;
}

export function Actions({ folder, task, changes, work }: Props) {
  const { host } = useReins();
  const { tell } = useListener(folder, task);
  const title = useApp(
    ({ sessions }) => task && sessions.findLast((it) => it.task === task.id && it.title)?.title,
  );
  const [dialog, setDialog] = useState<"commit" | "merge">();
  // It outlasts the dialog, so that a refusing hook does not cost the message.
  const [typed, setTyped] = useState<string>();
  const suggested = changes.merging
    ? `Merge branch '${task?.base ?? changes.branch}'`
    : changes.ahead === 0 && title;
  const message = typed ?? (suggested || "");
  const dirty = changes.uncommitted > 0 || changes.merging;
  const busy = !!work.doing;

  async function commit(): Promise<Outcome> {
    await host.call("commit_changes", { folder, message });
    setTyped(undefined);
    return { text: "Committed." };
  }

  async function update({ id, base }: Task, handOver: boolean): Promise<Outcome> {
    const merge = await host.call("update_from_base", { task: id });
    if (merge.type === "merged") return { text: `The task now has all of ${base}.` };
    async function hand() {
      if (merge.type === "conflicts") await tell(merge.prompt);
      return { text: "The agent has the conflicts. Review its work, then commit and merge." };
    }
    return handOver ? hand() : conflicts(merge, "They are marked in the task's files.", hand);
  }

  async function merge(task: Task): Promise<Outcome> {
    if (dirty) await commit();
    const merge = await host.call("merge_task", { task: task.id });
    if (merge.type === "conflicts") return conflicts(merge, "Nothing was merged.", () => update(task, true));
    async function remove() {
      await host.call("remove_task", { task: task.id, force: false });
      return { text: "Removed." };
    }
    return { text: `Merged into ${task.base}.`, next: { label: "Remove task", run: remove } };
  }

  const push = async () => ({ text: `Pushed to ${await host.call("push_branch", { folder })}.` });

  function submit() {
    if (dirty && !message.trim()) return;
    setDialog(undefined);
    void (task && dialog === "merge"
      ? work.run("Merging", () => merge(task))
      : work.run("Committing", commit));
  }

  return (
    <div className="review-actions">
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
          onClick={() => work.run("Updating", () => update(task, false))}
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

function conflicts(
  { files }: Merge & { type: "conflicts" },
  state: string,
  run: () => Promise<Outcome>,
): Outcome {
  const text = `Conflicts in ${count(files.length, "file")}. ${state}`;
  return { tone: "conflict", text, output: files.join("\n"), next: { label: "Hand to the agent", run } };
}
