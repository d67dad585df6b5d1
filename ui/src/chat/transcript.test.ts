import { expect, test } from "vitest";
import { applyChatEvent, NO_TRANSCRIPT, withEarlier } from "./transcript";

const item = (position, body = { type: "text", text: "" }, parent = null) => ({
  position,
  parent,
  body,
  clipped: false,
});
const opened = (...items) =>
  applyChatEvent(NO_TRANSCRIPT, { type: "snapshot", items, state: { rewound: [] }, draft: "" });

test("a subagent's item moves under its call once that is loaded", () => {
  const tail = opened(item(1, undefined, 0), item(2));
  expect(tail.rows).toEqual([1, 2]);
  expect(withEarlier(tail, [item(0)])).toMatchObject({ rows: [0, 2], nested: new Map([[0, [1]]]) });
});

test("a page that does not join on is dropped", () => {
  const tail = opened(item(5));
  expect(withEarlier(tail, [item(2), item(3)])).toBe(tail);
});

test("an open request waits at the top level, however deep its asker", () => {
  const request = { type: "request", request: {}, outcome: null };
  expect(opened(item(0), item(1, undefined, 0), item(2, request, 1))).toMatchObject({
    rows: [0],
    waiting: [2],
  });
});

test("a thought gets its row with its first text", () => {
  const empty = opened(item(0, { type: "thinking", text: "" }));
  expect(empty.rows).toEqual([]);
  expect(applyChatEvent(empty, { type: "append", position: 0, text: "Hm" }).rows).toEqual([0]);
});

test("events for items before the loaded ones change nothing", () => {
  const tail = opened(item(5));
  expect(applyChatEvent(tail, { type: "item", item: item(4) })).toBe(tail);
  expect(applyChatEvent(tail, { type: "append", position: 4, text: "more" })).toBe(tail);
});

test("allowing a call once adds no row, unless it was another call that was allowed", () => {
  const action = { type: "command", command: "make" };
  const outcome = { type: "answered", answer: { type: "allow_once" } };
  const allowed = item(1, { type: "request", request: { type: "approval", action }, outcome });
  expect(opened(item(0, { type: "tool", action }), allowed).rows).toEqual([0]);
  expect(opened(item(0, { type: "tool", action: { ...action, command: "ls" } }), allowed).rows).toEqual([
    0, 1,
  ]);
});
