import { expect, test } from "vitest";
import { splitBlocks } from "./stream";

test("code and lists are never cut", () => {
  const blocks = ["One\n\n", "````\n```\n\ninside\n````\n\n1. a\n\n   more\n\n2. b\n\n", "Last **bo"];
  expect(splitBlocks(blocks.join(""))).toEqual(blocks);
});

test("the parts of any text add up to that text", () => {
  const pieces = ["\n", "\n\n", "```", "~~~", "- ", "word", "  ", "\r\n"];
  let seed = 1;
  const next = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: 20 }, next).join("");
    expect(splitBlocks(text).join("")).toBe(text);
  }
});
