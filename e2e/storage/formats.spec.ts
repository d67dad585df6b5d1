// A sample profile of each storage format opens whole. A sample never changes: a new format adds one, and a migration.

import { readdirSync, readFileSync } from "node:fs";
import { PairedDevice } from "../devices/support.ts";
import { expect, test, type World } from "../support/index.ts";
import { CLAUDE, CODEX, install, SHELL } from "./support.ts";

for (const format of ["format-1", "format-2"])
  test(`${format} keeps its settings, sessions, tasks, log, trust and devices`, ({ world }) =>
    opensWhole(world, format));

async function opensWhole(world: World, format: string) {
  await install(world, format);
  const client = await world.client();
  expect(client.app).toMatchObject({ onboarded: true, projects: [{ path: world.project }] });
  expect(client.app.settings).toMatchObject({
    broken: null,
    warnings: [],
    settings: {
      mode: "accept-edits",
      chat_mode: "ask",
      rest_after_seconds: 600,
      agents: { claude: { mode: "auto", env: { FOO: "1" } }, own: { command: "own --fast" } },
      projects: { [world.outside]: { mode: "ask" } },
      actions: { "Fix the checks": { agent: "claude" } },
      permission: { deny: ["Bash(git push *)"], ask: ["Bash(npm publish *)"], allow: ["Bash(cargo test *)"] },
    },
  });
  const tasks = (await client.call("list_tasks")).map(({ name, state, mode }) => [name, state, mode]);
  expect(tasks.sort()).toEqual([
    ["egret", "removed", null],
    ["heron", "ready", "ask"],
  ]);

  for (const id of [CLAUDE, CODEX]) {
    const chat = await world.openChat(id);
    expect(chat.session).toMatchObject({
      running: false,
      mode: { chosen: "ask" },
      conversation: expect.any(String),
    });
    expect([chat.texts(), chat.draft]).toEqual([["Größe: **three** herons."], "Not sent yet"]);
    expect(chat.state).toMatchObject({ paused: true, queue: [{ text: "Queued" }] });
    expect(chat.bodies("tool").map(({ status }) => status)).toEqual(["done", "denied", "stopped"]);
    expect(chat.bodies("request").map(({ outcome }) => outcome?.type)).toEqual(["answered", "expired"]);
    const users = chat.items.flatMap(({ position, body }) =>
      body.type === "user" ? [{ message: body.message.id, first_item: position }] : [],
    );
    expect(await client.call("list_turns", { session: id })).toMatchObject([
      { number: 1, ...users[0], end_item: users[1].first_item, outcome: { type: "completed" } },
      { number: 2, ...users[1], end_item: chat.items.length, outcome: { type: "failed" } },
    ]);
    const log = await client.call("read_log", { filter: { session: id } });
    expect(log.map(({ outcome }) => outcome)).toEqual(["expired", "denied", "allowed"]);
  }
  expect(await client.call("read_log", { filter: { folder: world.project } })).toHaveLength(6);
  const [image] = (await world.openChat(CLAUDE)).bodies("user")[0].message.images;
  expect((await client.call("read_image", { session: CLAUDE, image })).base64).toMatch(/^R0lGOD/);
  expect(await client.call("search_chats", { query: "heron", limit: 10 })).toHaveLength(4);
  await (await world.openTerminal(SHELL)).shows("kept-42");

  const call = { folder: world.project, tool: "Bash", subject: "make all" };
  expect((await client.call("check_call", call)).verdict.decision).toBe("allow");
  const { devices, entrance } = await client.call("list_devices");
  expect(devices).toMatchObject([{ name: "Phone", access: "approve" }]);
  const phone = await new PairedDevice(devices[0].id, entrance!.url, "sample-token").connect();
  expect(phone.app.sessions).toHaveLength(3);
}

test("the format that this version writes has its sample", async ({ world }) => {
  await world.serve();
  await world.stop();
  // SQLite's header holds the schema's version here.
  const written = readFileSync(`${world.reinsHome}/reins.db`).readUInt32BE(60);
  expect(readdirSync(import.meta.dirname)).toContain(`format-${written}`);
});
