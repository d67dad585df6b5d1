// The limits of docs/limits.md, from both sides, on a host that dies if it takes more than half a gigabyte.

import { once } from "node:events";
import { connect } from "node:net";
import { MAX_FRAME } from "../../ui/src/generated/host.ts";
import { COMPLETED } from "../chat/support.ts";
import { Chat } from "../support/chat.ts";
import { Host } from "../support/host.ts";
import { expect, test } from "../support/index.ts";
import { requireProgram } from "../support/programs.ts";
import { MB, standIn, transcript } from "./support.ts";

const tooLarge = (limit: string) => ({ code: "too_large", message: expect.stringContaining(limit) });
const text = (bytes: number) => "word ".repeat(bytes / 5 + 1).slice(0, bytes);

test.beforeEach(async ({ world }) => {
  standIn(world);
  const capped = [requireProgram("prlimit"), `--data=${512 * MB}:`, world.cli, "serve", "--port", "0"];
  world.host = await Host.of(world.start(capped));
});

test.afterEach(async ({ world }) => {
  expect(await (await world.host!.connect()).call("list_inbox")).toEqual([]);
  world.host!.disconnect();
});

test("a message of 4 MB arrives whole, and one past it is refused and stays the draft", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.turn(text(4 * MB));
  expect(chat.texts()).toEqual([`Got ${4 * MB}`]);

  const draft = (text: string) => chat.client.call("save_draft", { session: chat.id, text });
  await draft(text(4 * MB + 1));
  await expect(chat.send(text(4 * MB + 1))).rejects.toMatchObject(tooLarge("4 MB"));
  await expect(world.terminal({ prompt: text(4 * MB + 1) })).rejects.toMatchObject(tooLarge("4 MB"));
  await expect(draft(text(16 * MB + 1))).rejects.toMatchObject(tooLarge("16 MB"));
  expect((await world.openChat(chat.id)).draft.length).toBe(4 * MB + 1);
});

test("a full queue refuses the next message, and delivers those it has", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  await chat.send("after go");
  await chat.until(() => chat.texts().length);
  const large = [];
  for (let count = 0; count < 3; count++) large.push(await chat.send(text(4 * MB)));
  await expect(chat.send(text(4 * MB))).rejects.toMatchObject(tooLarge("16 MB"));
  for (const message of large) await chat.client.call("unqueue_message", { session: chat.id, message });

  for (let count = 0; count < 100; count++) await chat.send("Hi");
  await expect(chat.send("Hi")).rejects.toMatchObject(tooLarge("100 messages"));
  world.write("go", "");
  await chat.turnEnded();
  const said = (await transcript(chat)).filter(({ body }) => body.type === "text" && body.text === "Got 2");
  expect(said).toHaveLength(100);
});

test("images arrive whole up to 20 MB each and 40 MB in a message", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  const add = (bytes: number) => {
    const image = {
      media_type: "image/png",
      base64: Buffer.alloc(bytes, "\x89PNG\r\n\x1a\n", "latin1").toString("base64"),
    };
    return chat.client.call("add_image", { session: chat.id, image });
  };
  await expect(add(20 * MB + 1)).rejects.toMatchObject(tooLarge("20 MB"));
  const [large, small] = [await add(20 * MB), await add(9)];
  await expect(chat.send("", { images: [large, large, small] })).rejects.toMatchObject(tooLarge("40 MB"));
  await expect(chat.send("", { images: Array(21).fill(small) })).rejects.toMatchObject(tooLarge("20 images"));
  await chat.send("", { images: [large, large] });
  await chat.turnEnded();
  expect(chat.texts()).toEqual([`Got ${20 * MB},${20 * MB}`]);
});

test("a line of nearly 64 MB is kept, and one past it ends the turn but not the chat", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  expect((await chat.turn(`say ${63 * MB}`)).outcome).toEqual(COMPLETED);
  expect(chat.bodies("notice")).toMatchObject([{ text: expect.stringContaining("too large to show") }]);
  expect((await chat.turn(`say ${64 * MB}`)).outcome).toEqual({ type: "failed", error: tooLarge("64 MB") });
  expect((await chat.turn("Hello")).outcome).toEqual(COMPLETED);
});

test("a request that is too large to show is denied", async ({ world }) => {
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  expect(await chat.turn(`run ${9 * MB}`)).toEqual({ outcome: COMPLETED, requests: [] });
  expect(chat.bodies("tool").map(({ status }) => status)).toEqual(["denied"]);
});

test("a chat that is larger than a frame opens, and a viewer that reads nothing costs no more than a few", async ({
  world,
}) => {
  const chat = await world.chat({ agent: "claude" });
  const stalled = await Chat.watch(await world.host!.connect(), chat.id);
  stalled.client.socket.pause();
  await chat.unwatch();
  await chat.send(`say ${2 * MB} 40`);
  await chat.client.call("await_chat", { session: chat.id });

  stalled.client.socket.resume();
  await stalled.until(() => stalled.items.at(-1)?.position === 40);
  const streamed = stalled.events.filter(({ type }) => type === "item");
  expect(streamed.length).toBeLessThan(20);
  // The command line, like the window, is on the socket that has the limit.
  expect(await world.reins(["run", "claude", "--resume", chat.id, "--", "Hello"])).toMatchObject({
    code: 0,
    stdout: "Got 5\n",
  });
});

test("a file of rules works up to 8 MB, and past it the last good rules hold", async ({ world }) => {
  const [client, folder] = [await world.client(), world.project];
  const rule = (number: number) => `  "Bash(tool-${`${number}`.padStart(48, "0")} *)",\n`;
  const count = Math.floor((8 * MB - 20) / rule(0).length);
  const full = `deny = [\n${Array.from({ length: count }, (_, at) => rule(at)).join("")}]\n`.padEnd(
    8 * MB,
    "#",
  );
  const check = () =>
    client.call("check_call", { folder, tool: "Bash", subject: rule(count - 1).slice(8, -6) });
  world.write(".reins/rules.toml", full);
  expect(await check()).toMatchObject({ verdict: { decision: "deny" }, problems: [] });

  const changes = [{ type: "add", kind: "deny", rule: "Edit" } as const];
  await expect(client.call("change_project_rules", { folder, changes })).rejects.toMatchObject(
    tooLarge("8 MB"),
  );
  expect(world.read(".reins/rules.toml") === full).toBe(true);
  world.write(".reins/rules.toml", `${full}#`);
  expect(await check()).toMatchObject({
    verdict: { decision: "deny" },
    problems: [expect.stringContaining("limit")],
  });
});

test("a frame past the limit closes its own connection, from its length alone", async ({ world }) => {
  const local = connect(`${world.reinsHome}/host.sock`);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(MAX_FRAME + 1);
  local.resume().write(length);
  await once(local, "close");

  const client = await world.host!.connect();
  const search = (bytes: number) => client.call("search_chats", { query: "x".repeat(bytes), limit: 1 });
  await expect(search(MAX_FRAME - 100)).rejects.toMatchObject(tooLarge("500 characters"));
  await expect(search(MAX_FRAME)).rejects.toMatchObject({ code: "disconnected" });
});
