/** Reads unified-diff hunks into lines. Every line of the input is kept, whatever it holds. */

export interface DiffLine {
  kind: "hunk" | "added" | "removed" | "same";
  text: string;
  /** In the new file, or for a removed line the old one. Absent where the hunk's place is unknown. */
  number?: number;
  /** An unchanged line's number in the old file. */
  before?: number;
}

export const SIGNS = { added: "+", removed: "−", same: "", hunk: "" };

export const languageOf = (path: string) => path.split(/[./\\]/).at(-1);

/** The number in the new file of the line where a diff first changes something. */
export function firstChange(diff: string) {
  const [, start, context = ""] = /^@@ -[\d,]+ \+(\d+).*\n((?: .*\r?\n)*)/.exec(diff) ?? [];
  return start === undefined ? undefined : Math.max(Number(start) + context.split("\n").length - 1, 1);
}

export function readDiff(diff: string): DiffLine[] {
  let place: { old: number; new: number } | undefined;
  const lines = diff === "" ? [] : diff.replace(/\n$/, "").split("\n");
  return lines.map((line): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith("+")) return { kind: "added", text, number: place && place.new++ };
    if (line.startsWith("-")) return { kind: "removed", text, number: place && place.old++ };
    if (line.startsWith(" ") || line === "") {
      return { kind: "same", text, number: place && place.new++, before: place && place.old++ };
    }
    if (line.startsWith("@@")) {
      const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
      place = header ? { old: Number(header[1]), new: Number(header[2]) } : undefined;
    }
    return { kind: "hunk", text: line };
  });
}
