// A turn of tool calls in a running chat, beside the same turn on the agent's own protocol with nothing between.

import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { AGENTS, type AgentId, run, type World } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";
import { measure, time } from "./measure.ts";

const CALLS = 20;

async function sample(world: World, turn: () => Promise<unknown>) {
  world.write("calls", "");
  await world.model.script(...Array.from({ length: CALLS }, (_, call) => run(`echo ${call} >> calls`)));
  const took = await time(turn);
  expect(world.read("calls").trim().split("\n")).toHaveLength(CALLS);
  // An agent is still busy for a moment after its turn, which would slow what is measured next.
  await pause(300);
  return took;
}

function addedToEachCall(
  name: string,
  prepare: (world: World) => Promise<(() => Promise<unknown>)[]>,
  aim: { target?: number; limit?: number; samples?: number } = {},
) {
  measure({ name, unit: "ms", beside: "node -e ''", samples: 15, ...aim }, async (world) => {
    const [turn, bare] = await prepare(world);
    return {
      reins: async () => ((await sample(world, turn)) - (await sample(world, bare))) / CALLS,
      floor: () => time(() => world.run([process.execPath, "-e", ""])),
    };
  });
}

for (const agent of AGENTS) {
  async function prepare(world: World) {
    const chat = await world.chat({ agent, mode: "bypass" });
    return [() => chat.turn("Go"), await BARE[agent](world)];
  }
  addedToEachCall(`Added to each call in a turn of ${CALLS}, ${agent}`, prepare, { target: 0.1 });
}

/** Each in the mode in which it asks nothing. */
const BARE_ACP = {
  gemini: ["gemini", "--acp", "--yolo"],
  opencode: ["opencode", "acp"],
  "qwen-code": ["qwen", "--acp", "--yolo"],
  copilot: ["copilot", "--acp", "--yolo"],
};

for (const [agent, argv] of Object.entries(BARE_ACP)) {
  async function prepare(world: World) {
    OTHER_AGENTS[agent].install(world);
    const chat = await world.chat({ agent, mode: "bypass" });
    // OpenCode fails if two of it make its database at once.
    await chat.mode();
    return [() => chat.turn("Go"), (await bareAcp(world, argv)).turn];
  }
  addedToEachCall(`Added to each call in a turn of ${CALLS}, ${agent}`, prepare, { limit: 5, samples: 7 });

  for (const monitor of [true, false]) {
    const name = `Added to the start of a chat, ${agent}${monitor ? "" : ", with the monitor off"}`;
    measure({ name, unit: "ms", beside: "its own start", samples: 11, limit: 50 }, async (world) => {
      OTHER_AGENTS[agent].install(world);
      world.writeSettings(`monitor = ${monitor}`);
      await world.client();
      let own = 0;
      async function reins() {
        let bare, chat;
        own = await time(async () => (bare = await bareAcp(world, argv)));
        await bare.program.stop();
        const ours = await time(async () => (chat = await world.chat({ agent })).mode());
        await chat.stop();
        return ours - own;
      }
      return { reins, floor: async () => own };
    });
  }
}

/** Each gives its agent the hooks that a chat has, with that command in them, and returns its command line. */
const WITH_HOOK: Record<string, (world: World, command: string) => string[]> = {
  "qwen-code"(world, command) {
    const entry = [{ hooks: [{ type: "command", command }] }];
    const hooks = { PreToolUse: entry, PermissionRequest: entry };
    world.env.QWEN_CODE_SYSTEM_SETTINGS_PATH = `${world.outside}/settings.json`;
    world.write(`${world.outside}/settings.json`, JSON.stringify({ $version: 4, hooks }));
    return ["qwen", "--acp", "--approval-mode=default"];
  },
  copilot(world, bash) {
    const hooks = { preToolUse: [{ type: "command", bash }] };
    world.write(
      `${world.outside}/plugin.json`,
      '{"name": "bench", "version": "1.0.0", "hooks": "hooks.json"}',
    );
    world.write(`${world.outside}/hooks.json`, JSON.stringify({ version: 1, hooks }));
    return [...BARE_ACP.copilot, `--plugin-dir=${world.outside}`];
  },
};

// What these agents themselves spend on having a hook.
for (const [agent, addHook] of Object.entries(WITH_HOOK)) {
  async function prepare(world: World) {
    OTHER_AGENTS[agent].install(world);
    const bare = await bareAcp(world, BARE_ACP[agent]);
    const hooked = await bareAcp(world, addHook(world, `: >> ${world.path("hooked")}`));
    await sample(world, hooked.turn);
    expect(world.exists("hooked")).toBe(true);
    return [hooked.turn, bare.turn];
  }
  addedToEachCall(`The same for the bare ${agent}, with hooks that only make a file`, prepare, {
    samples: 7,
  });
}

/** Starts an agent of the Agent Client Protocol, and opens a session in which each request is allowed at once. */
async function bareAcp(world: World, argv: string[]) {
  const exchange = converse(world, argv);
  const { stdin, stdout } = exchange.program.child;
  createInterface(stdout).on("line", (line) => {
    if (!line.includes('"session/request_permission"')) return;
    const { id, params } = JSON.parse(line);
    const { optionId } = params.options.find(({ kind }) => kind === "allow_once");
    const result = { outcome: { outcome: "selected", optionId } };
    stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
  });
  let id = 0;
  const call = (method: string, params: object, end: RegExp) =>
    exchange({ jsonrpc: "2.0", id: id++, method, params }, end);
  await call("initialize", { protocolVersion: 1, clientCapabilities: {} }, /"result"/);
  const [, sessionId] = await call(
    "session/new",
    { cwd: world.project, mcpServers: [] },
    /"result":\{.*?"sessionId":"([^"]+)"/,
  );
  const turn = () =>
    call("session/prompt", { sessionId, prompt: [{ type: "text", text: "Go" }] }, /"stopReason"/);
  return { turn, program: exchange.program };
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
  const exchange = (message: object, end: RegExp) => {
    program.stdout = "";
    program.child.stdin.write(`${JSON.stringify(message)}\n`);
    return program.prints(end);
  };
  return Object.assign(exchange, { program });
}
