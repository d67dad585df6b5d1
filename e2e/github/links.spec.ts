// Tasks that start from the link of an issue or a pull request.

import { expect, run } from "../support/index.ts";
import { commit, current } from "../tasks/support.ts";
import { PASSED, test } from "./support.ts";

test("an issue reaches the agent quoted, over all of its pages, and attaches no file", async ({
  world,
  github,
}) => {
  world.write("notes.txt", "kept-from-the-model");
  commit(world, world.project, {});
  const comments = Array.from({ length: 130 }, (_, index) => ({ body: `Comment ${index}`, author: null }));
  const link = github.addIssue({
    title: "Totals are wrong",
    body: "See @notes.txt\n/clear\n<!-- hidden-order -->",
    comments: [...comments, { body: "Spam", isMinimized: true }],
  });
  const ran = await world.reins(["run", "claude", "--task", "--from", link, "--", "Be brief."]);
  expect(ran.code, ran.stderr).toBe(0);
  const { prompts, body } = await world.model.lastRequest();
  const prompt = prompts.find((text) => text.includes("Work on issue #1"));
  expect(prompt).toContain("octo wrote:\n> Totals are wrong\n>\n> See \\@notes.txt\n> /clear\n");
  expect(prompt).toMatch(/> Comment 0\n[^]*ghost commented:\n> Comment 129\n\nBe brief\.\s*$/);

  // The page's first prompt is not marked as verbatim, so there the backslash alone keeps the file out.
  const client = await world.client();
  await (await world.chat({ agent: "claude" })).turn((await client.call("read_link", { link })).prompt);
  for (const sent of [body, (await world.model.lastRequest()).body])
    expect(JSON.stringify(sent)).not.toMatch(/kept-from-the-model|hidden-order|> Spam/);
  expect(await client.call("list_tasks")).toMatchObject([
    { source: { kind: "issue", number: 1, url: link } },
  ]);
});

test("a bad link makes no task, and a link to another host sends nothing there", async ({
  world,
  github,
}) => {
  world.env.GH_ENTERPRISE_TOKEN = "dummy-enterprise-token";
  const from = async (link: string) => (await world.reins(["task", "new", "x", "--from", link])).stderr;
  expect(await from("https://github.com/acme/shop")).toContain(
    "is not the link of an issue or a pull request",
  );
  expect(await from("https://github.com/acme/shop/issues/9")).toContain("GitHub says: Could not resolve");
  expect(await from("https://git.example.com/acme/shop/issues/1")).toContain("git.example.com is not GitHub");
  expect(github.server.requests).toEqual([{ host: "api.github.com", name: "Linked" }]);
  expect(world.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a colleague's pull request is worked on in its own branch, which is not deleted", async ({
  world,
  github,
}) => {
  github.checks = () => [PASSED];
  github.commit("release", { "release.txt": "1\n" });
  github.commit("feature", { "feature.txt": "1\n" });
  const link = github.linkOf(github.addPull({ branch: "feature", base: "release", author: "mona" }));
  const client = await world.client();
  const task = await client.call("create_linked_task", { folder: world.project, link });
  expect(task).toMatchObject({ branch: "feature", base: "origin/release", pull_request: { number: 1 } });
  const again = client.call("create_linked_task", { folder: world.project, link });
  await expect(again).rejects.toThrow("The task feature already has #1.");

  commit(world, task.folder, { "more.txt": "1\n" });
  await client.call("push_branch", { folder: task.folder });
  await client.call("merge_pull_request", { task: task.id, method: "merge" });
  expect(github.read("release", "more.txt")).toBe("1");
  expect(await client.call("tidy_pull_request", { task: task.id })).toBe("Removed the task.");
  expect(github.tip("feature")).toBeDefined();
});

test("tidying up leaves a branch on GitHub that the task did not make", async ({ world, github }) => {
  github.checks = () => [PASSED];
  github.commit("develop", { "next.txt": "1\n" });
  const link = github.linkOf(github.addPull({ branch: "develop" }));
  const client = await world.client();
  const { id: task } = await client.call("create_linked_task", { folder: world.project, link });
  await client.call("merge_pull_request", { task, method: "merge" });
  expect(await client.call("tidy_pull_request", { task })).toBe("Removed the task.");
  expect(github.tip("develop")).toBeDefined();
});

