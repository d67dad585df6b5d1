/** The keyboard in a diff, which is one stop for Tab. */

import type { KeyboardEvent } from "react";
import type { Span } from "../diff/CodeLine";
import type { Change } from "../generated/host";
import type { FileLines } from "./comparisons";
import type { Row } from "./rows";
import { rowAround, type Selection } from "./useSelection";

export const DIFF_KEYS = [
  ["↑ ↓", "Go from line to line. With Shift, select lines"],
  ["← →", "Go to the other side, or along a bar"],
  ["Enter", "Comment on the line or the selection"],
  ["J K", "Next and previous change"],
  ["N P", "Next and previous file"],
  ["V", "Mark the file as viewed, and go to the next"],
  ["O", "Open the file at this line"],
  ["X", "Discard this hunk"],
  ["/", "Filter the files"],
];

export interface KeyActions {
  rows: Row[];
  /** The first row in view. */
  top: number;
  selection: Selection;
  goTo(index: number, block: "nearest" | "center" | "start"): void;
  discard(file: Change, diff: FileLines, hunk: Span): void;
  open(file: Change, line?: number): void;
  view?(file: Change): void;
}

export const isStop = ({ type }: Row) => type === "line" || type === "bar" || type === "head";

export function onDiffKey(event: KeyboardEvent<HTMLElement>, actions: KeyActions) {
  const { rows, top, selection, goTo } = actions;
  const target = event.target as HTMLElement;
  if (target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  // A row that the person has scrolled away from is no place to go on from.
  const [box, view] = [target.getBoundingClientRect(), event.currentTarget.getBoundingClientRect()];
  const focused = box.bottom > view.top && box.top < view.bottom ? rowAround(target) : undefined;
  const at = focused ?? top;
  const row = rows[at];
  if (!row) return;

  function step(
    by: 1 | -1,
    wanted: (row: Row) => boolean,
    block: "nearest" | "center" | "start",
    from = at + by,
  ) {
    for (let index = from, row; (row = rows[index]); index += by) {
      if (!wanted(row)) continue;
      if (event.shiftKey) selection.extend(target, row);
      else selection.clear();
      return goTo(index, block);
    }
  }
  const walk = (by: 1 | -1) => step(by, isStop, "nearest", focused === undefined ? at : at + by);
  // A file that has not been read yet has changes too.
  const isChange = (row: Row) =>
    row.type === "line" ? row.startsChange : !isStop(row) && row.type !== "comment";
  const isHead = ({ type }: Row) => type === "head";
  function sideways(by: number) {
    const buttons = [
      ...(target.closest("[data-index]")?.querySelectorAll<HTMLElement>("button, input") ?? []),
    ];
    buttons[buttons.indexOf(target) + by]?.focus();
  }
  const line = row.type === "line" ? row.cells.findLast(Boolean) : undefined;
  function discard() {
    const bar = rows.slice(0, at + 1).findLast((it) => it.type === "bar" && it.file === row?.file);
    if (focused === undefined || event.repeat || bar?.type !== "bar" || !bar.hunk) return;
    if (bar === row || (line && line.index < bar.hunk[1])) actions.discard(bar.file, bar.diff, bar.hunk);
  }
  const newNumber = () =>
    row.type === "line"
      ? row.diff.lines.slice(line?.index).find(({ kind }) => kind !== "removed")?.number
      : undefined;

  const keys: Record<string, (() => unknown) | undefined> = {
    ArrowDown: () => walk(1),
    ArrowUp: () => walk(-1),
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    Escape: selection.clear,
    j: () => step(1, isChange, "center"),
    k: () => step(-1, isChange, "center"),
    n: () => step(1, isHead, "start"),
    p: () => step(-1, isHead, "start"),
    v: () => event.repeat || actions.view?.(row.file),
    o: () => row.file.kind === "deleted" || actions.open(row.file, newNumber()),
    x: discard,
  };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]?.();
}
