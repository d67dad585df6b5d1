// An agent waits for a worker's approval for as long as the request may wait.

import { setTimeout } from "node:timers/promises";
import { ALLOW } from "../chat/support.ts";
import { Inbox } from "../support/inbox.ts";
import { expect, test } from "../support/index.ts";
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
