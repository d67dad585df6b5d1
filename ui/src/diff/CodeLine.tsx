import "../markdown/highlight.css";
import { Fragment } from "react";
import { useStore } from "zustand";
import { hasHidden, Visible } from "../kit/Visible";
import type { Colours, Run } from "./colours";

const LONGEST_COLOURED = 1000;
const LONGEST_SHOWN = 10_000;

export type Span = [start: number, end: number];

interface Props {
  text: string;
  colours: Colours;
  /** Its number in the file that the colours are of. */
  number: number;
  marks?: Span[];
}

/** One line of a file in its colours, with some of its words marked. */
export function CodeLine({ text: whole, colours, number, marks = [] }: Props) {
  const runs = useStore(colours, (lines) => lines[number - 1]);
  const text = whole.replace(/\r$/, "").slice(0, LONGEST_SHOWN);
  const coloured: Run[] = runs && text.length <= LONGEST_COLOURED ? JSON.parse(runs) : [];
  const hides = hasHidden(text);
  return (
    <code>
      {pieces(text.length, coloured, marks).map(({ start, end, className }) => {
        const piece = hides ? <Visible text={text.slice(start, end)} /> : text.slice(start, end);
        return className ? (
          <span key={start} className={className}>
            {piece}
          </span>
        ) : (
          <Fragment key={start}>{piece}</Fragment>
        );
      })}
      {whole.length > LONGEST_SHOWN && (
        <span className="tag">{(whole.length - LONGEST_SHOWN).toLocaleString()} more characters</span>
      )}
    </code>
  );
}

/** Cuts a line wherever its colour or its marking changes. */
function pieces(length: number, runs: Run[], marks: Span[]) {
  let passed = 0;
  const ends = runs.map(([length]) => (passed += length));
  const cuts = [...new Set([...ends, ...marks.flat(), length])].filter((cut) => cut > 0 && cut <= length);
  return cuts
    .sort((a, b) => a - b)
    .map((end, index) => {
      const start = cuts[index - 1] ?? 0;
      const colour = runs[ends.findIndex((end) => end > start)]?.[1] ?? "";
      const marked = marks.some(([from, to]) => from <= start && start < to);
      return { start, end, className: marked ? `diff-word ${colour}` : colour };
    });
}
