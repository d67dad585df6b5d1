// What Reins asks of GitHub and when, and what it says when it cannot.

import { PushService } from "../devices/servers.ts";
import { pair } from "../devices/support.ts";
import { expect } from "../support/index.ts";
import { commit, current, newTask } from "../tasks/support.ts";
import { type Check, GitHub } from "./github.ts";
import { opened, PASSED, pullOf, test, workedOn } from "./support.ts";

test("pull requests that were opened elsewhere are found and read in two requests, once", async ({
  world,
  github,
}) => {
  github.checks = () => [PASSED];
  github.commit("a", { "old.txt": "1\n" });
  github.addPull({ branch: "a", state: "MERGED" });
  github.git("acme", "branch", "-D", "a");
  github.fork("eve");
  github.commit("a", { "theirs.txt": "1\n" }, "eve");
  github.addPull({ branch: "a", owner: "eve" });
  for (const name of "abcde") await workedOn(world, name);
  world.git("push", "--quiet", "origin", ..."abcd");
  for (const branch of "bcd") github.addPull({ branch });

  const client = await world.client();
  for (let looks = 0; looks < 3; looks++) await client.call("refresh_pull_requests");
  expect(github.takeRequests()).toEqual(["Branches", "Status"]);
  const numbers = (await client.call("list_tasks")).map(
    ({ name, pull_request }) => `${name}${pull_request?.number ?? ""}`,
  );
  expect(numbers).toEqual(["e", "d5", "c4", "b3", "a"]);
});

test("a push from a shell is followed until its checks end, and a phone is told", async ({
  world,
  github,
}) => {
  const service = await PushService.start();
  world.writeSettings(`[devices]\npush_service = "${service.url}"\n`);
  await (await (await pair(world, "view")).connect()).call("set_push_target", { target: service.target() });
  github.checks = () => [PASSED];
  const task = await opened(world);

  github.checks = () => [{ name: "test" }];
  commit(world, task.folder, { "more.txt": "1\n" });
  world.git("-C", task.folder, "push", "--quiet");
  await expect.poll(async () => (await pullOf(world, task))?.checks?.summary).toBe("1 check running");
  github.checks = () => [{ name: "test", conclusion: "FAILURE" }];
  expect(JSON.parse(service.decrypt(await service.push(0)))).toMatchObject({
    title: "count",
    body: "1 check failed on #1.",
  });
});

test("checks and review comments are read over all of their pages, and reach a prompt", async ({
  world,
  github,
}) => {
  await opened(world);
  const many = Array.from({ length: 210 }, (_, index) => ({ ...PASSED, name: `shard ${index}` }));
  const noise = Array.from({ length: 50_000 }, (_, index) => `line ${index}`);
  const failed: Check[] = [
    { name: "test", log: [...noise, "\x1b[31mexpected 3\x1b[0m"] },
    { name: "expired", report: "The runner was lost" },
    { name: "types", kind: "run", report: "Not a number" },
    { name: "deploy", kind: "status", report: "No preview" },
  ];
  github.checks = () => [...many, ...failed.map((check) => ({ ...check, conclusion: "FAILURE" as const }))];
  const [pull] = github.pulls;
  pull.reviews.push({ state: "CHANGES_REQUESTED", author: "mona", body: "Needs a test." });
  pull.threads.push(
    ...Array.from({ length: 100 }, () => ({
      path: "old.ts",
      isResolved: true,
      comments: [{ body: "Settled" }],
    })),
    {
      path: "cart.ts",
      startLine: 2,
      line: 3,
      hunk: "@@ -1 +1,3 @@\n a\n+b\n+c",
      comments: [{ body: "Why?" }, { body: "Speed", author: "me" }],
    },
    { path: "moved.ts", originalLine: 7, comments: [{ body: "Rename" }] },
  );

  const pr = async (flag: string) => (await world.reins(["task", "pr", "count", flag])).stdout;
  expect(await pr("--view")).toContain("(open, 4 of 214 checks failed, changes requested, open comments: 3)");
  const failures = await pr("--failures");
  expect(failures).toContain(
    "> line 49999\n> expected 3\n> ##[error]Process completed with exit code 1.\n\n",
  );
  expect(failures).toContain("Its log cannot be read. It reports:\n> cart.ts:2: The runner was lost");
  expect(failures).toMatch(/> No preview[^]*> cart.ts:2: Not a number/);
  expect(failures.length).toBeLessThan(25_000);
  expect((await pr("--comments")).split("at sign.\n\n")[1]).toBe(
    "On the whole pull request:\nmona wrote:\n> Needs a test.\n\n" +
      "On these lines:\n> cart.ts:2-3\n>  a\n> +b\n> +c\nocto wrote:\n> Why?\nme wrote:\n> Speed\n\n" +
      "On these lines:\n> moved.ts:7 (of an earlier commit)\nocto wrote:\n> Rename\n",
  );
});

