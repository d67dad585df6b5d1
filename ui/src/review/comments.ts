/** Comments on lines: where they belong as a file changes, and the one message that they become. */

import type { Span } from "../diff/CodeLine";
import type { DiffLine } from "../diff/lines";

interface Spot {
  /** The line where it was last seen. */
  line: DiffLine;
  /** The text of the lines above and below, which tells it from others that read the same. */
  around?: string[];
}

/** Its own spot is its last line. */
export interface Anchor extends Spot {
  range?: { first: Spot; length: number; numbers: string; quote: string[]; removed: boolean };
}

export interface Comment extends Anchor {
  id: string;
  /** Tells apart the tasks that have had this folder. */
  workspace?: string;
  path: string;
  /** The diff no longer has the line. */
  outdated?: boolean;
  text: string;
}

const LONGEST_QUOTE = 300;
const MOST_QUOTED = 12;
const AROUND = [-2, -1, 1, 2];
const SIGNS = { added: "+", removed: "-", same: " ", hunk: "" };

const isOld = ({ kind }: DiffLine) => kind === "removed";
const linesAround = (lines: DiffLine[], index: number) =>
  AROUND.map((offset) => lines[index + offset]?.text ?? "");

/** Of the lines that read the same, the one with the same neighbours, and then the nearest. */
function find({ line, around = [] }: Spot, lines: DiffLine[]) {
  const candidates = lines.flatMap((it, index) => {
    if (it.text !== line.text || it.kind === "hunk" || isOld(it) !== isOld(line)) return [];
    const shared = linesAround(lines, index).filter((text, at) => text === around[at]).length;
    // A brace or an empty line among other neighbours is another line.
    if (shared === 0 && !/\w/.test(line.text)) return [];
    return [{ index, shared, distance: Math.abs((it.number ?? 0) - (line.number ?? 0)) }];
  });
  return candidates.toSorted((a, b) => b.shared - a.shared || a.distance - b.distance)[0]?.index;
}

/** The indexes of its lines. A range that has lost one end keeps its length from the other. */
export function place({ range, ...spot }: Anchor, lines: DiffLine[]): Span | undefined {
  const [first, last] = [range && find(range.first, lines), find(spot, lines)];
  const length = range?.length ?? 1;
  if (last === undefined)
    return first === undefined ? first : [first, Math.min(first + length, lines.length)];
  return [first !== undefined && first <= last ? first : Math.max(last + 1 - length, 1), last + 1];
}

export function anchorAt(lines: DiffLine[], [from, to]: Span): Anchor | undefined {
  const own = lines.slice(from, to).filter(({ kind }) => kind !== "hunk");
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return undefined;
  const spot = (line: DiffLine) => ({ line, around: linesAround(lines, lines.indexOf(line, from)) });
  if (first === last) return { ...spot(last), range: undefined };
  const removed = own.every(isOld);
  const counted = removed ? own : own.filter((line) => !isOld(line));
  const numbers = [...new Set([counted[0]?.number, counted.at(-1)?.number])].join("-");
  const signed = !removed && own.some(isOld);
  const quote = own.map(
    ({ kind, text }) => (signed ? SIGNS[kind] : "") + text.trimEnd().slice(0, LONGEST_QUOTE),
  );
  if (quote.length > MOST_QUOTED) quote.splice(MOST_QUOTED / 2, quote.length - MOST_QUOTED, "…");
  return { ...spot(last), range: { first: spot(first), length: to - from, numbers, quote, removed } };
}

/** The comment at its lines in a newer diff. One that has not moved is not stored anew, since another tab may be typing in it. */
export function moved(comment: Comment, lines: DiffLine[]): Comment {
  const span = place(comment, lines);
  const anchor = span && anchorAt(lines, span);
  if (!anchor) return { ...comment, outdated: true };
  const facts = ({ line, around, range }: Anchor) =>
    JSON.stringify([line.number, line.text, around, range?.numbers, range?.quote]);
  return !comment.outdated && facts(anchor) === facts(comment)
    ? comment
    : { ...comment, ...anchor, outdated: undefined };
}

export const linesOf = ({ line, range }: Anchor) =>
  range ? `lines ${range.numbers}` : `line ${line.number}`;

function noteOn({ line, range, outdated }: Comment) {
  if (outdated) return range ? " (these lines have changed since)" : " (this line has changed since)";
  if (range) return range.removed ? " (removed lines)" : "";
  return isOld(line) ? " (a removed line)" : "";
}

export function toMessage(comments: Comment[]) {
  const ordered = comments.toSorted(
    (a, b) => a.path.localeCompare(b.path) || (a.line.number ?? 0) - (b.line.number ?? 0),
  );
  const parts = ordered.map((comment) => {
    const { path, line, range, text } = comment;
    const quoted = range?.quote ?? [line.text.trim().slice(0, LONGEST_QUOTE)];
    const quote = [`${path}:${range?.numbers ?? line.number}${noteOn(comment)}`, ...quoted].join("\n> ");
    // An agent attaches the file behind an @ without asking, and these are not the person's words.
    return `${quote.replace(/(?<!\w)@/g, "\\@")}\n\n${text.trim()}`;
  });
  return ["I have reviewed the changes. Please address these comments.", ...parts].join("\n\n");
}
