import { expect, test } from "vitest";
import { plainOutput } from "./output";

test.each([
  ["colours", "\x1b[1;31mred\x1b[0m\tok", "red\tok"],
  ["links", "\x1b]8;;https://example.com\x07docs\x1b]8;;\x07", "docs"],
  ["a redrawn line", "10%\r50%\r100%\r\nnext\r\n", "100%\nnext"],
  ["stray controls", "bell\x07\x00\x1b", "bell"],
])("%s leave only text", (_, output, text) => expect(plainOutput(output)).toBe(text));
