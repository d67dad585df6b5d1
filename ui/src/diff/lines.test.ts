import { expect, test } from "vitest";
import { readDiff } from "./lines";
import { pairLines } from "./pairs";

test("lines are numbered from their hunk, and not at all where its place is unknown", () => {
  const lines = readDiff("@@ -7,2 +9,2 @@\n same\n--- old\n+++ new\n@@\n+lost\n");
  expect(lines.filter(({ kind }) => kind !== "hunk")).toEqual([
    { kind: "same", text: "same", number: 9, before: 7 },
    { kind: "removed", text: "-- old", number: 8 },
    { kind: "added", text: "++ new", number: 10 },
    { kind: "added", text: "lost", number: undefined },
  ]);
});

test("side by side, removed lines face the added ones after them, each with its own file's number", () => {
  const pairs = pairLines(readDiff("@@ -1,4 +1,4 @@\n-a\n-b\n+c\n d\n-e\n+f\n+g\n")).slice(1);
  const shown = pairs.map((pair) => pair.map((line) => (line ? `${line.number}${line.text}` : "")).join("|"));
  expect(shown).toEqual(["1a|1c", "2b|", "3d|2d", "4e|3f", "|4g"]);
});

test("a line of no known kind is kept", () => {
  expect(readDiff("\\ No newline at end of file")).toEqual([
    { kind: "hunk", text: "\\ No newline at end of file" },
  ]);
});
