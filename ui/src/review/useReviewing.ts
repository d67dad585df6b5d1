/** What the changes pane and the review's tab have in common: a folder's changes, its comments, and its actions. */

import { useReins } from "../app/context";
import type { Change, HunkRange, ReviewScope, Task } from "../generated/host";
import { splitPath } from "../kit/paths";
import { useWork } from "../pending/hooks";
import { bringBack } from "./Discards";
import { useChanges } from "./useChanges";
import { useComments } from "./useComments";

export const ALL_CHANGES: ReviewScope = { type: "all" };
export const isOnDisk = ({ type }: ReviewScope) => type === "all" || type === "uncommitted";

export type Reviewing = ReturnType<typeof useReviewing>;

export function useReviewing(folder: string, task: Task | undefined) {
  const { host, show } = useReins();
  const state = useChanges(folder, { gone: task?.state === "missing" || task?.state === "removed" });
  const work = useWork(`review ${folder}`, task?.name ?? splitPath(folder)[1]);
  const comments = useComments(folder, work);
  const space = task?.id ?? folder;

  const discard = (what: string, path: string, call: () => Promise<string>) =>
    work.run("Discarding", async () => {
      const id = await call();
      return {
        text: `Discarded ${what}.`,
        next: { label: "Undo", run: () => bringBack(host, folder, { id, path }) },
      };
    });

  return {
    ...state,
    folder,
    task,
    space,
    work,
    comments,
    open: ({ path }: Change, line?: number) => show({ type: "files", space, file: { path, line } }),
    discardFile: (scope: ReviewScope, { path }: Change) =>
      discard(path, path, () => host.call("discard_file", { folder, path, scope })),
    discardHunk: (scope: ReviewScope, { path, from }: Change, hunk: HunkRange) =>
      discard(`a hunk of ${path}`, path, () =>
        host.call("discard_hunk", { folder, scope, file: { path, from }, hunk }),
      ),
  };
}