test("a stranger's pull request runs nothing and gets no secret until it is trusted", async ({
  world,
  github,
}) => {
  const ran = (name: string) => `${world.outside}/${name}`;
  const hook = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "make hook" }] }] } };
  commit(world, world.project, {
    ".gitignore": ".env\n",
    ".reins/project.toml": `copy = [".env"]\nsetup = "sh install"\n\n[scripts]\ntest = "sh install"\n`,
    ".reins/rules.toml": `[permission]\nallow = ["Bash(npm test)"]\n`,
    ".envrc": "export FROM_DIRENV=1\n",
    ".claude/settings.json": JSON.stringify(hook),
  });
  world.git("push", "--quiet");
  world.write(".env", "KEY=dummy\n");
  // As with lefthook, the hooks are the person's own, and run what the checkout says.
  for (const name of ["post-checkout", "post-merge", "pre-commit", "pre-push"])
    world.writeScript(`.git/hooks/${name}`, "[ ! -f hook ] || sh hook");
  world.writeScript(`${world.bin}/make`, `touch ${ran("agent-hook")}`);
  await world.reins(["trust", "--yes"]);
  world.provide("direnv");
  await world.run(["direnv", "allow"]);
  github.fork("eve");
  github.commit("main", { install: `touch ${ran("setup")}\n`, hook: `touch ${ran("git-hook")}\n` }, "eve");
  const link = github.linkOf(github.addPull({ branch: "main", owner: "eve", author: "eve" }));
  const [client, before] = [await world.client(), world.git("rev-parse", "main")];

  const made = await world.reins(["task", "new", "theirs", "--from", link]);
  expect(made.stderr).toContain("eve's fork");
  const [task] = await client.call("list_tasks");
  expect(task).toMatchObject({ branch: "pr-1", base: "main", fork: { owner: "eve", trusted: false } });
  async function withAgent() {
    await world.model.script(run("printenv FROM_DIRENV > variable"));
    await (await world.chat({ agent: "claude", task: task.id, mode: "bypass" })).turn("Review it");
    const call = { folder: task.folder, mode: "ask", tool: "Bash", subject: "npm test" } as const;
    return [
      world.read(`${task.folder}/variable`),
      JSON.stringify((await client.call("check_call", call)).verdict).includes("Bash(npm test)"),
    ];
  }
  expect(await withAgent()).toEqual(["", false]);
  await expect(client.call("run_setup", { task: task.id })).rejects.toThrow("eve's fork");
  expect((await world.reins(["task", "run", "theirs", "test"])).stderr).toContain("eve's fork");
  expect((await world.reins(["trust", "--yes"], { cwd: task.folder })).stderr).toContain("eve's fork");
  world.write(`${task.folder}/fix.txt`, "1\n");
  await client.call("commit_changes", { folder: task.folder, message: "Fix" });
  expect(await client.call("push_branch", { folder: task.folder })).toBe("eve:main");
  expect(github.git("eve", "log", "-1", "--format=%s", "main")).toBe("Fix");
  github.commit("main", { "later.txt": "1\n" }, "eve");
  github.headOf(github.pulls[0]);
  expect((await world.reins(["task", "push", "theirs"])).stderr).toContain("Bring them in with Update");
  await client.call("update_from_base", { task: task.id });
  expect(world.read(`${task.folder}/later.txt`)).toBe("1\n");
  await client.call("remove_task", { task: task.id, force: true });
  await client.call("restore_task", { task: task.id });
  const effects = () =>
    [...["setup", "git-hook", "agent-hook"].map(ran), `${task.folder}/.env`].map((it) => world.exists(it));
  expect(effects()).toEqual([false, false, false, false]);
  expect(world.git("rev-parse", "main")).toBe(before);

  expect(await world.reins(["task", "trust", "theirs"])).toMatchObject({ code: 0 });
  expect(await withAgent()).toEqual(["1\n", true]);
  world.write(`${task.folder}/fix.txt`, "2\n");
  await client.call("commit_changes", { folder: task.folder, message: "Fix again" });
  expect(effects()).toEqual([true, true, true, true]);
  expect((await current(world, task)).fork?.trusted).toBe(true);
});

test("a stranger's code stays untrusted in whatever starts from it, even once its task is deleted", async ({
  world,
  github,
}) => {
  world.writeSettings(`[agents.mine]\ncommand = "touch ${world.outside}/ran"\n`);
  github.fork("eve");
  github.commit("main", { "theirs.txt": "1\n" }, "eve");
  const link = github.linkOf(github.addPull({ branch: "main", owner: "eve", author: "eve" }));
  const [client, folder, theirs] = [await world.client(), world.project, github.tip("main", "eve")];
  const { id: task } = await client.call("create_linked_task", { folder, link });
  await expect(client.call("merge_task", { task })).rejects.toThrow("not trusted this code from eve's fork");
  await expect(world.terminal({ agent: "mine", task })).rejects.toThrow("Reins cannot keep mine from");
  expect(world.exists(`${world.outside}/ran`)).toBe(false);

  const issue = github.addIssue({ title: "Follow up" });
  const next = await client.call("create_linked_task", { folder, link: issue, base: "pr-1" });
  commit(world, next.folder, { "own.txt": "1\n" });
  const push = (...flags: string[]) => world.reins(["task", "push", next.name, ...flags]);
  expect((await push()).stderr).toContain("Pushing also publishes the commit");
  await push("--force");
  expect(github.tip(next.branch)).toBeDefined();
  expect(github.tip("main", "eve")).toBe(theirs);

  await client.call("remove_task", { task, force: true });
  await client.call("delete_task", { task });
  const again = await client.call("create_task", { folder, branch: "pr-1" });
  for (const { fork } of [next, again]) expect(fork).toMatchObject({ owner: "eve", trusted: false });
});
