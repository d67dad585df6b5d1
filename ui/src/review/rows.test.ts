import { expect, test } from "vitest";
import type { Change } from "../generated/host";
import { anchorAt } from "./comments";
import { parse, type FileLines } from "./comparisons";
import { rowsOf, type Wishes } from "./rows";
import { treeOf } from "./tree";

const changed = (path: string): Change => ({
  path,
  from: null,
  kind: "modified",
  lines: null,
  uncommitted: true,
  stamp: "",
});

/** Lines 1 to 40, of which 10, 16 and 30 are changed. */
const body = Array.from({ length: 40 }, (_, at) =>
  [10, 16, 30].includes(at + 1) ? `-old\n+${at + 1}\n` : ` ${at + 1}\n`,
);
const diff = parse("a", {
  type: "lines",
  hunks: `@@ -1,40 +1,40 @@\n${body.join("")}`,
  words: [],
  version: "",
}) as FileLines;

function drawn(wishes: Partial<Wishes>) {
  const rows = rowsOf(changed("a"), diff, {
    split: true,
    current: true,
    revealed: [],
    comments: [],
    ...wishes,
  });
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
  const words = rows.map((row) => {
    if (row.type === "bar")
      return `[${row.hidden ? row.hidden[1] - row.hidden[0] : ""}${row.hunk ? "x" : ""}]`;
    return row.type === "line" ? row.cells.at(-1)?.text : row.type;
  });
  return words.join(" ");
}

test("changes whose context touches are one hunk, and the lines between hunks are behind bars", () => {
  expect(drawn({})).toBe("[6x] 7 8 9 10 11 12 13 14 15 16 17 18 19 [7x] 27 28 29 30 31 32 33 [7]");
});

test("revealed and commented lines show, and a hunk keeps its bar only where it can be discarded", () => {
  const comments = [{ ...anchorAt(diff.lines, [2, 4])!, id: "1" }];
  expect(drawn({ comments })).toMatch(/^\[1\] 2 3 comment \[3x\] 7 /);
  expect(drawn({ revealed: [[20, 27]] })).toContain("25 26 [x] 27");
  expect(drawn({ revealed: [[20, 27]], current: false })).toContain("25 26 27");
});

test("the tree joins folders that hold only one other, and keeps the order of the files", () => {
  const files = ["a.txt", "a/b/c/1", "a/b/c/2", "a/b/d", "nested/", "x/y/z"].map(changed);
  const rows = (...closed: string[]) =>
    treeOf(files, new Set(closed)).map(({ depth, name }) => `${depth} ${name}`);
  expect(rows()).toEqual(["0 a.txt", "0 a/b", "1 c", "2 1", "2 2", "1 d", "0 nested/", "0 x/y", "1 z"]);
  expect(rows("a/b/")).toEqual(["0 a.txt", "0 a/b", "0 nested/", "0 x/y", "1 z"]);
});
