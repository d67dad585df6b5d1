// What a test imports. Each test gets a `world` of its own:
//
//   test("a denied command does not run", async ({ world }) => {
//     const chat = await world.chat({ agent: "claude", mode: "ask" });
//     await world.model.script(run("touch made"));
//     await chat.send("Go");
//     await chat.deny(await chat.nextRequest());
//     await chat.turnEnded();
//     expect(world.exists("made")).toBe(false);
//   });

import { test as base } from "@playwright/test";
import { World } from "./world.ts";

export { expect } from "@playwright/test";
export { AGENTS, type AgentId } from "./agents.ts";
export type { Chat } from "./chat.ts";
export { CallError, Client } from "./client.ts";
export type { Host } from "./host.ts";
export { edit, fail, hold, run, say, think, tool, when, write } from "./model.ts";
export { findProgram } from "./programs.ts";
export { KEYS } from "./screen.ts";
export type { Terminal } from "./terminal.ts";
export type { World };

export const test = base.extend<{ world: World }>({
  world: async ({}, use, info) => {
    const world = await World.create();
    await use(world);
    if (info.status !== info.expectedStatus) await info.attach("output", { body: world.output() });
    await world.close();
  },
});
