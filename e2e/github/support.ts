// Tasks with pull requests, for the tests of this folder.

import type { Task } from "../../ui/src/generated/host.ts";
import { test as base, type World } from "../support/index.ts";
import { commit, current, newTask } from "../tasks/support.ts";
import { type Check, type GitHub, withGitHub } from "./github.ts";

export const test = base.extend<{ github: GitHub }>({ github: withGitHub });

export const PASSED: Check = { name: "test", conclusion: "SUCCESS" };

/** A task with one commit, which has not been pushed. */
export async function workedOn(world: World, name = "count") {
  const task = await newTask(world, { name });
  commit(world, task.folder, { [`${name}.txt`]: "work\n" });
  return task;
}

/** A task with an open pull request. */
export async function opened(world: World, name = "count") {
  const task = await workedOn(world, name);
  await (await world.client()).call("create_pull_request", { task: task.id, draft: false });
  return task;
}

export const pullOf = async (world: World, task: Task) => (await current(world, task)).pull_request;

/** An issue, a template, and a check that fails until cart.ts rounds its total. Gives the issue's link. */
export function wrongTotals(github: GitHub) {
  github.templates = { "pull_request_template.md": "## What changed\n\n## How it was tested\n" };
  const log = ["Run npm test", "\x1b[31mFAIL\x1b[0m total: expected 0.3, got 0.30000000000000004"];
  github.checks = (commit) => [
    { name: "lint", conclusion: "SUCCESS" },
    {
      name: "test",
      conclusion: github.read(commit, "cart.ts").includes("round") ? "SUCCESS" : "FAILURE",
      log,
    },
  ];
  return github.addIssue({
    title: "Totals ignore quantities",
    body: "Two apples cost as much as one.",
    comments: [{ author: "mona", body: "It happens with pears too." }],
  });
}
