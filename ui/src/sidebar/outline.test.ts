import { expect, test } from "vitest";
import { outline } from "./outline";

test("workers go under their parent, and under their own task once the parent is put away", () => {
  const task = (id, created, state = "ready") => ({ id, created, state, project: "/p" });
  const session = (id, task, parent = null) => ({ id, task, parent, project: "/p", created: 2 });
  const [{ entries }] = outline({
    projects: [{ path: "/p" }],
    tasks: [task("empty", 5), task("left", 4), task("gone", 3, "removed"), task("help", 2), task("fix", 1)],
    sessions: [
      session("orphan", "left", "old"),
      session("old", "gone"),
      session("loose", null),
      session("second", "fix"),
      session("worker", "help", "first"),
      session("first", "fix"),
    ],
  });
  expect(
    entries.map(({ id, rows }) => [
      id,
      ...rows.map((row) => `${row.depth} ${row.session.id} ${row.task?.id ?? ""}`),
    ]),
  ).toEqual([
    ["empty"],
    ["left", "0 orphan "],
    ["loose", "0 loose "],
    ["fix", "0 first ", "1 worker help", "0 second "],
  ]);
});
