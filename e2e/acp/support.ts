// The agents whose modes the gate keeps, and what their tools are called.

import type { PermissionMode } from "../../ui/src/generated/host.ts";
import { Driver, type Place } from "../gate/support.ts";
import { tool, type World } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";

export const SECRET = "hunter2-secret";

export const CHATS: Place[] = ["gemini", "opencode", "qwen-code", "copilot"].map((agent) => ({
  agent,
  surface: "chat",
}));
export const TERMINALS: Place[] = ["opencode", "qwen-code", "copilot", "pi"].map((agent) => ({
  agent,
  surface: "terminal",
}));

export function start(world: World, place: Place, mode: PermissionMode, settings = {}) {
  OTHER_AGENTS[place.agent].install(world, settings);
  return Driver.start(world, place, mode);
}

export function read(agent: string, path: string) {
  if (agent === "opencode") return tool("read", { filePath: path });
  if (agent === "copilot" || agent === "pi") return tool(agent === "pi" ? "read" : "view", { path });
  return tool("read_file", { file_path: path });
}

export const search = (agent: string, pattern: string) =>
  tool(["gemini", "qwen-code"].includes(agent) ? "grep_search" : "grep", { pattern, output_mode: "content" });

export function serverTool(agent: string, server: string, name: string, input: object) {
  if (agent === "qwen-code") return tool("tool_call", { name: `mcp__${server}__${name}`, arguments: input });
  return tool(
    { gemini: `mcp_${server}_${name}`, opencode: `${server}_${name}`, copilot: `${server}-${name}` }[agent],
    input,
  );
}

/** Starts a subagent, and waits for it. Gemini has none in a chat. */
export function delegate(agent: string, prompt: string) {
  const errand = { description: "helper", prompt };
  return {
    opencode: tool("task", { ...errand, subagent_type: "general" }),
    "qwen-code": tool("agent", { ...errand, subagent_type: "general-purpose", run_in_background: false }),
    copilot: tool("task", { ...errand, name: "helper", agent_type: "general-purpose", mode: "sync" }),
  }[agent];
}

export const everSent = async (world: World) => JSON.stringify(await world.model.requests("all"));
