import type { AppEvent } from "../../ui/src/generated/host.ts";
import { expect, run, test, write } from "../support/index.ts";
import { commit, current, newTask, repositoryState, status } from "./support.ts";

test("any name makes a task, and where none can be made the repository is left as it was", async ({
  world,
}) => {
  await world.serve();
  const make = (name: string, cwd?: string) => world.reins(["task", "new", "--json", "--", name], { cwd });
  world.git("remote", "add", "origin", world.outside);
  world.write("README.md", "A dirty base\n");
  for (const [name, branch] of [
    ["Fix the login", "Fix-the-login"],
    ["feature/ログイン 修正", "feature/ログイン-修正"],
    ["../../$(touch x); -rf", "touch-x-rf"],
    ["main", "main-2"],
    ["origin/main", "origin-main"],
  ]) {
    const made = JSON.parse((await make(name, world.folder("src"))).stdout);
    expect(made).toEqual({
      branch,
      path: `${world.reinsHome}/worktrees/project/${branch.replace("-2", "").replace("/", "-")}`,
    });
    expect(world.git("-C", made.path, "branch", "--show-current")).toBe(`${branch}\n`);
    expect(world.read(`${made.path}/README.md`)).toBe("# Project\n");
  }
  expect(world.read("README.md")).toBe("A dirty base\n");

  const before = repositoryState(world);
  const refused = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });
  expect(await make("main")).toMatchObject(refused("already a task named main"));
  expect(await make(" ")).toMatchObject(refused("Give the task a name"));
  expect(await make("x", world.outside)).toMatchObject(refused("not in a git repository"));
  world.git("init", world.outside);
  expect(await make("x", world.outside)).toMatchObject(refused("no commit yet"));
  await expect(newTask(world, { base: "--orphan" })).rejects.toThrow("no branch or commit");
  world.writeScript(".git/hooks/post-checkout", "touch litter; echo 'lfs is missing' >&2; exit 1");
  expect(await make("hooked")).toMatchObject(refused("lfs is missing"));
  expect(repositoryState(world)).toEqual(before);
  expect(JSON.parse((await world.reins(["task", "ls", "--json"])).stdout)).toHaveLength(5);
});

test("in a task, the project's mode and rules hold, and the task's own mode comes first", async ({
  world,
}) => {
  world.writeSettings(`[projects."${world.project}"]\nmode = "accept-edits"\n`);
  world.write(".reins/rules.toml", `[permission]\ndeny = ["Bash(touch denied)"]\n`);
  const task = await newTask(world, { prompt: "Tidy up" });
  await world.model.script(write(`${task.folder}/made.txt`), run("touch denied"));
  const ran = await world.reins(["run", "claude", "--json", "--", "Remember the walrus"], {
    cwd: task.folder,
  });
  const { session, mode } = JSON.parse(ran.stdout.trim().split("\n").at(-1)!);
  expect(mode).toBe("accept-edits");
  expect([status(world, task.folder), world.exists("made.txt")]).toEqual(["?? made.txt\n", false]);

  const chat = await world.openChat(session);
  expect(chat.session).toMatchObject({ task: task.id, project: world.project, folder: task.folder });
  await (await world.client()).call("set_task_mode", { task: task.id, mode: "bypass" });
  await world.model.script(run("touch denied"), run(`touch ${world.outside}/free`));
  await chat.turn();
  expect([world.exists(`${world.outside}/free`), world.exists(`${task.folder}/denied`)]).toEqual([
    true,
    false,
  ]);
  expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the walrus");
  const second = await world.chat({ agent: "codex", task: task.id });
  expect(await second.mode("bypass")).toMatchObject({ source: "task" });
});

