// An agent waits for a worker's approval for as long as the request may wait, and no longer than it wants to.

import { setTimeout } from "node:timers/promises";
import { ALLOW, wrap } from "../chat/support.ts";
import { Inbox } from "../support/inbox.ts";
import { expect, hold, test } from "../support/index.ts";
import { plan, results, start, titled } from "./support.ts";

test("Claude's own limits on an MCP call do not cut a request short", async ({ world }) => {
  const limit = 1000;
  world.env.MCP_TOOL_TIMEOUT = world.env.CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT = `${limit}`;
  await plan(world, "Lead", start("Looser", { mode: "bypass" }));
  const parent = await world.chat({ agent: "claude", mode: "auto" });
  const inbox = await Inbox.watch(parent.client);
  const message = await parent.send("Lead");
  const request = await inbox.next();
  // What is tested is that time passes and nothing happens.
  await setTimeout(3 * limit);
  await inbox.answer(request, ALLOW);
  const worker = await titled(parent.client, "Looser");
  await parent.turnEnded(message);
  expect((await results(world, "Lead")).at(-1)).toContain(worker.id);
});

test("a request that Claude has given up waiting for leaves the inbox, and starts no worker", async ({
  world,
}) => {
  // As a server that never hears of the cancellation, behind a Claude that waits for one second.
  world.provide("grep");
  world.writeScript(`${world.bin}/deaf`, 'grep --line-buffered -v notifications/cancelled | "$@"');
  world.write(
    `${world.outside}/impatient.cjs`,
    `const [agent, ...words] = process.argv.slice(2);
     const args = words.map((word) => {
       if (!word.startsWith("--mcp-config=")) return word;
       const { command, args } = JSON.parse(word.slice(13)).mcpServers.reins;
       const reins = { command: "${world.bin}/deaf", args: [command, ...args], timeout: 1000 };
       return "--mcp-config=" + JSON.stringify({ mcpServers: { reins } });
     });
     require("node:child_process").spawnSync(agent, args, { stdio: "inherit" });`,
  );
  wrap(world, "claude", `exec ${process.execPath} ${world.outside}/impatient.cjs $AGENT "$@"`);
  await plan(world, "Lead", start("Looser", { mode: "bypass" }), hold());
  const parent = await world.chat({ agent: "claude", mode: "auto" });
  const inbox = await Inbox.watch(parent.client);
  const message = await parent.send("Lead");
  const request = await inbox.next();
  await world.model.reached();
  await parent.sessionWhere(({ status }) => status === "working");
  await expect(inbox.answer(request, ALLOW)).rejects.toThrow("has ended");
  await world.model.release();
  await parent.turnEnded(message);
  expect(await parent.client.call("list_sessions", {})).toHaveLength(1);
});
