import { expect, test } from "vitest";
import { timeLeft } from "./countdown";

test("a countdown wakes only when its text changes", () => {
  const texts = [];
  for (let left = 61.5 * 60_000, holds; left !== undefined; left = holds && left - holds) {
    texts.push(timeLeft(left).text);
    holds = timeLeft(left).holds;
  }
  expect(texts.slice(0, 4)).toEqual(["1h 2m", "1h 1m", "1h", "59m"]);
  expect(texts.slice(60, 63)).toEqual(["2m", "60s", "59s"]);
  expect([texts.at(-1), texts.length, new Set(texts).size]).toEqual(["0s", 122, 122]);
});
