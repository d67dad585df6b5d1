/** What is done with the changes, under the pane and under the review's tab alike. */

import { Waiting } from "../pending/Waiting";
import { PullRequestBar } from "../pulls/PullRequestBar";
import { Actions } from "./Actions";
import { CommentBox } from "./CommentBox";
import { Discards } from "./Discards";
import { OutcomeNote } from "./Outcome";
import { SendComments } from "./SendComments";
import { FollowLines } from "./useComments";
import type { Reviewing } from "./useReviewing";

interface Props {
  reviewing: Reviewing;
  /** Whether to list the comments on files that have no changes, and so no diff to stand in. */
  showsStrays: boolean;
}

export function ReviewFoot({ reviewing, showsStrays }: Props) {
  const { folder, task, changes, discards = [], work, comments } = reviewing;
  const commented = [...new Set(comments.all.map(({ path }) => path))];
  const strays = comments.all.filter(({ path }) => !changes?.files.some((file) => file.path === path));
  return (
    <footer className="review-foot">
      <OutcomeNote work={work} />
      <Waiting work={work} />
      {changes && (
        <>
          {commented.map((path) => (
            <FollowLines
              key={path}
              folder={folder}
              path={path}
              file={changes.files.find((it) => it.path === path)}
              follow={comments.follow}
            />
          ))}
          {showsStrays && strays.length > 0 && (
            <div className="review-strays" role="group" aria-label="Comments on files with no changes">
              {strays.map((comment) => (
                <CommentBox key={comment.id} comment={comment} comments={comments} named />
              ))}
            </div>
          )}
          {discards.length > 0 && <Discards folder={folder} discards={discards} work={work} />}
          <SendComments folder={folder} task={task} comments={comments} work={work} />
          {task && <PullRequestBar task={task} changes={changes} work={work} />}
          <Actions folder={folder} task={task} changes={changes} work={work} />
        </>
      )}
    </footer>
  );
}
