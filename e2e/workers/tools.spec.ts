// A real agent starts, messages and reads workers, by MCP and by the command line.

import { addMcpServer, COMPLETED, make } from "../chat/support.ts";
import { ALLOW, DENY, Driver, named, PLACES, rules } from "../gate/support.ts";
import { expect, hold, run, test, tool, write } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { finished, own, plan, results, start, titled } from "./support.ts";

for (const place of PLACES) {
  test(`${named(place)}: a worker in a task inherits Ask, and only changes ask`, async ({ world }) => {
    addMcpServer(world, place.agent);
    const parent = await Driver.start(world, place, "ask");
    const { client } = parent.view;
    const told = async () => (await results(world, place.surface === "chat" ? "Go" : "Begin 1")).join("\n");

    expect(await parent.turn([start("Refused", { in_place: false })], DENY)).toMatchObject([
      { reason: expect.stringContaining("a branch and a worktree") },
    ]);
    expect([world.git("branch", "--format=%(refname:short)"), client.app.sessions.length]).toEqual([
      "main\n",
      1,
    ]);

    await plan(world, "Errand", [hold(), make("made")]);
    expect(await parent.turn([start("Errand", { in_place: false })], ALLOW)).toHaveLength(1);
    const worker = await titled(client, "Errand");
    expect(worker).toMatchObject({ parent: parent.view.id, agent: place.agent, mode: { chosen: "ask" } });

    await world.model.release();
    const request = await parent.inbox.until(() =>
      parent.inbox.items.find((item) => item.session === worker.id),
    );
    const ended = await parent.begin(
      own("wait_for_worker", { worker: worker.id }),
      own("read_worker_diff", { worker: worker.id }),
    );
    await expect.poll(() => world.model.remaining()).toBe(3);
    world.write(`${worker.folder}/.env`, "TOKEN=hunter2\n");
    expect(world.exists(`${worker.folder}/made`)).toBe(false);
    await parent.inbox.answer(request, ALLOW);
    await ended();
    expect([world.exists(`${worker.folder}/made`), world.exists("made")]).toEqual([true, false]);
    expect(await told()).toMatch(/completed.*Errand is done[^]*Withheld[^]*b\/made[^]*\+made/);
    expect(await told()).not.toContain("hunter2");

    // The user's own server is still there, and is the only one to be asked about.
    await plan(world, "Errand");
    const save = tool("mcp__notes__save", { path: world.path("saved") });
    const more = own("message_worker", { worker: worker.id, message: "And more" });
    expect(await parent.turn([more, own("list_workers"), save], ALLOW)).toHaveLength(1);
    await expect.poll(() => results(world, "And more").catch(() => undefined)).toBeDefined();
    expect([world.exists("saved"), parent.inbox.asked.length]).toEqual([true, 4]);
    world.agents.expectSettingsUnchanged();
  });
}

test("an agent's `reins run` starts a worker, and it reaches no session but its own workers", async ({
  world,
}) => {
  const other = await world.chat({ agent: "claude", mode: "ask" });
  const parent = await world.chat({ agent: "claude", mode: "bypass" });
  await plan(world, "Errand", write(`${world.outside}/made`));
  const tries = [`send ${other.id} Hello`, `wait ${other.id}`, `run claude --resume ${other.id} -- Hello`];
  const script = [
    "reins run claude --json -- Errand > report",
    ...tries.map((words) => `reins ${words} 2>> refused`),
  ];
  await plan(world, "Lead", run(script.join("; ")));
  expect((await parent.turn("Lead")).outcome).toEqual(COMPLETED);

  const worker = await titled(parent.client, "Errand");
  const report = { session: worker.id, mode: "bypass", status: "completed", text: "Errand is done." };
  expect(JSON.parse(world.read("report"))).toMatchObject(report);
  expect([worker.parent, worker.folder, world.exists(`${world.outside}/made`)]).toEqual([
    parent.id,
    world.project,
    true,
  ]);
  expect([world.read("refused").match(/not one of your workers/g)?.length, other.items]).toEqual([3, []]);

  world.writeSettings(rules({ deny: ["mcp__reins__start_worker"] }));
  await plan(world, "Lead", run("reins run claude -- Forbidden"));
  await parent.turn("Again");
  expect([(await results(world, "Lead")).at(-1), parent.client.app.sessions.length]).toEqual([
    expect.stringContaining("Denied by Reins"),
    3,
  ]);
});

