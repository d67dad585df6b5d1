/** What is done with the changes, under the pane and under the review's tab alike. */

import { Waiting } from "../pending/Waiting";
import { PullRequestBar } from "../pulls/PullRequestBar";
import { Actions } from "./Actions";
import { Discards } from "./Discards";
import { OutcomeNote } from "./Outcome";
import { SendComments } from "./SendComments";
import { FollowLines } from "./useComments";
import type { Reviewing } from "./useReviewing";

export function ReviewFoot({ reviewing }: { reviewing: Reviewing }) {
  const { folder, task, changes, discards = [], work, comments } = reviewing;
  const commented = [...new Set(comments.all.map(({ path }) => path))];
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
          {discards.length > 0 && <Discards folder={folder} discards={discards} work={work} />}
          <SendComments folder={folder} task={task} comments={comments} work={work} />
          {task && <PullRequestBar task={task} changes={changes} work={work} />}
          <Actions folder={folder} task={task} changes={changes} work={work} />
        </>
      )}
    </footer>
  );
}
