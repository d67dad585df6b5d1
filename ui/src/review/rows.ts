/** One file's diff as rows: its changes with some lines around them, bars for the lines between, and its comments. */

import type { Span } from "../diff/CodeLine";
import { pairLines } from "../diff/pairs";
import { whyNoDiff } from "../diff/whyNoDiff";
import type { Change, Image } from "../generated/host";
import { place, type Anchor } from "./comments";
import type { Compared, FileLines, Line } from "./comparisons";

const CONTEXT = 3;
export const LINE_PX = 20;
const BAR_PX = 28;

/** Spans are of the lines' indexes. */
export type Body =
  | { type: "head" | "waiting" }
  | { type: "note"; title: string; text?: string }
  | { type: "images"; before: Image | null; after: Image | null }
  | { type: "bar"; diff: FileLines; hidden?: Span; hunk?: Span }
  | { type: "line"; diff: FileLines; cells: (Line | undefined)[]; commented: boolean; startsChange: boolean }
  | { type: "comment"; diff?: FileLines; id: string; outdated: boolean };

/** `height` is a guess. */
export type Row = Body & { key: string; file: Change; height: number };

export interface Wishes {
  split: boolean;
  /** The lines that the person has asked to see, by their numbers in the new file. */
  revealed: Span[];
  comments: (Anchor & { id: string })[];
  /** Whether the files are those on disk, so that hunks can be discarded and comments can have lost their lines. */
  current: boolean;
}

const isChange = (line?: Line) => line?.kind === "added" || line?.kind === "removed";

export const rowOf = (file: Change, name: string, height: number, body: Body): Row => ({
  ...body,
  key: `${name} ${file.path}`,
  file,
  height,
});

export function rowsOf(file: Change, compared: Compared | undefined, wishes: Wishes): Row[] {
  if (!compared) {
    const lines = (file.lines?.added ?? 0) + (file.lines?.removed ?? 0);
    return [rowOf(file, "waiting", (lines + 2 * CONTEXT) * LINE_PX + BAR_PX, { type: "waiting" })];
  }
  const diff = compared.type === "lines" ? compared : undefined;
  const placed = wishes.comments.map((comment) => ({
    id: comment.id,
    span: place(comment, diff?.lines ?? []),
  }));
  const commentRow = ({ id, span }: (typeof placed)[number]) =>
    rowOf(file, id, 44, { type: "comment", diff, id, outdated: !span });
  // A comment whose line has gone stands at the top.
  const rows = wishes.current ? placed.filter(({ span }) => !span).map(commentRow) : [];
  if (compared.type === "images") return [...rows, rowOf(file, "images", 260, compared)];
  if (compared.type !== "lines") return [...rows, rowOf(file, "note", 52, noteOn(compared))];

  const { lines } = compared;
  const spans = placed.flatMap(({ span }) => (span ? [span] : []));
  const hunks = new Map(hunksOf(lines).map((hunk) => [hunk[0], hunk]));
  const shown = lines.map(({ number = 0 }) =>
    wishes.revealed.some(([from, to]) => from <= number && number < to),
  );
  for (const span of [...hunks.values(), ...spans]) shown.fill(true, ...span);
  const isPartial = file.kind !== "added" && file.kind !== "deleted";
  const split = wishes.split && isPartial;

  function addLines(run: Line[]) {
    const all: (Line | undefined)[][] = split ? pairLines(run) : run.map((line) => [line]);
    for (const cells of all) {
      const own = cells.filter((line) => line !== undefined);
      const [first, last] = [own[0], own.at(-1)];
      if (!first || !last || !diff) continue;
      const commented = spans.some(([from, to]) => own.some(({ index }) => from <= index && index < to));
      const startsChange = isChange(first) && !isChange(lines[first.index - 1]);
      const name = `${last.kind} ${last.number ?? last.index}`;
      rows.push(rowOf(file, name, LINE_PX, { type: "line", diff, cells, commented, startsChange }));
      const here = placed.filter(({ span }) => own.some(({ index }) => index + 1 === span?.[1]));
      rows.push(...here.map(commentRow));
    }
  }

  // The first line is the header of the whole.
  for (let start = 1; start < lines.length;) {
    let from = start;
    while (from < lines.length && !shown[from]) from++;
    let to = Math.min(from + 1, lines.length);
    while (shown[to] && !hunks.has(to)) to++;
    const hidden: Span | undefined = from > start ? [start, from] : undefined;
    const hunk = wishes.current && isPartial ? hunks.get(from) : undefined;
    const name = `bar ${lines[from]?.kind} ${lines[from]?.number}`;
    if (hidden || hunk) rows.push(rowOf(file, name, BAR_PX, { type: "bar", diff: compared, hidden, hunk }));
    addLines(lines.slice(from, to));
    start = to;
  }
  return rows;
}

function noteOn(compared: Extract<Compared, { type: "failed" | "no_lines" }>): Body {
  if (compared.type === "failed")
    return { type: "note", title: "Cannot show this file", text: compared.error.message };
  return { type: "note", ...whyNoDiff(compared.why) };
}

/** Changes whose context touches are one hunk, as for git. */
function hunksOf(lines: Line[]) {
  const hunks: Span[] = [];
  for (const { index } of lines.filter(isChange)) {
    const last = hunks.at(-1);
    const [from, to] = [Math.max(index - CONTEXT, 1), Math.min(index + CONTEXT + 1, lines.length)];
    if (last && from <= last[1]) last[1] = to;
    else hunks.push([from, to]);
  }
  return hunks;
}
