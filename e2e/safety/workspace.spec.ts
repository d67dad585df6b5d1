// A workspace that is large, restarted, left alone or limited.

import { readdirSync, readFileSync } from "node:fs";
import { store } from "../bench/stored.ts";
import { test } from "../browser/app.ts";
import { pair } from "../devices/support.ts";
import { AGENTS, expect, say } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { plan, start } from "../workers/support.ts";

test("six tabs are six after two restarts, with one process for each conversation", async ({
  app,
  page,
  world,
}) => {
  const task = await newTask(world, { name: "six" });
  const ids: string[] = [];
  for (const agent of [...AGENTS, ...AGENTS]) {
    const chat = await world.chat({ agent, task: task.id });
    await chat.turn(`Chat ${ids.push(chat.id)}`);
  }
  while (ids.length < 6) ids.push((await world.terminal({ task: task.id })).id);
  const conversations = async () =>
    (await (await world.client()).call("list_sessions"))
      .map(({ id, conversation }) => [id, conversation])
      .sort();
  const before = await conversations();
  await app.open();
  await app.row("Chat 1").click();
  const tabs = page.getByRole("tab");
  await expect(tabs).toHaveCount(6);
  const titles = await tabs.allTextContents();

  for (const how of ["stop", "kill"] as const) {
    const host = await world.restart(how);
    await page.reload();
    await expect(tabs).toHaveCount(6);
    const windows = [await host.connect(), await host.connect()];
    await Promise.all(
      windows.flatMap((client) => ids.map((session) => client.call("start_session", { session }))),
    );
    for (const id of ids.slice(0, 4)) await (await world.openChat(id)).turn();
    const supervisors = () =>
      world.processes().filter(({ command }) => /--supervise .*(stream-json|app-server|bash$)/.test(command));
    await expect.poll(() => supervisors().length).toBe(6);
  }
  await expect(tabs).toHaveText(titles);
  expect(await conversations()).toEqual(before);
});

test("a chat of 25 MB opens with only its end, and a key in a draft of 100 KB sends nothing", async ({
  app,
  page,
  world,
}) => {
  await store(world, { chats: { Long: 10_000 }, bytes: 2500 });
  const action = { type: "command", command: "flood", cwd: null, description: null };
  const body = JSON.stringify({ type: "tool", action, status: "done", output: "a line\n".repeat(300_000) });
  world.provide("sqlite3");
  const input = `UPDATE items SET body = '${body}' WHERE position = 9998`;
  expect(await world.run(["sqlite3", `${world.reinsHome}/reins.db`], { input })).toMatchObject({ code: 0 });
  const client = await world.client();
  const { id } = client.app.sessions.find(({ title }) => title === "Long")!;
  const draft = "A line of a long draft.\n".repeat(4300);
  await client.call("save_draft", { session: id, text: draft });

  let [received, saves] = [0, 0];
  page.on("websocket", (socket) => {
    socket.on("framereceived", ({ payload }) => (received += payload.length));
    socket.on("framesent", ({ payload }) => (saves += Number(payload.includes("save_draft"))));
  });
  await page.clock.install();
  await app.open();
  await app.row("Long").click();
  await expect(app.transcript.getByText("End of Long.")).toBeInViewport();
  await app
    .fold(/^1 edit, 2 commands/)
    .last()
    .click();
  await expect(app.fold(/^Run flood/)).toBeVisible();
  expect(received).toBeLessThan(1 << 20);
  expect(await page.locator(".transcript-row").count()).toBeLessThan(60);

  await expect(app.message).toHaveValue(draft);
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  await app.message.press("Control+End");
  await app.message.pressSequentially("More");
  await expect(app.message).toHaveValue(`${draft}More`);
  expect(saves).toBe(0);
  await page.clock.resume();
  await expect.poll(() => saves).toBe(1);
});

test("a host with a chat, a shell and a device at rest does not wake", async ({ world }) => {
  await world.model.script(say("Resting."));
  await (await world.chat({ agent: "claude" })).turn();
  await (await world.terminal()).shows("$");
  await (await pair(world, "view")).connect();
  function wakings() {
    const own = world.processes().filter(({ command }) => /^\S*reins(-session)? |--supervise/.test(command));
    expect(own.length).toBeGreaterThanOrEqual(4);
    const threads = own.flatMap(({ pid }) =>
      readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`),
    );
    return threads.map((thread) => readFileSync(`${thread}/status`, "utf8").match(/^voluntary.*/m)![0]);
  }
  // What was begun by the turn may still be ending. Anything that polls would spoil every one of these spells.
  await expect(async () => {
    const before = wakings();
    await new Promise((resolve) => setTimeout(resolve, 11_000));
    expect(wakings()).toEqual(before);
  }).toPass({ intervals: [0] });
});

test.describe(() => {
  test.use({ ignoreHTTPSErrors: true });

  test("a device that may only approve is not offered a worker's looser mode", async ({
    app,
    page,
    world,
  }) => {
    await plan(world, "Lead", start("Looser", { mode: "bypass" }));
    const chat = await world.chat({ agent: "claude" });
    await chat.send("Lead");
    await chat.nextRequest();
    await (await pair(world, "approve")).open(page, "/#inbox");
    await expect(page.getByText("This device may not give a worker a looser mode.")).toBeVisible();
    await expect(app.button("Allow once")).toHaveCount(0);
    await app.button("Deny").click();
    await chat.turnEnded();
    expect(chat.client.app.sessions).toHaveLength(1);
  });
});
