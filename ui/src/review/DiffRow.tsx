/** The rows of a diff that hold its lines, and the bars between them. */

import { ArrowDown, ArrowUp, Plus, Undo2, UnfoldVertical } from "lucide-react";
import { memo } from "react";
import { CodeLine, type Span } from "../diff/CodeLine";
import { SIGNS } from "../diff/lines";
import { count } from "../tasks/words";
import type { FileLines, Line } from "./comparisons";
import type { Row } from "./rows";

/** How many hidden lines an arrow shows. */
const STEP = 20;

/** A line's button has its index, and the view that holds the rows handles its clicks. */
export const LineRow = memo(function LineRow({
  row,
  selected,
}: {
  row: Row & { type: "line" };
  selected?: Span;
}) {
  const isSelected = (line?: Line) =>
    line && selected && selected[0] <= line.index && line.index < selected[1];
  return (
    <div className="review-row" data-commented={row.commented || undefined}>
      {row.cells.map((line, side) => (
        <Cell key={side} diff={row.diff} line={line} selected={isSelected(line)} />
      ))}
    </div>
  );
});

function Cell({ diff, line, selected }: { diff: FileLines; line?: Line; selected?: boolean }) {
  if (!line || line.kind === "hunk")
    return (
      <div className="diff-line review-aside" data-kind="hunk">
        {line?.text.startsWith("\\") && line.text.slice(2)}
      </div>
    );
  const removed = line.kind === "removed";
  // On the old side an unchanged line shows its old number, and is still the new file's line.
  const number = diff.lines[line.index]?.number ?? 0;
  return (
    <div className="diff-line" data-kind={line.kind} data-selected={selected || undefined}>
      <button
        type="button"
        className="diff-number"
        tabIndex={-1}
        data-line={line.index}
        aria-label={`Comment on ${removed ? "removed " : ""}line ${number}`}
      >
        <Plus />
        {line.number}
      </button>
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <CodeLine
        text={line.text}
        colours={removed ? diff.before : diff.after}
        number={number}
        marks={diff.words.get(line.index)}
      />
    </div>
  );
}

interface BarProps {
  row: Row & { type: "bar" };
  /** By the lines' numbers. */
  onReveal(lines: Span): void;
  onDiscard(hunk: Span): void;
}

export function Bar({ row: { diff, hidden, hunk }, onReveal, onDiscard }: BarProps) {
  const [start, end] = hidden ?? [0, 0];
  const length = diff.lines.slice(start, end).filter(({ kind }) => kind === "same").length;
  const from = diff.lines[start]?.number ?? 0;
  const changed = hunk && diff.lines.slice(...hunk).find(({ kind }) => kind !== "same");
  const arrow = (Icon: typeof ArrowUp, first: number) => (
    <button
      type="button"
      tabIndex={-1}
      aria-label={`Show lines ${first} to ${first + STEP - 1}`}
      title={`Show ${STEP} more lines`}
      data-repeats
      onClick={() => onReveal([first, first + STEP])}
    >
      <Icon />
    </button>
  );
  return (
    <div className="review-bar">
      {length > STEP && start > 1 && arrow(ArrowDown, from)}
      {length > STEP && end < diff.lines.length && arrow(ArrowUp, from + length - STEP)}
      {length > 0 && (
        <button type="button" tabIndex={-1} onClick={() => onReveal([from, from + length])}>
          <UnfoldVertical />
          Show {count(length, "line")}
        </button>
      )}
      {hunk && (
        <button
          type="button"
          className="push-right"
          tabIndex={-1}
          aria-label={`Discard hunk at line ${changed?.number}`}
          onClick={() => onDiscard(hunk)}
        >
          <Undo2 />
          Discard hunk
        </button>
      )}
    </div>
  );
}
