// How long one client waits while the host does heavy work for another. Its call is a write, which waits the most.

import { statSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { say } from "../support/index.ts";
import { compare, time } from "./measure.ts";
import { manyChats, store } from "./stored.ts";

const SAMPLES = 3;
const CALL_EVERY_MS = 3;
const MB = 1 << 20;

compare("Another client's calls during heavy work", async ({ world, report }) => {
  // One to remove in each sample and in the round before them, and one that stays.
  const chats = { ...manyChats(SAMPLES + 2, 10_000), Short: 1 };
  await store(world, { chats, bytes: 2500, decisions: 500_000 });
  const [busy, other] = [await world.client(), await world.host!.connect()];
  const idOf = (title: string) => busy.app.sessions.find((session) => session.title === title)!.id;
  const search = () => busy.call("search_chats", { query: "the test cache request", limit: 100 });
  // This also waits for the index.
  expect(await search()).toHaveLength(100);

  /** Calls go out at a steady rate, answered or not. Otherwise a long stall would count as one slow call. */
  async function waitDuring(work: () => Promise<unknown>) {
    const calls: Promise<number>[] = [];
    const call = () => other.call("save_draft", { session: idOf("Short"), text: `${calls.length}` });
    const timer = setInterval(() => calls.push(time(call)), CALL_EVERY_MS);
    await work().finally(() => clearInterval(timer));
    const waits = (await Promise.all(calls)).sort((a, b) => a - b);
    return waits[Math.floor(waits.length * 0.99)];
  }
  const during = (what: string, work: () => Promise<unknown>) =>
    report(
      {
        name: `Another client's call while ${what}, 99th percentile`,
        unit: "ms",
        beside: "an idle host",
        samples: SAMPLES,
        limit: 20,
      },
      { reins: () => waitDuring(work), floor: () => waitDuring(() => pause(1000)) },
    );
  const forASecond = (work: () => Promise<unknown>) => async () => {
    for (const start = performance.now(); performance.now() - start < 1000;) await work();
  };

  const filter = () => busy.call("read_log", { filter: { text: "case_7 " } });
  await during(
    "500,000 decisions are filtered",
    forASecond(async () => expect(await filter()).toHaveLength(1)),
  );
  await during("four words are searched for in 50,000 items", forASecond(search));

  let removed = 0;
  const size = () => statSync(`${world.reinsHome}/reins.db`).size;
  await during("a chat of 10,000 items is removed", async () => {
    const before = size();
    await busy.call("remove_session", { session: idOf(`Chat ${removed++}`) });
    await expect.poll(size, { intervals: [20], timeout: 60_000 }).toBeLessThan(before - 20 * MB);
    // The write-ahead log is cut short last.
    const logSize = () => statSync(`${world.reinsHome}/reins.db-wal`).size;
    await expect.poll(logSize, { intervals: [20], timeout: 60_000 }).toBeLessThan(MB);
  });

  const chat = await world.chat({ agent: "claude" });
  const large = "All of it passes. ".repeat((2 * MB) / 18);
  await world.model.script(say(large));
  await chat.turn();
  await chat.stop();
  await chat.unwatch();
  const { position } = chat.items.findLast(({ body }) => body.type === "text")!;
  const read = () => busy.call("whole_item", { session: chat.id, position });
  expect((await read()).body).toEqual({ type: "text", text: large });
  const tenTimesASecond = (work: () => Promise<unknown>) =>
    forASecond(() => Promise.all([work(), pause(100)]));
  await during("an item of 2 MB is read ten times a second", tenTimesASecond(read));
  const save = () => busy.call("save_draft", { session: chat.id, text: `${performance.now()} ${large}` });
  await during("a draft of 2 MB is stored ten times a second", tenTimesASecond(save));
});
