/** The diffs of any number of files in one scroll. Only the rows in view are drawn, and only their files are read. */

import "../diff/diff.css";
import "./diffs.css";
import { defaultRangeExtractor, useVirtualizer, type Range } from "@tanstack/react-virtual";
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from "react";
import { useStore } from "zustand";
import { useLink, useReins } from "../app/context";
import type { Span } from "../diff/CodeLine";
import { Picture } from "../diff/Picture";
import type { Change, ReviewScope } from "../generated/host";
import { CommentBox } from "./CommentBox";
import { createComparisons, type FileLines } from "./comparisons";
import { isStop, onDiffKey } from "./diffKeys";
import { Bar, LineRow } from "./DiffRow";
import { LINE_PX, type Row } from "./rows";
import { isOnDisk, type Reviewing } from "./useReviewing";
import { useRows } from "./useRows";
import { rowAround, useSelection } from "./useSelection";

/** So many files after those in view are read ahead. */
const AHEAD = 8;

/** A file, and the key of the row that was at the top when the person left it. */
export interface Place {
  path: string;
  row?: string;
  /** How many pixels of that row had scrolled out of sight. */
  offset?: number;
}

/** For several files, each under a head that stays at the top while its file is in view. */
export interface Heads {
  folded: ReadonlySet<string>;
  draw(file: Change): ReactNode;
  /** The file to bring to the top. A new object goes there again. */
  target?: Place;
  onTop(path: string): void;
  onLeave(place: Place): void;
  onViewed(file: Change): void;
}

interface Props {
  label: string;
  reviewing: Reviewing;
  /** It must not change. Give the view another `key`. */
  scope: ReviewScope;
  files: Change[];
  split: boolean;
  heads?: Heads;
}

