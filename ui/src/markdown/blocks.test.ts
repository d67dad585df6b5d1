import { expect, test } from "vitest";
import { splitBlocks } from "./blocks";

test("code and lists are never cut", () => {
  const blocks = [
    { kind: "prose", text: "One\n" },
    { kind: "code", text: "````\n```\n\ninside\n    ````\n````\n" },
    { kind: "prose", text: "\n1. a\n\n   ```\n   more\n   ```\n\n2. b\n\n" },
    { kind: "prose", text: "Last **bo" },
  ];
  expect(splitBlocks(blocks.map(({ text }) => text).join(""))).toEqual(blocks);
});

test("a link stays with its definition", () => {
  expect(splitBlocks("See [docs].\n\nMore.\n\n[docs]: https://example.com")).toHaveLength(1);
});

test("prose that would take too long to parse is plain, and long code is not", () => {
  const slow = "[a](".repeat(10_000);
  const kinds = splitBlocks(`Fine.\n\n${slow}\n~~~\n${slow}\n~~~\nFine.`).map(({ kind }) => kind);
  expect(kinds).toEqual(["prose", "plain", "code", "prose"]);
});

test("the blocks of any text add up to that text", () => {
  const pieces = ["\n", "\n\n", "```", "~~~", "- ", "word", "  ", "\r\n"];
  let seed = 1;
  const next = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: 20 }, next).join("");
    expect(
      splitBlocks(text)
        .map((block) => block.text)
        .join(""),
    ).toBe(text);
  }
});

test("a long table becomes several that each have its heading, and no row is lost", () => {
  const heading = "| n |\r\n| :-: |\r\n";
  const rows = Array.from({ length: 250 }, (_, row) => `| ${row} |\r\n`).join("");
  const texts = splitBlocks(`Before\r\n${heading}${rows}After`).map(({ text }) => text);
  expect(texts).toHaveLength(3);
  expect(texts.every((text) => text.includes(heading))).toBe(true);
  expect(texts.map((text) => text.replace(heading, "")).join("\n")).toBe(`Before\r\n${rows}After`);
});
