// Tasks and their remote, from the command line.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, fail, run, say, test, type World } from "../support/index.ts";
import { commit, newTask, status, withOrigin } from "./support.ts";

const says = (words: string, code = 0) => ({ code, stderr: expect.stringContaining(words) });
const task = (world: World, ...words: string[]) => world.reins(["task", ...words]);
const json = async (world: World, ...words: string[]) =>
  JSON.parse((await task(world, ...words, "--json")).stdout);

test("a task starts from the remote, is rebased and pushed, and is cleared once the server has squashed it", async ({
  world,
}) => {
  const { origin, push, squash } = withOrigin(world);
  world.writeScript(`${origin}/hooks/post-receive`, "echo https://forge.test/shop/pull/new/work");
  push({ "early.txt": "1\n" });
  await world.serve();
  const { path } = await json(world, "new", "work");
  await task(world, "new", "idle");
  expect([world.exists(`${path}/early.txt`), world.exists("early.txt")]).toEqual([true, false]);
  commit(world, path, { "own.txt": "mine\n" });
  expect(await json(world, "push", "work")).toMatchObject({ link: "https://forge.test/shop/pull/new/work" });

  push({ "late.txt": "1\n" });
  expect(await task(world, "update", "work", "--rebase")).toMatchObject(
    says("Rebased the task on origin/main"),
  );
  expect(await json(world, "diff", "work")).toMatchObject([{ path: "own.txt", kind: "added", added: 1 }]);
  expect((await task(world, "diff", "work")).stdout).toContain("+++ b/own.txt\n@@ -0,0 +1 @@\n+mine\n");
  expect(await task(world, "push", "work")).toMatchObject(says("Pushed to origin/work."));
  expect(world.git("-C", origin, "rev-parse", "work")).toBe(world.git("rev-parse", "work"));

  squash("work");
  push({ "own.txt": "changed since\n" });
  expect(await task(world, "update", "work")).toMatchObject({ code: 0 });
  expect([world.read(`${path}/own.txt`), await json(world, "diff", "work")]).toEqual(["changed since\n", []]);
  expect(await json(world, "clear")).toMatchObject([{ name: "work", state: "removed" }]);
  expect(world.git("branch", "--format=%(refname:short)")).toBe("idle\nmain\n");
  await task(world, "restore", "work");
  expect(world.read(`${path}/own.txt`)).toBe("changed since\n");
});

test("a task works on a branch that only the remote has, and takes in what a colleague adds to it", async ({
  world,
}) => {
  const { origin, colleague, push } = withOrigin(world);
  world.git("-C", colleague, "switch", "--create", "feature");
  push({ "theirs.txt": "1\n" });
  await world.serve();
  expect(await task(world, "new", "x", "--branch", "absent")).toMatchObject(says('no branch "absent"', 1));
  const { path, branch } = await json(world, "new", "help", "--branch", "feature");
  expect([branch, await json(world, "diff", "help")]).toMatchObject(["feature", [{ path: "theirs.txt" }]]);
  expect(await task(world, "new", "x", "--branch", "feature")).toMatchObject(says("is checked out in", 1));

  commit(world, path, { "own.txt": "1\n" });
  push({ "theirs.txt": "2\n" });
  expect(await task(world, "push", "help")).toMatchObject(says("commits that this branch lacks", 1));
  expect(await task(world, "update", "help")).toMatchObject(says("Merged 1 commit of origin/feature"));
  expect(await task(world, "push", "help")).toMatchObject({ code: 0 });
  expect(world.git("-C", origin, "show", "feature:theirs.txt", "feature:own.txt")).toBe("2\n1\n");

  world.git("branch", "develop");
  await task(world, "new", "kept", "--branch", "develop");
  await task(world, "rm", "kept");
  expect(world.git("branch", "--list", "develop")).toContain("develop");
});

