// A database that cannot be used is named with what to do, and is left as it is.

import { chmodSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Host } from "../support/host.ts";
import { test as base, expect, type World } from "../support/index.ts";
import { standIn } from "./support.ts";

const SETTINGS = 'mode = "accept-edits"\n';
const PAGE = 4096;
/** Where SQLite's header holds the schema's version. */
const USER_VERSION = 60;

/** The database of a stopped host, with one chat in it. */
const test = base.extend<{ file: string }>({
  file: async ({ world }, use) => {
    standIn(world);
    world.writeSettings(SETTINGS);
    await (await world.chat({ agent: "claude" })).turn("Hello");
    await world.stop();
    await use(`${world.reinsHome}/reins.db`);
  },
});

const listed = async (world: World) => JSON.parse((await world.reins(["ls", "--json"])).stdout);

async function expectRefusal(world: World, file: string, advice: RegExp) {
  const before = readFileSync(file);
  const { code, stderr } = await world.reins(["ls"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Cannot use the database ${file}`)]);
  expect(stderr).toMatch(advice);
  await expect.poll(() => world.processes()).toEqual([]);
  expect([readFileSync(file).equals(before), world.read(world.settingsFile)]).toEqual([true, SETTINGS]);
}

const DAMAGE: Record<string, (whole: Buffer) => Buffer> = {
  "cut off": (whole) => whole.subarray(0, 5 * PAGE + 100),
  "zero-filled": (whole) => Buffer.alloc(whole.length),
  "zero-filled after its first pages": (whole) => Buffer.from(whole).fill(0, 4 * PAGE),
  "whole, but for a session's text": (whole) =>
    Buffer.from(whole.toString("latin1").replaceAll('"launch":{', '"launch":['), "latin1"),
};

test("a damaged one says how to go on, and both ways work", async ({ world, file }) => {
  const backup = readFileSync(file);
  for (const [name, damage] of Object.entries(DAMAGE)) {
    writeFileSync(file, damage(backup));
    await test.step(name, () => expectRefusal(world, file, /damaged\. .*restore it.*move it away/));
  }
  renameSync(file, `${world.outside}/damaged`);
  expect(await listed(world)).toEqual([]);
  await expect.poll(() => world.processes()).toEqual([]);
  writeFileSync(file, backup);
  expect(await listed(world)).toMatchObject([{ title: "Hello", mode: "accept-edits" }]);
});

test("a read-only one, or one in a read-only folder, names its permissions", async ({ world, file }) => {
  await listed(world);
  await expect.poll(() => world.processes()).toEqual([]);
  for (const [path, closed, open] of [
    [file, 0o400, 0o600],
    [world.reinsHome, 0o500, 0o700],
  ] as const) {
    chmodSync(path, closed);
    const { code, stderr } = await world.reins(["ls"]);
    chmodSync(path, open);
    expect([code, stderr]).toEqual([1, expect.stringContaining(world.reinsHome)]);
    expect(stderr).toMatch(/permission/i);
  }
  expect(await listed(world)).toHaveLength(1);
});

test("a newer Reins' says to upgrade", async ({ world, file }) => {
  const newer = readFileSync(file);
  newer.writeUInt32BE(newer.readUInt32BE(USER_VERSION) + 1, USER_VERSION);
  writeFileSync(file, newer);
  await expectRefusal(world, file, /newer Reins\. Upgrade/);
});

test("a session in a mode that only a newer Reins knows runs in Ask", async ({ world, file }) => {
  writeFileSync(file, readFileSync(file, "latin1").replaceAll('"accept-edits"', '"unsupervised"'), "latin1");
  const [{ id }] = await listed(world);
  await expect.poll(() => world.processes()).toEqual([]);
  const chat = await world.openChat(id);
  await chat.turn("Hello");
  expect(await chat.mode()).toMatchObject({ chosen: "ask", reported: "ask" });
});

base(
  "of hosts that start at once on a new profile, one serves and the others give its link",
  async ({ world }) => {
    standIn(world);
    const programs = Array.from({ length: 6 }, () => world.start([world.cli, "serve", "--port", "0"]));
    const hosts = await Promise.all(programs.map(Host.of));
    expect(new Set(hosts.map(({ link }) => link)).size).toBe(1);
    const { pid } = (await hosts[0].client()).info;
    hosts[0].disconnect();
    const others = programs.filter(({ child }) => child.pid !== pid).map((program) => program.finished());
    const deferred = { code: 0, stderr: expect.stringContaining("already running") };
    expect(await Promise.all(others)).toMatchObject(Array(5).fill(deferred));
  },
);
