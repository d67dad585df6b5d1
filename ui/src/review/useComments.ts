/** A folder's comments. They are kept on this device, for all of its tabs, until an agent has them. */

import { useCallback, useEffect, useMemo, useState } from "react";
import { useReins } from "../app/context";
import type { Span } from "../diff/CodeLine";
import { readDiff, type DiffLine } from "../diff/lines";
import type { Change, FileEvent } from "../generated/host";
import { randomKey } from "../host/connection";
import { useCall } from "../host/useCall";
import { useKept, type Work } from "../pending/hooks";
import { useWorkspaceId } from "../tasks/useWorkspaceId";
import { anchorAt, moved, place, type Comment } from "./comments";

export type Comments = ReturnType<typeof useComments>;

export function useComments(folder: string, work: Work) {
  const key = `comments ${folder}`;
  const workspace = useWorkspaceId(folder);
  const [kept, setKept] = useKept<Comment[]>(key, []);
  // An empty comment shows only where it is being written.
  const [writing, setWriting] = useState<string>();
  const all = useMemo(
    () =>
      kept.filter((it) => (it.workspace ?? workspace) === workspace && (it.text.trim() || it.id === writing)),
    [kept, workspace, writing],
  );

  return {
    key,
    all,
    /** It is on its way, so an edit would be lost. */
    isSending: ({ id }: Comment) =>
      work.waiting.some(({ job }) => job.type === "tell" && job.clears?.ids.includes(id)),
    add(path: string, lines: DiffLine[], span: Span) {
      const [anchor, id] = [anchorAt(lines, span), randomKey()];
      if (!anchor) return;
      setWriting(id);
      setKept((all) => [
        ...all.filter(({ text }) => text.trim()),
        { ...anchor, id, workspace, path, text: "" },
      ]);
    },
    /** Takes in the line above. The first line of a diff is its header. */
    widen(comment: Comment, lines: DiffLine[]) {
      const span = place(comment, lines);
      const anchor = span && anchorAt(lines, [Math.max(span[0] - 1, 1), span[1]]);
      setKept((all) => all.map((it) => (it.id === comment.id ? { ...it, ...anchor } : it)));
    },
    edit(id: string, text: string) {
      setWriting(id);
      setKept((all) => all.map((it) => (it.id === id ? { ...it, text } : it)));
    },
    remove: ({ id }: Comment) => setKept((all) => all.filter((it) => it.id !== id)),
    follow: useCallback(
      (path: string, lines: DiffLine[]) =>
        setKept((all) => all.map((it) => (it.path === path ? moved(it, lines) : it))),
      [setKept],
    ),
  };
}

interface Props {
  folder: string;
  path: string;
  /** Absent once the file has no changes. */
  file?: Change;
  follow: Comments["follow"];
}

/** Keeps the line numbers of one file's comments current, whether or not that file is on screen. */
export function FollowLines({ folder, path, file, follow }: Props) {
  const asked = file && { folder, scope: { type: "all" as const }, files: [{ path, from: file.from }] };
  const { value: [compared] = [], fresh } = useCall("compare_files", asked ?? null, file?.stamp);
  const hunks = fresh && compared?.type === "lines" ? compared.hunks : undefined;
  useEffect(() => {
    if (hunks !== undefined) follow(path, readDiff(hunks));
  }, [follow, path, hunks]);

  // A file with no changes can still have the lines, as after a commit. It is read once, since an edit lists it again.
  const { host } = useReins();
  const unchanged = !file;
  useEffect(() => {
    if (!unchanged) return undefined;
    const unwatch = host.watch<FileEvent>({
      open: (stream) => host.call("watch_file", { stream, folder, path }),
      event(event) {
        unwatch();
        follow(
          path,
          event.type === "text" ? readDiff(`@@ -1 +1 @@\n ${event.text.replaceAll("\n", "\n ")}`) : [],
        );
      },
      failed: () => follow(path, []),
    });
    return unwatch;
  }, [host, follow, folder, path, unchanged]);
  return null;
}
