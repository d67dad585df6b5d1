import { expect, test } from "vitest";
import { readDiff } from "./lines";

test("lines are numbered from their hunk, and not at all where its place is unknown", () => {
  const lines = readDiff("@@ -7,2 +9,2 @@\n same\n--- old\n+++ new\n@@\n+lost\n");
  expect(lines.filter(({ kind }) => kind !== "hunk")).toEqual([
    { kind: "same", text: "same", number: 9 },
    { kind: "removed", text: "-- old", number: 8 },
    { kind: "added", text: "++ new", number: 10 },
    { kind: "added", text: "lost", number: undefined },
  ]);
});

test("a line of no known kind is kept", () => {
  expect(readDiff("\\ No newline at end of file")).toEqual([
    { kind: "hunk", text: "\\ No newline at end of file" },
  ]);
});
