import { expect, test } from "vitest";
import { toMessage } from "./comments";

test("only the person's own words can name a file for the agent to attach", () => {
  const line = { kind: "added", number: 3, text: "// see @.env, or mail a@b.example" };
  expect(toMessage([{ path: "@notes", line, text: "Compare @README.md" }])).toContain(
    "\\@notes:3\n> // see \\@.env, or mail a@b.example\n\nCompare @README.md",
  );
});