test("each reason that GitHub cannot be used is named, and a spent quota stops unasked requests", async ({
  world,
  github,
}) => {
  github.checks = () => [PASSED];
  const [task, client, { server }] = [await opened(world), await world.client(), github];
  const read = () => client.call("read_pull_request", { task: task.id });
  for (const [trouble, cause] of [
    ["revoked", "refused the sign-in of `gh`. Run `gh auth login --hostname github.com`."],
    ["outage", "github.com is failing (HTTP 502)"],
    ["burst", "too many requests from your account at once. Try again in 2 minutes."],
  ] as const) {
    server.trouble = trouble;
    await expect(read()).rejects.toThrow(cause);
    expect(await pullOf(world, task)).toMatchObject({ state: "open", stale: expect.stringContaining(cause) });
  }
  [server.trouble, server.remaining] = [undefined, 0];
  await expect(read()).rejects.toThrow(/quota of requests is spent\. Try again in (19|20) minutes\./);
  github.takeRequests();
  await client.call("refresh_pull_requests");
  expect(github.takeRequests()).toEqual([]);

  server.remaining = 5000;
  expect((await read())?.pull_request.stale).toBeNull();
  github.signOut();
  await expect(read()).rejects.toThrow("`gh` is not signed in to github.com.");
  github.signIn();
  server.close();
  await expect(read()).rejects.toThrow("Cannot reach github.com.");
});

test("without gh, or on another forge, the branch is pushed and the remote's link is given", async ({
  world,
}) => {
  const forge = await GitHub.open(world, "git.example.com");
  await workedOn(world, "a");
  const enterprise = await world.reins(["task", "pr", "a", "--draft", "--json"]);
  expect(JSON.parse(enterprise.stdout)).toMatchObject({
    state: "draft",
    url: "https://git.example.com/acme/shop/pull/1",
  });
  forge.takeRequests();

  forge.signOut();
  await workedOn(world, "b");
  const elsewhere = await world.reins(["task", "pr", "b"]);
  expect(elsewhere).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("git.example.com is not GitHub"),
  });
  expect(elsewhere.stderr).toContain("You can go on at https://git.example.com/acme/shop/pull/new/b");
  expect([forge.takeRequests(), forge.tip("b")]).toEqual([[], expect.any(String)]);

  world.remove(`${world.bin}/gh`);
  expect((await world.reins(["task", "pr", "a"])).stderr).toContain("GitHub's `gh` is not installed.");
  forge.close();
});

test("from the person's fork, it goes to upstream, once however often it is asked for", async ({
  world,
  github,
}) => {
  github.fork("me");
  world.git("remote", "rename", "origin", "upstream");
  world.git("remote", "add", "origin", "https://github.com/me/shop.git");
  const client = await world.client();
  const create = ({ id }: { id: string }, title?: string) =>
    client.call("create_pull_request", { task: id, title, draft: false });
  await expect(create(await newTask(world, { name: "empty" }))).rejects.toThrow("Commit its changes first.");
  const task = await workedOn(world);
  await expect(create(task, " ")).rejects.toThrow("Give the pull request a title");
  await Promise.all([create(task), create(task)]);
  expect(github.pulls).toMatchObject([
    { owner: "me", branch: "count", base: "main", title: "Change count.txt" },
  ]);
  expect(github.tip("count")).toBeUndefined();

  // The base follows the fork, which has not had the merge.
  world.git("fetch", "origin");
  world.git("branch", "--set-upstream-to=origin/main");
  github.commit("main", { "other.txt": "1\n" }, "me");
  github.merge(github.pulls[0]);
  await client.call("read_pull_request", { task: task.id });
  await client.call("update_from_base", { task: task.id });
  expect(["count", "other"].map((name) => world.exists(`${task.folder}/${name}.txt`))).toEqual([true, true]);
});

test("a merge is refused or warned of, and tidying up keeps later work and stacked branches", async ({
  world,
  github,
}) => {
  github.checks = () => [{ name: "test", conclusion: "FAILURE" }];
  const [task, client] = [await opened(world), await world.client()];
  const pr = async (...flags: string[]) => (await world.reins(["task", "pr", "count", ...flags])).stderr;
  const [pull] = github.pulls;
  pull.draft = true;
  expect(await pr("--merge")).toContain("#1 is a draft.");
  await pr("--ready");
  expect(await pr("--merge=rebase")).toContain("does not allow that way of merging");
  expect(await pr("--tidy")).toContain("#1 has not been merged.");
  const { head } = (await pullOf(world, task))!;
  github.commit("count", { "theirs.txt": "1\n" });
  await expect(client.call("merge_pull_request", { task: task.id, head })).rejects.toThrow(
    "new commits since it was shown",
  );
  commit(world, task.folder, { "later.txt": "1\n" });
  expect(await pr("--merge")).toMatch(/1 check failed\.\n.*which the task lacks\.\nNothing was done\./);
  github.protection = "At least 1 approving review is required.";
  expect(await pr("--merge", "--force")).toContain(`GitHub says: ${github.protection}`);
  expect(pull.state).toBe("OPEN");

  github.merge(pull);
  expect(await pr("--tidy")).toContain("has 1 commit not in main");
  expect(await current(world, task)).toMatchObject({ state: "ready", pull_request: { state: "merged" } });
  world.git("-C", task.folder, "reset", "--hard", "HEAD~");
  github.commit("stacked", { "next.txt": "1\n" });
  github.addPull({ branch: "stacked", base: "count" });
  expect(await client.call("tidy_pull_request", { task: task.id })).toBe("Removed the task.");
  expect(github.tip("count")).toBeDefined();
});
