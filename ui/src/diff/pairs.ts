import type { DiffLine } from "./lines";

export type Pair<Line> = [before: Line | undefined, after: Line | undefined];

/** Lines side by side: each run of removed lines faces the added ones that follow it. */
export function pairLines<Line extends DiffLine>(lines: Line[]): Pair<Line>[] {
  const pairs: Pair<Line>[] = [];
  let unmatched = 0;
  for (const line of lines) {
    if (line.kind === "removed") {
      pairs.push([line, undefined]);
    } else if (line.kind === "added") {
      const facing = pairs[unmatched++];
      if (facing) facing[1] = line;
      else pairs.push([undefined, line]);
    } else {
      unmatched = pairs.push([line.kind === "same" ? { ...line, number: line.before } : line, line]);
    }
  }
  return pairs;
}
