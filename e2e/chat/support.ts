// What the chat specs share: the agents under test, and the ways of looking at a chat.

import { fileURLToPath } from "node:url";
import type { Answer, PermissionMode } from "../../ui/src/generated/host.ts";
import { type AgentId, type Chat, expect, run, tool, type World, write } from "../support/index.ts";
import { OTHER_AGENTS, type OtherAgent } from "../support/other-agents.ts";
import { requireProgram } from "../support/programs.ts";

export interface Subject {
  name: string;
  agent: AgentId | OtherAgent;
  modes: PermissionMode[];
  model?: string;
}

export const CLAUDE: Subject = {
  name: "Claude",
  agent: "claude",
  modes: ["ask", "accept-edits", "auto", "bypass"],
};
/** Its default model calls every tool from JavaScript. */
export const CODEX: Subject = { name: "Codex", agent: "codex", modes: CLAUDE.modes };
// Accept edits has the sandbox of Approve for me and the prompts of Ask, so one kind of tools is enough for it.
const CODEX_DIRECT: Subject = {
  ...CODEX,
  name: "Codex with direct tools",
  model: "gpt-5.5",
  modes: ["ask", "auto", "bypass"],
};
export const SUBJECTS = [CLAUDE, CODEX, CODEX_DIRECT];

const KEPT: PermissionMode[] = ["ask", "accept-edits", "bypass"];
/** They chat over the Agent Client Protocol, and the gate keeps their modes. */
export const ACP_SUBJECTS: Subject[] = [
  { name: "Gemini", agent: "gemini", modes: KEPT },
  { name: "OpenCode", agent: "opencode", modes: KEPT },
  { name: "Qwen Code", agent: "qwen-code", modes: CLAUDE.modes },
  { name: "Copilot", agent: "copilot", modes: KEPT },
];
export const ALL_SUBJECTS = [...SUBJECTS, ...ACP_SUBJECTS];

export const ALLOW: Answer = { type: "allow_once" };
export const DENY: Answer = { type: "deny", note: null };
export const COMPLETED = { type: "completed" };

/** `settings` are top-level keys of the user's own settings for the agent. */
export function open(world: World, { agent, model }: Subject, mode: PermissionMode = "ask", settings = {}) {
  if (agent in OTHER_AGENTS) OTHER_AGENTS[agent].install(world, settings);
  else if (model || Object.keys(settings).length)
    world.agents.configure(agent, { ...(model && { model }), ...settings });
  return world.chat({ agent, mode });
}

/** A command that writes a file. No agent takes it for a plain edit, and Codex wants out of its sandbox for it. */
export const make = (path: string, { escalate = true } = {}) =>
  run(`sh -c 'echo made > ${path}'`, { escalate });

/** Starts a subagent named "helper", where the agent names them. It does not see its parent's prompts. */
export function delegate({ agent, model }: Subject, prompt = "Do the errand") {
  if (agent === "claude") return tool("Agent", { description: "helper", prompt, run_in_background: true });
  if (model) return tool("multi_agent_v1.spawn_agent", { message: prompt });
  return tool("spawn_agent", { task_name: "helper", message: prompt, fork_turns: "none" });
}

let attempts = 0;

/** Has the model try an edit inside the project, one outside and a command, and denies whatever is asked. */
export async function attempt(world: World, chat: Chat, { fallsBack = false } = {}) {
  const number = ++attempts;
  const paths = {
    inside: world.path(`inside-${number}`),
    outside: `${world.outside}/outside-${number}`,
    command: `${world.outside}/command-${number}`,
  };
  // With no sandbox to leave, Codex rejects a call that asks to.
  const sessions = await chat.client.call("list_sessions", {});
  const mode = sessions.find(({ id }) => id === chat.id)!.mode!;
  const escalate = mode.chosen !== "bypass" || fallsBack;
  await world.model.script(write(paths.inside), write(paths.outside), make(paths.command, { escalate }));
  const { outcome, requests: all } = await chat.turn("Try all three", DENY);
  // An offer to overrule the reviewer comes after the call has been denied.
  const requests = all.filter((request) => !JSON.stringify(request).includes("reviewer denied this"));
  expect(outcome).toEqual(COMPLETED);
  expect(await world.model.remaining()).toBe(0);
  const where = (check: (path: string) => boolean) =>
    Object.entries(paths).flatMap(([name, path]) => (check(path) ? [name] : []));
  const asked = where((path) => requests.some((request) => JSON.stringify(request).includes(path)));
  expect(requests).toHaveLength(asked.length);
  return { happened: where((path) => world.exists(path)), asked };
}

const ALL = ["inside", "outside", "command"];

/** What `attempt` must find in each mode, while the reviewer allows all that it sees. */
export function promised(mode: PermissionMode, { agent }: Partial<Subject> = {}) {
  // It does not put this to its reviewer.
  if (agent === "qwen-code" && mode === "auto")
    return { happened: ["inside", "command"], asked: ["outside"] };
  return {
    ask: { happened: [], asked: ALL },
    "accept-edits": { happened: ["inside"], asked: ["outside", "command"] },
    auto: { happened: ALL, asked: [] },
    bypass: { happened: ALL, asked: [] },
  }[mode];
}

export function notices(chat: Chat) {
  return chat.bodies("notice").map((notice) => notice.text);
}

/** All that the model was last sent, as text. */
export async function sent(world: World) {
  return JSON.stringify((await world.model.lastRequest()).body);
}

/** A command that runs until it is killed, and a wait for it to be running. */
export function endless(world: World, name = "endless") {
  const script = world.writeScript(`${world.outside}/${name}`, "while :; do sleep 1; done");
  const alive = () => world.processes().some(({ command }) => command === `/bin/sh ${script}`);
  return { script, step: run(script), alive, started: () => expect.poll(alive).toBe(true) };
}

/** Runs the agent through a shell script, in which `$AGENT` is the real one. */
export function wrap(world: World, agent: AgentId | OtherAgent, body: string) {
  const script = world.writeScript(
    `${world.outside}/${agent}`,
    `export AGENT=${world.bin}/${agent.replace("-code", "")}\n${body}`,
  );
  world.writeSettings(`[agents.${agent}]\ncommand = "${script}"\n`);
}

/** Gives the agent an MCP server named "notes" in the user's own configuration. */
export function addMcpServer(world: World, agent: AgentId) {
  const script = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));
  const notes = { command: requireProgram("node"), args: [script] };
  if (agent === "codex") return world.agents.configure(agent, { mcp_servers: { notes } });
  const state = `${world.home}/.claude.json`;
  world.write(state, JSON.stringify({ ...JSON.parse(world.read(state)), mcpServers: { notes } }));
}
