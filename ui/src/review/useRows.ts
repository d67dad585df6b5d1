import { useMemo } from "react";
import type { Span } from "../diff/CodeLine";
import type { Change } from "../generated/host";
import type { Comment } from "./comments";
import type { Loaded } from "./comparisons";
import { rowOf, rowsOf, type Row } from "./rows";

const HEAD_PX = 36;
const NONE: never[] = [];

interface Input {
  files: Change[];
  loaded: Loaded;
  split: boolean;
  current: boolean;
  revealed: ReadonlyMap<string, Span[]>;
  comments: Comment[];
  /** The files that show only their heads. Without it, no file has a head. */
  folded?: ReadonlySet<string>;
}

const made = new WeakMap<Change, { from: unknown[]; rows: Row[] }>();

function remembered(file: Change, from: unknown[], make: () => Row[]) {
  const last = made.get(file);
  if (last?.from.every((value, index) => value === from[index])) return last.rows;
  const rows = make();
  made.set(file, { from, rows });
  return rows;
}

/** The rows of all files. A file's rows are made again only when they would differ, so not as a comment is typed. */
export function useRows({ files, loaded, split, current, revealed, comments, folded }: Input) {
  const anchors = JSON.stringify(comments.map((comment) => ({ ...comment, text: "" })));
  return useMemo(() => {
    const all: Comment[] = JSON.parse(anchors);
    const rows: Row[] = [];
    for (const file of files) {
      const [compared, isFolded] = [loaded.get(file.path)?.compared, folded?.has(file.path)];
      const comments = all.filter(({ path }) => path === file.path);
      const wishes = { split, current, comments, revealed: revealed.get(file.path) ?? NONE };
      const from = [compared, isFolded, split, current, wishes.revealed, comments.length > 0 && anchors];
      const own = remembered(file, from, () => [
        ...(folded ? [rowOf(file, "head", HEAD_PX, { type: "head" })] : []),
        ...(isFolded ? [] : rowsOf(file, compared, wishes)),
      ]);
      for (const row of own) rows.push(row);
    }
    return rows;
  }, [files, loaded, split, current, revealed, anchors, folded]);
}
