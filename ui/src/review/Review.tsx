/** The list of changed files, the diff of the chosen one, and the actions under both. */

import "../diff/diff.css";
import "./review.css";
import { CircleCheck, CircleX, GitBranch, GitMerge } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Change, Changes, Task } from "../generated/host";
import { Empty } from "../kit/Empty";
import { splitPath } from "../kit/paths";
import { useWork } from "../pending/hooks";
import { Waiting } from "../pending/Waiting";
import { PullRequestBar } from "../pulls/PullRequestBar";
import { count } from "../tasks/words";
import { Actions } from "./Actions";
import { bringBack, Discards } from "./Discards";
import { LineCount } from "../diff/LineCount";
import { FileList } from "./FileList";
import { FileView } from "./FileView";
import { OutcomeNote } from "./Outcome";
import { SendComments } from "./SendComments";
import { useChanges } from "./useChanges";
import { FollowLines, useComments } from "./useComments";

export function Review({ folder, task }: { folder: string; task?: Task }) {
  const { host } = useReins();
  const {
    changes,
    discards = [],
    error,
  } = useChanges(folder, { gone: task?.state === "missing" || task?.state === "removed" });
  const work = useWork(`review ${folder}`, task?.name ?? splitPath(folder)[1]);
  const comments = useComments(folder, work);
  const commented = [...new Set(comments.all.map(({ path }) => path))];
  const [chosen, choose] = useState<string>();
  const file = changes?.files.find(({ path }) => path === chosen) ?? changes?.files[0];
  // The first file stays in view when another takes its place at the top.
  if (file && file.path !== chosen) choose(file.path);

  const discard = ({ path }: Change) =>
    work.run("Discarding", async () => {
      const id = await host.call("discard_file", { folder, path });
      return {
        text: `Discarded ${path}.`,
        next: { label: "Undo", run: () => bringBack(host, folder, { id, path }) },
      };
    });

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
          <Summary changes={changes} task={task} />
          {commented.map((path) => (
            <FollowLines
              key={path}
              folder={folder}
              path={path}
              file={changes.files.find((it) => it.path === path)}
              follow={comments.follow}
            />
          ))}
          {file ? (
            <>
              <FileList changes={changes} chosen={file.path} comments={comments.all} onChoose={choose} />
              <FileView
                key={file.path}
                folder={folder}
                file={file}
                comments={comments}
                onDiscard={() => discard(file)}
              />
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
      <footer className="review-foot">
        <OutcomeNote work={work} />
        <Waiting work={work} />
        {changes && (
          <>
            {discards.length > 0 && <Discards folder={folder} discards={discards} work={work} />}
            <SendComments folder={folder} task={task} comments={comments} work={work} />
            {task && <PullRequestBar task={task} changes={changes} work={work} />}
            <Actions folder={folder} task={task} changes={changes} work={work} />
          </>
        )}
      </footer>
    </section>
  );
}

function Summary({ changes, task }: { changes: Changes; task?: Task }) {
  const { files, unlisted, branch, behind } = changes;
  const sum = (side: "added" | "removed") => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  const against = task ? `against ${task.base}` : branch ? `uncommitted on ${branch}` : "uncommitted";
  return (
    <header className="review-head">
      <h2>{count(files.length + unlisted, "change")}</h2>
      <span className="muted truncate">
        {against}
        {behind > 0 && ` · ${count(behind, "commit")} behind`}
      </span>
      <LineCount className="push-right" lines={{ added: sum("added"), removed: sum("removed") }} />
    </header>
  );
}
