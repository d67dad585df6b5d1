/** Choosing the lines for a comment: by a click, a drag, a click with Shift, or Shift and the arrow keys. */

import { useRef, useState, type MouseEvent, type PointerEvent } from "react";
import type { Span } from "../diff/CodeLine";
import type { FileLines } from "./comparisons";
import type { Row } from "./rows";

interface Point {
  path: string;
  diff: FileLines;
  index: number;
}

/** The index of the row that an element is in. */
export function rowAround(target: EventTarget | null) {
  const index = (target as Element | null)?.closest<HTMLElement>("[data-index]")?.dataset.index;
  return index === undefined ? undefined : Number(index);
}

export type Selection = ReturnType<typeof useSelection>;

export function useSelection(rows: Row[], comment: (point: Point, lines: Span) => void) {
  const [ends, setEnds] = useState<[Point, Point]>();
  const clicked = useRef<Point>(undefined);
  const pressed = useRef<Point>(undefined);

  function pointAt(target: EventTarget | null): Point | undefined {
    const row = rows[rowAround(target) ?? -1];
    const button = (target as Element | null)?.closest(".diff-line")?.querySelector("button");
    return row?.type === "line" && button
      ? { path: row.file.path, diff: row.diff, index: Number(button.dataset.line) }
      : undefined;
  }
  const isNumber = (target: EventTarget) => (target as Element).closest("button.diff-number") !== null;
  const between = (a: Point, b: Point): Span => [Math.min(a.index, b.index), Math.max(a.index, b.index) + 1];

  function finish(from: Point | undefined, to: Point) {
    setEnds(undefined);
    clicked.current = from?.diff === to.diff ? from : to;
    comment(to, between(clicked.current, to));
  }

  const handlers = {
    onClick({ target, shiftKey }: MouseEvent) {
      const point = isNumber(target) ? pointAt(target) : undefined;
      if (point) finish(ends?.[0] ?? (shiftKey ? clicked.current : point), point);
    },
    onPointerDown({ target, pointerType, button }: PointerEvent) {
      setEnds(undefined);
      pressed.current =
        pointerType === "mouse" && button === 0 && isNumber(target) ? pointAt(target) : undefined;
    },
    onPointerOver({ target, buttons }: PointerEvent) {
      if (buttons !== 1) pressed.current = undefined;
      const [from, to] = [pressed.current, pressed.current && pointAt(target)];
      if (from && to?.diff === from.diff) setEnds(to.index === from.index ? undefined : [from, to]);
    },
    onPointerUp() {
      if (pressed.current && ends) finish(...ends);
      pressed.current = undefined;
    },
  };

  return {
    handlers,
    /** The selected lines, if some are in this row. */
    within(row: Row & { type: "line" }) {
      const span = ends && ends[0].diff === row.diff ? between(...ends) : undefined;
      return span && row.cells.some((line) => line && span[0] <= line.index && line.index < span[1])
        ? span
        : undefined;
    },
    /** From where it began, or else from the line that has the focus. */
    extend(focused: EventTarget, row: Row) {
      const from = ends?.[0] ?? pointAt(focused);
      const line = row.type === "line" && row.diff === from?.diff ? row.cells.findLast(Boolean) : undefined;
      if (from && line) setEnds([from, { ...from, index: line.index }]);
    },
    clear: () => setEnds(undefined),
  };
}