test("a remote that wants a password or never answers is named, and the work goes on", async ({ world }) => {
  let silent = false;
  const server = createServer(
    (_, reply) => silent || reply.writeHead(401, { "www-authenticate": "Basic" }).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  withOrigin(world);
  world.git("remote", "set-url", "origin", `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop`);
  await world.serve();
  try {
    const { folder } = await newTask(world, { name: "work" });
    commit(world, folder, { "own.txt": "1\n" });
    commit(world, world.project, { "local.txt": "1\n" });
    expect(await task(world, "update", "work")).toMatchObject(says("wants a password"));
    expect(world.exists(`${folder}/local.txt`)).toBe(true);
    expect(await task(world, "push", "work")).toMatchObject(says("wants a password", 1));
    silent = true;
    expect(await task(world, "new", "other")).toMatchObject(
      says("no answer within 4 seconds. The task starts"),
    );
  } finally {
    server.close().closeAllConnections();
  }
});

for (const agent of ["claude", "codex"])
  test(`${agent} drafts a message for the chosen files, and can do nothing else`, async ({ world }) => {
    world.writeSettings(`mode = "bypass"\n[permission]\ndeny = ["Read(private.txt)"]\n`);
    const { folder } = await newTask(world, { name: "work", mode: "bypass" });
    for (const name of ["chosen", "private", "other"])
      world.write(`${folder}/${name}.txt`, `${name} words\n`);
    await world.model.script(run("touch made", { escalate: true }), say("```text\nAdd the chosen\n```"));
    const draft = (...words: string[]) => task(world, "commit", "work", ...words, `--draft=${agent}`);
    expect(await draft("chosen.txt", "private.txt")).toMatchObject({ code: 0 });
    expect(world.git("log", "-1", "--format=%B", "work").trim()).toBe("Add the chosen");
    expect(status(world, folder)).toBe("?? other.txt\n");
    expect((await world.model.lastRequest()).prompts.join().match(/\+\w+ words/g)).toEqual(["+chosen words"]);

    await world.model.script(fail(401, "The key is wrong"), fail(401, "The key is wrong"));
    expect(await draft()).toMatchObject({ code: 1 });
    expect(status(world, folder)).toBe("?? other.txt\n");
    const client = await world.client();
    expect([client.app.sessions, await client.call("list_inbox")]).toEqual([[], []]);
    expect((await client.call("list_past_sessions", { folder, words: "" })).sessions).toEqual([]);
  });

test("a task is renamed and squashed, and its project is renamed and removed in one step", async ({
  world,
}) => {
  const { folder, name } = await newTask(world, { prompt: "Could you please fix the login? It hangs." });
  expect(name).toBe("fix-login");
  expect(await json(world, "rename", name, "sign in")).toEqual({ path: folder, branch: "sign-in" });
  commit(world, folder, { "a.txt": "1\n" });
  world.write(`${folder}/b.txt`, "1\n");
  expect(await task(world, "merge", "sign in", "--squash")).toMatchObject({ code: 2 });
  expect(await task(world, "merge", "sign in", "--squash", "-m", "Fix it")).toMatchObject({ code: 0 });
  expect(world.git("log", "--format=%s")).toBe("Fix it\nStart\n");
  expect([await json(world, "ls"), await json(world, "diff", "sign in")]).toMatchObject([
    [{ state: "merged" }],
    [],
  ]);
  commit(world, folder, { "c.txt": "1\n" });
  expect(await json(world, "diff", "sign in")).toMatchObject([{ path: "c.txt" }]);

  await world.terminal();
  const project = (...words: string[]) => world.reins(["project", ...words]);
  await project("rename", "Shop");
  expect(JSON.parse((await project("ls", "--json")).stdout)).toEqual([{ path: world.project, name: "Shop" }]);
  expect(await project("rm")).toMatchObject(
    says("1 session and 1 task for good.\nThe task sign in has 1 commit", 1),
  );
  expect(await project("rm", "Shop", "--force")).toMatchObject({ code: 0 });
  expect([(await project("ls")).stdout, world.exists(folder), world.exists("b.txt")]).toEqual([
    "",
    false,
    true,
  ]);
  expect(world.git("show", "sign-in:c.txt")).toBe("1\n");
});
