// A turn of tool calls in a running chat, beside the same turn on the agent's own protocol with nothing between.

import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { AGENTS, type AgentId, run, type World } from "../support/index.ts";
import { measure, time } from "./measure.ts";

const CALLS = 20;

async function sample(world: World, turn: () => Promise<unknown>) {
  world.write("calls", "");
  await world.model.script(...Array.from({ length: CALLS }, (_, call) => run(`echo ${call} >> calls`)));
  const took = await time(turn);
  expect(world.read("calls").trim().split("\n")).toHaveLength(CALLS);
  return took;
}

function addedToEachCall(
  name: string,
  prepare: (world: World) => Promise<(() => Promise<unknown>)[]>,
  target?: number,
) {
  measure({ name, unit: "ms", beside: "node -e ''", samples: 15, target }, async (world) => {
    const [turn, bare] = await prepare(world);
    return {
      reins: async () => ((await sample(world, turn)) - (await sample(world, bare))) / CALLS,
      // An agent is still busy for a moment after its turn, which would slow the floor.
      floor: () => pause(400).then(() => time(() => world.run([process.execPath, "-e", ""]))),
    };
  });
}

for (const agent of AGENTS) {
  async function prepare(world: World) {
    const chat = await world.chat({ agent, mode: "bypass" });
    return [() => chat.turn("Go"), await BARE[agent](world)];
  }
  addedToEachCall(`Added to each call in a turn of ${CALLS}, ${agent}`, prepare, 0.1);
}

// What Codex itself spends on having a hook.
addedToEachCall("The same for the bare Codex, with a hook that only makes a file", async (world) => {
  const hook = `hooks.PreToolUse=[{hooks=[{type="command",command=": >> ${world.path("hooked")}"}]}]`;
  const hooked = await BARE.codex(world, ["--enable", "hooks", "-c", hook]);
  await sample(world, hooked);
  expect(world.exists("hooked")).toBe(true);
  return [hooked, await BARE.codex(world)];
});

/** Each starts its agent in Full access, and gives a function that runs one turn. */
const BARE: Record<AgentId, (world: World, options?: string[]) => Promise<() => Promise<unknown>>> = {
  async claude(world) {
    const streams = [
      "--input-format=stream-json",
      "--output-format=stream-json",
      "--include-partial-messages",
    ];
    const exchange = converse(world, ["claude", ...streams, "--verbose", "--dangerously-skip-permissions"]);
    return () => exchange({ type: "user", message: { role: "user", content: "Go" } }, /"type":"result"/);
  },
  async codex(world, options = []) {
    const exchange = converse(world, ["codex", ...options, "app-server"]);
    let id = 0;
    const call = (method: string, params: object, end: RegExp) => exchange({ id: id++, method, params }, end);
    await call("initialize", { clientInfo: { name: "bench", version: "1" } }, /"result"/);
    const policy = {
      approvalPolicy: "never",
      sandbox: "danger-full-access",
      config: options.length > 0 ? { bypass_hook_trust: true } : undefined,
    };
    const [, threadId] = await call("thread/start", policy, /"thread":\{"id":"([^"]+)"/);
    return () => call("turn/start", { threadId, input: [{ type: "text", text: "Go" }] }, /"turn\/completed"/);
  },
};

/** Gives a function that sends a line of JSON, and waits for a match in the output that follows. */
function converse(world: World, argv: string[]) {
  const program = world.start(argv);
  return (message: object, end: RegExp) => {
    program.stdout = "";
    program.child.stdin.write(`${JSON.stringify(message)}\n`);
    return program.prints(end);
  };
}
