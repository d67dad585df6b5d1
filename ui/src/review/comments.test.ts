import { expect, test } from "vitest";
import { readDiff } from "../diff/lines";
import { linesAround, moved, toMessage } from "./comments";

const added = (...lines: string[]) => readDiff(`@@ -0,0 +1 @@\n+${lines.join("\n+")}\n`);

test("only the person's own words can name a file for the agent to attach", () => {
  const line = { kind: "added", number: 3, text: "// see @.env, or mail a@b.example" } as const;
  expect(toMessage([{ id: "1", path: "@notes", line, text: "Compare @README.md" }])).toContain(
    "\\@notes:3\n> // see \\@.env, or mail a@b.example\n\nCompare @README.md",
  );
});

test("a comment follows its own line, past a twin that takes its number", () => {
  const line = { kind: "added", number: 2, text: "return;" } as const;
  const around = linesAround(added("if (a)", "return;"), 2);
  const comment = { id: "1", path: "a.ts", line, around, text: "Why?" };
  expect(toMessage([moved(comment, added("if (b)", "return;", "if (a)", "return;"))])).toContain("a.ts:4\n");
  expect(toMessage([moved(comment, added("throw a;"))])).toContain("a.ts:2 (this line has changed since)");
});
