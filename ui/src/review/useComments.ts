/** A folder's comments. They are kept on this device, for all of its tabs, until an agent has them. */

import { useCallback, useEffect, useMemo, useState } from "react";
import { readDiff, type DiffLine } from "../diff/lines";
import type { Change } from "../generated/host";
import { randomKey } from "../host/connection";
import { useCall } from "../host/useCall";
import { useKept, type Work } from "../pending/hooks";
import { linesAround, moved, type Comment } from "./comments";

export type Comments = ReturnType<typeof useComments>;

export function useComments(folder: string, work: Work) {
  const key = `comments ${folder}`;
  const [kept, setKept] = useKept<Comment[]>(key, []);
  // An empty comment shows only where it is being written.
  const [writing, setWriting] = useState<string>();
  const all = useMemo(() => kept.filter(({ id, text }) => text.trim() || id === writing), [kept, writing]);

  return {
    key,
    all,
    /** It is on its way, so an edit would be lost. */
    isSending: ({ id }: Comment) =>
      work.waiting.some(({ job }) => job.type === "tell" && job.clears?.ids.includes(id)),
    add: useCallback(
      (path: string, line: DiffLine, lines: DiffLine[]) => {
        const comment = {
          id: randomKey(),
          path,
          line,
          around: linesAround(lines, lines.indexOf(line)),
          text: "",
        };
        setWriting(comment.id);
        setKept((all) => [...all.filter(({ text }) => text.trim()), comment]);
      },
      [setKept],
    ),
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
  const { value, fresh } = useCall("read_diff", file ? { folder, path, from: file.from } : null, file?.stamp);
  const hunks = !file ? "" : fresh && value?.type === "text" ? value.hunks : undefined;
  useEffect(() => {
    if (hunks !== undefined) follow(path, readDiff(hunks));
  }, [follow, path, hunks]);
  return null;
}
