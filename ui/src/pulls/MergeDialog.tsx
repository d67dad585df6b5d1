import { useState } from "react";
import { useReins } from "../app/context";
import type { MergeMethod, PullRequest, Task } from "../generated/host";
import { useCall } from "../host/useCall";
import { Form, Refusal } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Segmented } from "../kit/Segmented";
import type { Work } from "../pending/hooks";
import { unlessWarned } from "../review/Outcome";

const METHODS: Record<MergeMethod, string> = { merge: "Merge commit", squash: "Squash", rebase: "Rebase" };

interface Props {
  task: Task;
  pull: PullRequest;
  work: Work;
  onClose(): void;
}

/** Merges the commit that it shows, and no later one. */
export function MergeDialog({ task, pull, work, onClose }: Props) {
  const { host } = useReins();
  const { value, error } = useCall("read_pull_request", { task: task.id });
  const [picked, pick] = useState<MergeMethod>();
  const method = picked ?? value?.methods[0];
  const { head, base, checks } = value?.pull_request ?? pull;

  function submit() {
    if (!method) return;
    onClose();
    void work.run("Merging", () =>
      unlessWarned("Merge anyway", async (accepted) => {
        await host.call("merge_pull_request", { task: task.id, method, head, accepted });
        return { text: `Merged #${pull.number} into ${base}.` };
      }),
    );
  }

  return (
    <Modal title={`Merge #${pull.number} into ${base}`} onClose={onClose}>
      <Form onSubmit={submit}>
        <p className="muted">
          At commit {head.slice(0, 7)}. {checks?.summary ?? "No check has been reported"}.
        </p>
        <Refusal error={error} />
        {!value && !error && <p className="loading">Asking GitHub…</p>}
        {value && method && (
          <Segmented
            label="How to merge"
            value={method}
            options={value.methods.map((value) => ({ value, label: METHODS[value] }))}
            onPick={pick}
          />
        )}
        <footer>
          <button className="button primary" disabled={!method}>
            Merge
          </button>
        </footer>
      </Form>
    </Modal>
  );
}