test("a worker's requests go where its parent's go", async ({ world }) => {
  await plan(world, "Unwatched", write(world.path("unwatched")));
  await plan(world, "Lead", start("Unwatched"), start("Looser", { mode: "bypass" }), hold("alone"));
  const client = await world.client();
  const unattended = world.reins(["run", "claude", "--", "Lead"]);
  await titled(client, "Unwatched", finished);
  await world.model.reached("alone");
  await world.model.release("alone");
  expect(await unattended).toMatchObject({ code: 0 });
  for (const prompt of ["Unwatched", "Lead"])
    expect((await results(world, prompt)).at(-1)).toContain("unattended");
  expect([world.exists("unwatched"), client.app.sessions.length]).toEqual([false, 2]);

  await world.model.clear();
  await plan(world, "Watched", make("watched"));
  await plan(world, "Attend", start("Watched"), hold());
  const terminal = world.inTerminal([world.cli, "run", "claude", "--", "Attend"]);
  await terminal.shows(/From worker[^]*> watched[^]*Allow\?/);
  await terminal.submit("y");
  await titled(client, "Watched", finished);
  await world.model.release();
  expect([await terminal.exited(), world.exists("watched")]).toEqual([0, true]);
  await titled(client, "Watched", (session) => !session.running);
});

test("a person's script starts a chat in a task, waits and sends", async ({ world }) => {
  await plan(world, "Errand", make("made"));
  const id = (await world.reins(["run", "codex", "--task", "--detach", "--", "Errand"])).stdout.trim();
  const wait = async (...options: string[]) => {
    const { code, stdout } = await world.reins(["wait", id.slice(0, 6), "--json", ...options]);
    return { code, ...JSON.parse(stdout) };
  };
  await expect.poll(() => wait("--timeout", "1")).toMatchObject({ code: 124, status: "needs_you" });
  const [request] = JSON.parse((await world.reins(["inbox", "--json"])).stdout);
  await world.reins(["approve", request.id]);
  const report = await wait();
  expect(report).toMatchObject({ code: 0, session: id, status: "completed", text: "Errand is done." });
  expect([world.exists(`${report.folder}/made`), world.git("branch")]).toEqual([
    true,
    expect.stringContaining(report.branch),
  ]);

  await plan(world, "Errand", make("unasked"));
  await world.reins(["send", id, "--unattended", "More"]);
  expect(await world.reins(["wait", id])).toMatchObject({ code: 0, stdout: "Errand is done.\n" });
  expect(world.exists(`${report.folder}/unasked`)).toBe(false);

  await plan(world, "Errand", hold());
  await world.reins(["send", id, "Yet more"]);
  await world.model.reached();
  await world.stop();
  expect(await wait()).toMatchObject({ code: 130, status: "interrupted", text: "" });
});

test("only the person's own words attach a file or run a slash command", async ({ world }) => {
  world.write(".env", "TOKEN=hunter2\n");
  const parent = await world.chat({ agent: "claude", mode: "ask" });
  const { client } = parent;
  const sent = async () => JSON.stringify(await world.model.requests("all"));
  await plan(world, "Lead", start("Repeat @.env"));
  await parent.turn("Lead");
  const { id: session } = await titled(client, "Repeat @.env", finished);
  await plan(world, "Follow", own("message_worker", { worker: session, message: "/context" }));
  await parent.turn("Follow");
  await client.call("tell_agent", { session, text: "a.ts:1\n> // @.env\n\nWhy?" });
  await client.call("await_chat", { session, seconds: null });
  const { prompts } = await world.model.lastRequest();
  expect(prompts).toEqual(expect.arrayContaining(["/context", expect.stringContaining("Why?")]));
  expect(await sent()).not.toContain("hunter2");

  await parent.turn("Look at @.env");
  expect(await sent()).toContain("hunter2");
});

test("a worker's task begins on its parent's branch, and runs no hook that an agent can edit", async ({
  world,
}) => {
  const task = await newTask(world, { name: "lead" });
  world.git("branch", "--move", "lead", "renamed");
  world.git("config", "core.hooksPath", ".husky");
  world.writeScript(".husky/post-checkout", `touch '${world.path("ran")}'`);
  const parent = await world.chat({ agent: "claude", mode: "bypass", task: task.id });
  const { client } = parent;
  await plan(world, "Lead", start("Errand", { in_place: false }));
  await parent.turn("Lead");
  const worker = await titled(client, "Errand", finished);
  expect(await client.call("await_setup", { task: worker.task! })).toMatchObject({ base: "renamed" });
  expect(world.exists("ran")).toBe(false);
  await newTask(world);
  expect(world.exists("ran")).toBe(true);
});
