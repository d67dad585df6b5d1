// A disk that is really full: the profile is on a small file system of the test's own.

import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { ALLOW, COMPLETED, DENY } from "../chat/support.ts";
import { test as base, expect } from "../support/index.ts";
import { finished, titled } from "../workers/support.ts";
import { MB, mounted, standIn, transcript } from "./support.ts";

const FULL = { code: "system", message: expect.stringMatching(/reins\.db: .*is full\. Free some space/) };

const test = base.extend<{ disk: { program: string; settings: string; fill(): void; free(): void } }>({
  disk: async ({ world }, use) => {
    standIn(world);
    const { program, root } = await mounted(world, `-t tmpfs -o size=8m none ${world.reinsHome}`);
    const filler = `${root}${world.reinsHome}/filler`;
    await world.serve(0, program);
    await use({
      program,
      settings: root + world.settingsFile,
      fill: () => expect(() => appendFileSync(filler, Buffer.alloc(8 * MB))).toThrow("ENOSPC"),
      free: () => rmSync(filler),
    });
    await world.host!.program.stop();
  },
});

test("what cannot be saved is refused with the cause, and all can still be read", async ({ world, disk }) => {
  writeFileSync(disk.settings, '# Mine\nmode = "ask"\n');
  const chat = await world.chat({ agent: "claude" });
  await chat.turn("Hello");
  await chat.stop();
  disk.fill();

  const change = chat.client.call("change_settings", { changes: [{ type: "mode", mode: "auto" }] });
  await expect(change).rejects.toThrow(/Cannot write .*settings\.toml: No space left/);
  await expect(chat.send("Lost?")).rejects.toMatchObject(FULL);
  await expect(chat.setMode("bypass")).rejects.toMatchObject(FULL);
  await expect(world.chat({ agent: "claude" })).rejects.toMatchObject(FULL);
  expect(readFileSync(disk.settings, "utf8")).toBe('# Mine\nmode = "ask"\n');
  const again = await world.openChat(chat.id);
  expect([again.texts(), again.state.queue, again.session.mode?.chosen]).toEqual([["Got 5"], [], "ask"]);

  disk.free();
  expect((await chat.turn("Once more")).outcome).toEqual(COMPLETED);
  expect(chat.texts()).toEqual(["Got 5", "Got 9"]);
});

test("an answer that cannot be saved allows nothing, then or later", async ({ world, disk }) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.send("make made");
  const request = await chat.nextRequest();
  const queued = await chat.send("Next");
  disk.fill();
  await expect(chat.answer(request, { type: "allow_session" })).rejects.toMatchObject(FULL);

  // Any window, old or new, shows the turn as over, and why.
  const failed = { status: "failed", running: false, error: FULL };
  expect(await chat.sessionWhere(({ running }) => !running)).toMatchObject(failed);
  expect((await world.host!.connect()).session(chat.id)).toMatchObject(failed);
  for (const view of [chat, await world.openChat(chat.id)]) {
    await view.until(() => view.bodies("tool")[0].status === "stopped");
    expect(view.bodies("request")).toMatchObject([{ outcome: { type: "expired" } }]);
    expect(view.state).toMatchObject({ paused: true, queue: [{ id: queued }] });
  }

  disk.free();
  const outcomes = async () => (await chat.client.call("read_log", { filter: {} })).map((it) => it.outcome);
  await expect.poll(outcomes).toEqual(["expired"]);
  expect((await chat.turn("make made", DENY)).requests).toHaveLength(1);
  expect(world.exists("made")).toBe(false);

  await world.host!.kill();
  await world.serve(0, disk.program);
  expect(await transcript(await world.openChat(chat.id))).toEqual(chat.items);
});

test("a call that cannot be logged does not run, and a turn of Full access still ends", async ({
  world,
  disk,
}) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.client.call("allow_full_access", { session: chat.id });
  await chat.send("after go unlogged");
  await chat.until(() => chat.texts().length);
  disk.fill();
  world.write("go", "");
  expect(await chat.turnEnded()).toEqual({ type: "failed", error: FULL });
  await chat.sessionWhere(({ running }) => !running);

  disk.free();
  expect((await chat.turn("make asked", ALLOW)).requests).toHaveLength(1);
  expect([world.exists("unlogged"), chat.session.mode?.chosen]).toEqual([false, "ask"]);
});

test("a worker is lowered with its parent, though neither can be saved", async ({ world, disk }) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.client.call("allow_full_access", { session: chat.id });
  await chat.send(`hire ${world.cli} go`);
  await chat.until(() => chat.texts().length);
  const worker = await world.openChat((await titled(chat.client, "Hello", finished)).id);
  expect(worker.session.mode?.chosen).toBe("bypass");
  disk.fill();
  world.write("go", "");
  await chat.turnEnded();

  disk.free();
  expect((await worker.turn("make made", DENY)).requests).toHaveLength(1);
  expect([world.exists("made"), worker.session.mode?.chosen]).toEqual([false, "ask"]);
});

test("the last good settings are the newest, though the database could not take them", async ({
  world,
  disk,
}) => {
  const client = await world.client();
  const mode = async (text: string) => {
    // In place, which needs no more room.
    writeFileSync(disk.settings, text.padEnd(20), { flag: "r+" });
    return (await client.call("get_settings")).settings.mode;
  };
  await client.call("change_settings", { changes: [{ type: "mode", mode: "bypass" }] });
  disk.fill();
  expect([await mode('mode = "ask"'), await mode('mode = "ask",')]).toEqual(["ask", "ask"]);
});

test("a host that has no room to close a killed one's books says so, and loses nothing", async ({
  world,
  disk,
}) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.send("make made");
  await chat.nextRequest();
  await world.host!.kill();
  disk.fill();
  const { code, stderr } = await world.run([disk.program, "ls"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/reins\.db: .*(free space|Free some space)/)]);

  disk.free();
  await world.serve(0, disk.program);
  const again = await world.openChat(chat.id);
  expect(again.bodies("request")).toMatchObject([{ outcome: { type: "expired" } }]);
});
