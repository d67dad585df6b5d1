// A turn of tool calls in a running chat, beside the same turn on the agent's own protocol with nothing between.

import { expect } from "@playwright/test";
import { AGENTS, type AgentId, run, type World } from "../support/index.ts";
import { compare, time } from "./measure.ts";

const CALLS = 20;
const SAMPLES = 15;

for (const agent of AGENTS) {
  compare(`A chat turn, ${agent}`, async ({ world, report }) => {
    const chat = await world.chat({ agent, mode: "bypass" });
    const bareTurn = await BARE[agent](world);
    const sample = async (turn: () => Promise<unknown>) => {
      world.write("calls", "");
      await world.model.script(...Array.from({ length: CALLS }, (_, call) => run(`echo ${call} >> calls`)));
      const took = await time(turn);
      expect(world.read("calls").trim().split("\n")).toHaveLength(CALLS);
      return took;
    };
    const added: number[] = [];
    await report(
      {
        name: `Chat turn of ${CALLS} commands, ${agent}`,
        unit: "ms",
        beside: "the bare CLI",
        samples: SAMPLES,
      },
      {
        async reins() {
          added.unshift(await sample(() => chat.turn("Go")));
          return added[0];
        },
        async floor() {
          const bare = await sample(bareTurn);
          added[0] -= bare;
          return bare;
        },
      },
    );
    await report(
      {
        name: `Added to each of those calls, ${agent}`,
        unit: "ms",
        beside: "node -e ''",
        samples: SAMPLES,
        target: 0.1,
      },
      {
        reins: async () => added.pop()! / CALLS,
        floor: () => time(() => world.run([process.execPath, "-e", ""])),
      },
    );
  });
}

/** Each starts its agent in Full access, and gives a function that runs one turn. */
const BARE: Record<AgentId, (world: World) => Promise<() => Promise<unknown>>> = {
  async claude(world) {
    const streams = [
      "--input-format=stream-json",
      "--output-format=stream-json",
      "--include-partial-messages",
    ];
    const exchange = converse(world, ["claude", ...streams, "--verbose", "--dangerously-skip-permissions"]);
    return () => exchange({ type: "user", message: { role: "user", content: "Go" } }, /"type":"result"/);
  },
  async codex(world) {
    const exchange = converse(world, ["codex", "app-server"]);
    let id = 0;
    const call = (method: string, params: object, end: RegExp) => exchange({ id: id++, method, params }, end);
    await call("initialize", { clientInfo: { name: "bench", version: "1" } }, /"result"/);
    const policy = { approvalPolicy: "never", sandbox: "danger-full-access" };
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
