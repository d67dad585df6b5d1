import { expect, test } from "vitest";
import { readDiff } from "../diff/lines";
import { anchorAt, moved, toMessage } from "./comments";

const added = (...lines: string[]) => readDiff(`@@ -0,0 +1 @@\n+${lines.join("\n+")}\n`);

test("only the person's own words can name a file for the agent to attach", () => {
  const line = { kind: "added", number: 3, text: "// see @.env, or mail a@b.example" } as const;
  expect(toMessage([{ id: "1", path: "@notes", line, text: "Compare @README.md" }])).toContain(
    "\\@notes:3\n> // see \\@.env, or mail a@b.example\n\nCompare @README.md",
  );
});

test("a comment follows its own line, past a twin that takes its number", () => {
  const comment = { ...anchorAt(added("if (a)", "return;"), [2, 3])!, id: "1", path: "a.ts", text: "Why?" };
  expect(toMessage([moved(comment, added("if (b)", "return;", "if (a)", "return;"))])).toContain("a.ts:4\n");
  expect(toMessage([moved(comment, added("throw a;"))])).toContain("a.ts:2 (this line has changed since)");
});

test("a range grows with the lines put into it, and outlasts one of its ends", () => {
  const comment = {
    ...anchorAt(added("top", "one", "two", "three"), [2, 5])!,
    id: "1",
    path: "a",
    text: "Why?",
  };
  const after = (...lines: string[]) => toMessage([moved(comment, added(...lines))]);
  expect(after("new", "top", "one", "more", "two", "three")).toContain(
    "a:3-6\n> one\n> more\n> two\n> three\n\nWhy?",
  );
  expect(after("top", "one", "two", "3", "end")).toContain("a:2-4\n> one\n> two\n> 3\n\n");
  expect(after("other")).toContain("a:2-4 (these lines have changed since)");
});

test("a range over old and new lines has the new numbers, and its quote has signs", () => {
  const lines = readDiff("@@ -7,2 +9,2 @@\n same\n-old\n+new\n");
  const message = (span: [number, number]) =>
    toMessage([{ ...anchorAt(lines, span)!, id: "1", path: "a", text: "" }]);
  expect(message([1, 4])).toContain("a:9-10\n>  same\n> -old\n> +new");
  expect(message([2, 3])).toContain("a:8 (a removed line)");
});

test("a comment on a brace that has gone does not move to another", () => {
  const comment = { ...anchorAt(added("a", "b", "}", "c", "d"), [3, 4])!, id: "1", path: "a", text: "" };
  expect(moved(comment, added("w", "x", "}", "y", "z")).outdated).toBe(true);
});