export function Diffs({ label, reviewing, scope, files, split, heads }: Props) {
  const { host } = useReins();
  const { folder, comments } = reviewing;
  const online = useLink((link) => link.status === "online");
  const [comparisons] = useState(() => createComparisons(host, folder, scope));
  const loaded = useStore(comparisons.store);
  const [revealed, setRevealed] = useState<ReadonlyMap<string, Span[]>>(new Map());
  const [current, folded] = [isOnDisk(scope), heads?.folded];
  const rows = useRows({ files, loaded, split, current, revealed, comments: comments.all, folded });
  const selection = useSelection(rows, ({ path, diff }, span) => comments.add(path, diff.lines, span));

  // The row with the focus stays drawn wherever the person scrolls, or the keyboard would lose its place.
  const [held, hold] = useState<{
    key: string;
    block?: ScrollLogicalPosition;
    focus?: boolean;
    offset?: number;
  }>();
  const heldAt = useMemo(() => (held ? rows.findIndex(({ key }) => key === held.key) : -1), [rows, held]);
  const headsAt = useMemo(() => indexHeads(rows), [rows]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => rows[index]?.height ?? LINE_PX,
    rangeExtractor: useCallback(
      (range: Range) => {
        const kept = [headsAt.get(rows[range.startIndex]?.file.path) ?? -1, heldAt].filter(
          (index) => index >= 0,
        );
        return [...new Set([...kept, ...defaultRangeExtractor(range)])].sort((a, b) => a - b);
      },
      [rows, headsAt, heldAt],
    ),
    overscan: 12,
    // This keeps the top row in place as files are read above it. The threshold stops it from sticking to the end.
    anchorTo: "end",
    scrollEndThreshold: -1,
  });
  const shown = list.getVirtualItems();
  const { startIndex: top = 0, endIndex: bottom = 0 } = list.range ?? {};
  const [first, last] = [rows[top]?.file, rows[bottom]?.file];

  useEffect(() => {
    if (!online || !first || !last) return;
    const [from, to] = [files.indexOf(first), files.indexOf(last) + 1];
    const open = (files: Change[]) => files.filter(({ path }) => !folded?.has(path));
    const near = [...files.slice(to, to + AHEAD), ...files.slice(Math.max(from - 2, 0), from)];
    void comparisons.want(open(files.slice(from, to)), open(near));
  }, [comparisons, online, files, folded, first, last, loaded]);

  const goTo = (index: number, block: ScrollLogicalPosition, focus = true, offset = 0) =>
    hold({ key: rows[index]?.key ?? "", block, focus, offset });
  const arrive = useEffectEvent((block: ScrollLogicalPosition) => {
    const view = scroller.current;
    const row = view?.querySelector<HTMLElement>(`[data-index="${heldAt}"]`);
    if (!view || !row) return;
    const control =
      [...row.querySelectorAll<HTMLElement>(".diff-number")].at(-1) ?? row.querySelector("button");
    if (held?.focus) (control ?? view).focus({ preventScroll: true });
    // A head that has stuck is not where its file begins.
    const start = Math.ceil(list.measurementsCache[heldAt]?.start ?? 0);
    if (block === "start" || (rows[heldAt]?.type === "head" && start < view.scrollTop))
      list.scrollToOffset(start + (held?.offset ?? 0));
    else row.scrollIntoView({ block });
  });
  // No row is drawn until the view has been measured.
  const drawn = shown.length > 0;
  useLayoutEffect(() => void (drawn && held?.block && arrive(held.block)), [held, drawn]);

  // A row exists only once its file has been read. Until then the file's head stands in for it.
  const target = heads?.target;
  const hasRow = target?.row !== undefined && loaded.has(target.path);
  const [reached, reach] = useState<{ target?: Place; hasRow?: boolean }>({});
  if (target !== reached.target || (hasRow && !reached.hasRow)) {
    reach({ target, hasRow });
    const row = hasRow ? rows.findIndex(({ key }) => key === target.row) : -1;
    const index = row >= 0 ? row : headsAt.get(target?.path);
    if (index !== undefined) goTo(index, "start", target?.row === undefined, row >= 0 ? target?.offset : 0);
  }
  const leave = useEffectEvent(() => {
    const offset = (list.scrollOffset ?? 0) - (list.measurementsCache[top]?.start ?? 0);
    if (first) heads?.onLeave({ path: first.path, row: rows[top]?.key, offset });
  });
  useEffect(() => () => leave(), []);
  const report = useEffectEvent((path: string) => heads?.onTop(path));
  const topPath = first?.path;
  useEffect(() => void (topPath !== undefined && report(topPath)), [topPath]);

  const discard = (file: Change, { version }: FileLines, [start, end]: Span) =>
    reviewing.discardHunk(scope, file, { version, start, end });
  const keys = { rows, top, selection, goTo, discard, open: reviewing.open, view: heads?.onViewed };

  function draw(row: Row, index: number) {
    const { file } = row;
    switch (row.type) {
      case "head":
        return heads?.draw(file);
      case "waiting":
        return <div style={{ height: row.height }} />;
      case "note":
        return (
          <p className="review-note">
            <strong>{row.title}.</strong> {row.text}
          </p>
        );
      case "images":
        return (
          <div className="review-images">
            {row.before && <Picture image={row.before} name="Before" />}
            {row.after && <Picture image={row.after} name="After" />}
          </div>
        );
      case "bar":
        return (
          <Bar
            row={row}
            onReveal={(span) =>
              setRevealed((all) => new Map(all).set(file.path, [...(all.get(file.path) ?? []), span]))
            }
            onDiscard={(hunk) => discard(file, row.diff, hunk)}
          />
        );
      case "line":
        return <LineRow row={row} selected={selection.within(row)} />;
      case "comment": {
        const comment = comments.all.find(({ id }) => id === row.id);
        const toLine = () => goTo(Math.max(rows.slice(0, index).findLastIndex(isStop), 0), "nearest");
        const lines = row.outdated ? undefined : row.diff?.lines;
        return comment && <CommentBox comment={comment} lines={lines} comments={comments} onLeave={toLine} />;
      }
    }
  }

  const stuck = headsAt.get(topPath);
  return (
    <div
      ref={scroller}
      className="review-rows"
      role="group"
      aria-label={label}
      data-heads={heads && true}
      tabIndex={0}
      onKeyDown={(event) => onDiffKey(event, keys)}
      onFocus={({ target }) => {
        const key = rows[rowAround(target) ?? -1]?.key;
        if (key) hold((held) => (held?.key === key ? held : { key }));
      }}
      {...selection.handlers}
    >
      <div className="review-sheet" style={{ height: list.getTotalSize() }}>
        {shown.map(({ index, key, start }) => {
          const row = rows[index];
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              data-row={index === stuck ? "stuck" : row?.type}
              style={{ top: index === stuck ? 0 : start }}
            >
              {row && draw(row, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function indexHeads(rows: Row[]) {
  const heads = new Map<string | undefined, number>();
  rows.forEach(({ type, file }, index) => type === "head" && heads.set(file.path, index));
  return heads;
}