test("a session whose worktree is broken or gone does not run until the task is restored", async ({
  world,
}) => {
  const client = await world.client();
  const task = await newTask(world, { name: "fragile", mode: "bypass" });
  commit(world, task.folder, { "kept.txt": "kept\n" });
  const chat = await world.chat({ agent: "claude", task: task.id });
  await chat.turn();
  await chat.stop();

  world.write(`${task.folder}/draft.txt`, "draft\n");
  world.remove(`${task.folder}/.git`);
  world.git("worktree", "prune");
  await expect(world.terminal({ task: task.id })).rejects.toThrow("no longer a git worktree");
  await expect(client.call("remove_task", { task: task.id, force: false })).rejects.toThrow(
    "git no longer knows",
  );
  await client.call("restore_task", { task: task.id });
  expect(status(world, task.folder)).toBe("?? draft.txt\n");

  world.remove(task.folder);
  await world.model.script(run("touch ran"));
  await chat.send();
  await chat.sessionWhere((session) => session.error?.code === "folder_gone");
  expect(chat.session.error?.message).toContain("is gone. Restore the task");
  expect([(await current(world, task)).state, await world.model.remaining()]).toEqual(["missing", 1]);
  expect(await world.reins(["send", chat.id, "More"])).toMatchObject({ code: 1 });
  expect(await world.reins(["task", "restore", "fragile"])).toMatchObject({ code: 0 });
  await chat.turn();
  expect([status(world, task.folder), world.read(`${task.folder}/kept.txt`)]).toEqual(["?? ran\n", "kept\n"]);
  expect(status(world, world.project)).toBe("");
});

test("a host that is killed while it makes a task leaves either a listed task or nothing", async ({
  world,
}) => {
  const [reached, gate] = [`${world.outside}/reached`, `${world.outside}/gate`];
  const pause = world.writeScript(`${world.outside}/pause`, `touch ${reached}; cat ${gate}; exit 1`);
  await world.run(["mkfifo", gate]);
  commit(world, world.project, { ".gitattributes": "*.md filter=slow\n" });
  async function killWhileMaking(name: string) {
    const making = newTask(world, { name }).catch(() => undefined);
    await expect.poll(() => world.exists(reached)).toBe(true);
    await world.restart("kill");
    await Promise.all([making, world.run(["sh", "-c", `rm ${reached}; echo > ${gate}`])]);
    return (await world.client()).call("list_tasks");
  }

  const before = repositoryState(world);
  world.git("config", "filter.slow.smudge", pause);
  expect(await killWhileMaking("half")).toEqual([]);
  expect(repositoryState(world)).toEqual(before);

  world.git("config", "--unset", "filter.slow.smudge");
  world.writeScript(".git/hooks/post-checkout", pause);
  expect(await killWhileMaking("whole")).toMatchObject([
    { branch: "whole", state: "ready", setup: { status: "failed" } },
  ]);
});

test("a task on a disk that does not answer holds up no window, and a lost one is noticed", async ({
  world,
}) => {
  const [stuck, lost] = [await newTask(world, { name: "stuck" }), await newTask(world, { name: "lost" })];
  await world.stop();
  // Reading a pipe that nobody writes to never ends.
  const link = world.git("-C", stuck.folder, "rev-parse", "--absolute-git-dir").trim() + "/gitdir";
  const target = world.read(link);
  world.remove(link);
  await world.run(["mkfifo", link]);
  const client = await world.client();
  expect(client.app.tasks.map(({ name }) => name)).toEqual(["lost", "stuck"]);
  expect(await (await world.host!.connect()).call("list_sessions")).toEqual([]);

  await world.stop();
  world.remove(link);
  world.write(link, target);
  world.remove(lost.folder);
  const states: string[] = [];
  const later = await world.client();
  const stream = later.stream({
    event(event: AppEvent) {
      const tasks = event.type === "snapshot" ? event.state.tasks : event.type === "task" ? [event.task] : [];
      states.push(...tasks.map(({ name, state }) => `${name} ${state}`));
    },
    end() {},
  });
  await later.call("watch_app", { stream });
  await expect.poll(() => states).toContain("lost missing");
  expect(states).not.toContain("stuck missing");
});
