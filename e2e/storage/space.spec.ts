// Removing a session gives its disk space back, and an upgrade that lacks the space loses nothing.

import { appendFileSync, copyFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { MB, mounted } from "../faults/support.ts";
import { expect, test, type World } from "../support/index.ts";
import { CLAUDE, CODEX, install, sql } from "./support.ts";

/** The format-1 sample, with so many megabytes more in its Claude chat. */
async function installLarge(world: World, megabytes: number) {
  await install(world, "format-1");
  await sql(
    world,
    `INSERT INTO items SELECT NULL, '${CLAUDE}', 7 + value, NULL, 0,
       json_object('type', 'text', 'text', 'egret ' || printf('%.4000c', '.')) FROM generate_series(1, ${megabytes * 250})`,
  );
}

function databaseBytes(world: World) {
  const files = readdirSync(world.reinsHome).filter((name) => name.includes(".db"));
  const size = (name: string) => statSync(`${world.reinsHome}/${name}`, { throwIfNoEntry: false })?.size ?? 0;
  return files.reduce((sum, name) => sum + size(name), 0);
}

test("an upgraded database shrinks, though the host that removed a chat is killed", async ({ world }) => {
  await installLarge(world, 20);
  const client = await world.client();
  expect(await client.call("search_chats", { query: "egret", limit: 3 })).toHaveLength(3);
  expect(databaseBytes(world)).toBeGreaterThan(20 * MB);
  await client.call("remove_session", { session: CLAUDE });
  await world.restart("kill");

  const next = await world.client();
  expect(next.app.sessions.map(({ id }) => id)).not.toContain(CLAUDE);
  expect(await next.call("search_chats", { query: "egret", limit: 3 })).toEqual([]);
  await expect.poll(() => databaseBytes(world)).toBeLessThan(MB);
  expect((await world.openChat(CODEX)).texts()).toEqual(["Größe: **three** herons."]);
});

test("a host that nobody needs any more stays until the space is back", async ({ world }) => {
  await installLarge(world, 20);
  await sql(world, "DELETE FROM devices");
  await (await world.client()).call("remove_session", { session: CLAUDE });
  await world.host!.kill();
  expect(await world.reins(["ls"])).toMatchObject({ code: 0 });
  await expect.poll(() => world.processes()).toEqual([]);
  expect(databaseBytes(world)).toBeLessThan(MB);
});

test("an upgrade on a full disk is refused, and needs no room for a second copy", async ({ world }) => {
  await installLarge(world, 6);
  const { program, root } = await mounted(world, `-t tmpfs -o size=10m none ${world.reinsHome}`);
  const [database, filler] = ["reins.db", "filler"].map((name) => `${root}${world.reinsHome}/${name}`);
  copyFileSync(`${world.reinsHome}/reins.db`, database);
  expect(() => appendFileSync(filler, Buffer.alloc(10 * MB))).toThrow("ENOSPC");
  const { code, stderr } = await world.run([program, "ls"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/(free space|Free some space)/)]);

  rmSync(filler);
  await world.serve(0, program);
  const client = await world.client();
  expect(await client.call("list_turns", { session: CLAUDE })).toHaveLength(2);
  await client.call("save_draft", { session: CODEX, text: "There is room for this." });
  expect(await client.call("search_chats", { query: "heron", limit: 10 })).toHaveLength(4);
  await world.host!.program.stop();
});
