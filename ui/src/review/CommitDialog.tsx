/** What to commit or merge, and with which message. */

import "./commit.css";
import { LoaderCircle, Sparkles } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { Changes, Task } from "../generated/host";
import { useCall } from "../host/useCall";
import { useCan } from "../host/useCan";
import { Form, Refusal } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { isSendKey } from "../kit/textarea";
import { useKept, useWork } from "../pending/hooks";
import { useWorkspaceId } from "../tasks/useWorkspaceId";
import { count } from "../tasks/words";
import { CommitFiles } from "./CommitFiles";
import { useRecipient } from "./useRecipient";

export interface Wish {
  message: string;
  /** Absent for all that is uncommitted. */
  paths?: string[];
  squash: boolean;
  /** Forgets what was typed and chosen. */
  onCommitted(): void;
}

interface Props {
  kind: "commit" | "merge";
  folder: string;
  task?: Task;
  changes: Changes;
  onSubmit(wish: Wish): void;
  onClose(): void;
}

const NONE: string[] = [];
const UNCOMMITTED = { type: "uncommitted" } as const;

export function CommitDialog({ kind, folder, task, changes, onSubmit, onClose }: Props) {
  const { host, platform } = useReins();
  const { session, address } = useRecipient(folder, task);
  const title = useApp(
    ({ sessions }) =>
      task && sessions.findLast((it) => it.task === task.id && it.title && !it.purpose)?.title,
  );
  const workspace = useWorkspaceId(folder);
  const [typed, setTyped] = useKept<string | undefined>(`commit ${workspace}`, undefined);
  const [leftOut, setLeftOut] = useKept(`left out ${workspace}`, NONE);
  const [prefersSquash, setPrefersSquash] = useState(platform.preferences.get("squash") === "true");
  const drafting = useWork(`draft ${folder}`, "Commit message");
  const [drafts, squashes, chooses] = [useCan("draft_commit"), useCan("squash_task"), useCan("commit_files")];

  const choosing = kind === "commit" && chooses && !changes.merging;
  const listed = useCall("list_scope_files", choosing ? { folder, scope: UNCOMMITTED } : null, changes);
  const files = listed.value?.files ?? [];
  const chosen = files.filter(({ path }) => !leftOut.includes(path));
  const paths =
    chosen.length < files.length
      ? chosen.flatMap(({ path, from }) => (from ? [from, path] : [path]))
      : undefined;

  const squash = kind === "merge" && squashes && prefersSquash;
  const dirty = changes.uncommitted > 0 || changes.merging;
  const needsMessage = dirty || squash;
  const suggested =
    changes.merging && !squash
      ? `Merge branch '${task?.base ?? changes.branch}'`
      : (squash || changes.ahead === 0) && title;
  const message = typed ?? (suggested || "");
  // Until the files are listed, those that were left out earlier would be committed too.
  const isChosen = paths?.length !== 0 && (!choosing || leftOut.length === 0 || listed.value !== undefined);
  const ready = isChosen && (!needsMessage || message.trim() !== "");

  function onCommitted() {
    setTyped(undefined);
    setLeftOut(NONE);
  }
  const submit = () => ready && onSubmit({ message, paths, squash, onCommitted });

  const draft = () =>
    drafting.run("Drafting", async () => {
      const [before, agent] = [typed, session ? undefined : address().agent];
      const text = await (squash && task
        ? host.call("draft_squash", { task: task.id, agent })
        : host.call("draft_commit", { folder, paths, agent }));
      // What was typed meanwhile stays, after the draft.
      setTyped((now) => (now === before || !now ? text : `${text}\n\n${now}`));
      return undefined;
    });

  function setSquash(wanted: boolean) {
    setPrefersSquash(wanted);
    platform.preferences.set("squash", String(wanted));
  }

  const all = `Commits ${count(changes.uncommitted, "file")}, untracked ones included`;
  return (
    <Modal title={kind === "merge" ? `Merge into ${task?.base}` : "Commit"} onClose={onClose}>
      <Form onSubmit={submit}>
        {choosing ? (
          <CommitFiles
            files={files}
            unlisted={listed.value?.unlisted ?? 0}
            leftOut={leftOut}
            onChange={setLeftOut}
          />
        ) : (
          <p className="muted">
            {squash
              ? `Gives ${task?.base} one commit with all of the task's changes. With a conflict, it is not changed.`
              : dirty
                ? `${all}${kind === "merge" ? ", then merges" : ""}.`
                : `Merges ${count(changes.ahead, "commit")}. With a conflict, nothing is changed.`}
          </p>
        )}
        {kind === "merge" && squashes && (
          <label className="commit-choice">
            <input type="checkbox" checked={squash} onChange={(event) => setSquash(event.target.checked)} />
            Squash into one commit
          </label>
        )}
        {needsMessage && (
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
        <Refusal error={listed.error ?? (drafting.outcome && { message: drafting.outcome.text })} />
        <footer>
          {needsMessage && drafts && (
            <button
              type="button"
              className="button quiet commit-draft"
              disabled={!!drafting.doing || !isChosen}
              onClick={draft}
            >
              {drafting.doing ? <LoaderCircle className="spin" /> : <Sparkles />}
              {drafting.doing ? "Drafting…" : "Draft with the agent"}
            </button>
          )}
          <button className="button primary" data-autofocus={!needsMessage || undefined} disabled={!ready}>
            {kind === "commit"
              ? "Commit"
              : squash
                ? "Squash and merge"
                : dirty
                  ? "Commit and merge"
                  : "Merge"}
          </button>
        </footer>
      </Form>
    </Modal>
  );
}
