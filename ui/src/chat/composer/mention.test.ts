import { expect, test } from "vitest";
import { complete, mentionAt } from "./mention";

test.each(["me@example.com", "see /usr", "@done "])("%j holds nothing to complete", (text) => {
  expect(mentionAt(text, text.length)).toBeUndefined();
});

test("a path with spaces is quoted, and the text after the caret is kept", () => {
  const text = "See @my please";
  expect(complete(text, mentionAt(text, 7), "my notes.md")).toEqual({
    text: 'See @"my notes.md" please',
    caret: 19,
  });
});
