import type { DiffLine } from "./lines";

export type Pair = [before: DiffLine | undefined, after: DiffLine | undefined];

/** Lines side by side: each run of removed lines faces the added ones that follow it. */
export function pairLines(lines: DiffLine[]): Pair[] {
  const pairs: Pair[] = [];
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
