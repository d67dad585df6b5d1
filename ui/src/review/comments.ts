/** Comments on lines: where they belong as a file changes, and the one message that they become. */

import type { DiffLine } from "../diff/lines";

export interface Comment {
  id: string;
  path: string;
  /** The line where it was last seen. */
  line: DiffLine;
  /** The text of the lines above and below, which tells it from others that read the same. */
  around?: string[];
  /** The diff no longer has the line. */
  outdated?: boolean;
  text: string;
}

const LONGEST_QUOTE = 300;
const AROUND = [-2, -1, 1, 2];

export const linesAround = (lines: DiffLine[], index: number) =>
  AROUND.map((offset) => lines[index + offset]?.text ?? "");

/** Of the lines that read the same, the one with the same neighbours, and then the nearest. */
export function anchor({ line, around = [] }: Comment, lines: DiffLine[]) {
  const isOld = ({ kind }: DiffLine) => kind === "removed";
  const candidates = lines.flatMap((it, index) => {
    if (it.text !== line.text || it.kind === "hunk" || isOld(it) !== isOld(line)) return [];
    const shared = linesAround(lines, index).filter((text, at) => text === around[at]).length;
    return [{ it, shared, distance: Math.abs((it.number ?? 0) - (line.number ?? 0)) }];
  });
  return candidates.toSorted((a, b) => b.shared - a.shared || a.distance - b.distance)[0]?.it;
}

/** The comment at its line in a newer diff. */
export function moved(comment: Comment, lines: DiffLine[]): Comment {
  const line = anchor(comment, lines);
  if (!line) return { ...comment, outdated: true };
  return { ...comment, line, around: linesAround(lines, lines.indexOf(line)), outdated: undefined };
}

export function toMessage(comments: Comment[]) {
  const ordered = comments.toSorted(
    (a, b) => a.path.localeCompare(b.path) || (a.line.number ?? 0) - (b.line.number ?? 0),
  );
  const parts = ordered.map(({ path, line, outdated, text }) => {
    const note = outdated
      ? " (this line has changed since)"
      : line.kind === "removed"
        ? " (a removed line)"
        : "";
    const quote = `${path}:${line.number}${note}\n> ${line.text.trim().slice(0, LONGEST_QUOTE)}`;
    // An agent attaches the file behind an @ without asking, and these are not the person's words.
    return `${quote.replace(/(?<!\w)@/g, "\\@")}\n\n${text.trim()}`;
  });
  return ["I have reviewed the changes. Please address these comments.", ...parts].join("\n\n");
}
