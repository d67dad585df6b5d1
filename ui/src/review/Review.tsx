/** The changes pane: the list of changed files, the diff of the chosen one, and the actions under both. */

import "./review.css";
import { CircleCheck, CircleX, Files, GitBranch, GitMerge, Maximize2 } from "lucide-react";
import { useState } from "react";
import { useHint } from "../app/commands";
import { useReins } from "../app/context";
import { useNarrow } from "../app/media";
import { LineCount } from "../diff/LineCount";
import type { Changes, Task } from "../generated/host";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { count } from "../tasks/words";
import { FileList, totalOf } from "./FileList";
import { FileView } from "./FileView";
import { ReviewFoot } from "./ReviewFoot";
import { ALL_CHANGES, useReviewing } from "./useReviewing";

export function Review({ folder, task }: { folder: string; task?: Task }) {
  const reviewing = useReviewing(folder, task);
  const { changes, error, comments } = reviewing;
  const [chosen, choose] = useState<string>();
  const file = changes?.files.find(({ path }) => path === chosen) ?? changes?.files[0];
  // The first file stays in view when another takes its place at the top.
  if (file && file.path !== chosen) choose(file.path);

  return (
    <section className="review" aria-label="Changes">
      {error && (
        <Empty
          icon={error.code === "not_repository" ? GitBranch : CircleX}
          title={error.code === "not_repository" ? "Not a git repository" : "Cannot list the changes"}
          text={error.message}
        />
      )}
      {!changes && !error && <p className="loading">Looking for changes…</p>}
      {changes && (
        <>
          <Summary space={reviewing.space} changes={changes} task={task} />
          {file ? (
            <>
              <FileList changes={changes} chosen={file.path} comments={comments.all} onChoose={choose} />
              <FileView key={file.path} reviewing={reviewing} file={file} />
            </>
          ) : task?.state === "merged" ? (
            <Empty
              icon={GitMerge}
              title={`Merged into ${task.base}`}
              text="Remove the task, or go on working in it."
            />
          ) : (
            <Empty icon={CircleCheck} title="No changes" text="Edits show here as they are made." />
          )}
        </>
      )}
      <ReviewFoot reviewing={reviewing} showsStrays />
    </section>
  );
}

function Summary({ space, changes, task }: { space: string; changes: Changes; task?: Task }) {
  const { show } = useReins();
  const [narrow, key] = [useNarrow(), useHint("review")];
  const { files, unlisted, branch, behind } = changes;
  const against = task ? `against ${task.base}` : branch ? `uncommitted on ${branch}` : "uncommitted";
  return (
    <header className="review-head">
      <h2>{count(files.length + unlisted, "change")}</h2>
      <span className="muted truncate">
        {against}
        {behind > 0 && ` · ${count(behind, "commit")} behind`}
      </span>
      <LineCount className="push-right" lines={totalOf(files)} />
      {narrow && <IconButton icon={Files} label="Files" onClick={() => show({ type: "files", space })} />}
      <IconButton
        icon={Maximize2}
        label="Open the review"
        title={`Open the review ${key ?? ""}`}
        onClick={() => show({ type: "review", space, scope: ALL_CHANGES })}
      />
    </header>
  );
}
