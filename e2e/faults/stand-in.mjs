// Stands in for Claude Code's chat protocol, for load and faults that the real one is too slow or too sound for.
// The first words of each message say what to do.

import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

if (process.argv.includes("--version")) process.exit();

let mode = process.argv.includes("--dangerously-skip-permissions") ? "bypassPermissions" : "default";
const waiting = new Map();

const emit = (message) =>
  new Promise((written) =>
    process.stdout.write(`${JSON.stringify({ session_id: "one", ...message })}\n`, written),
  );
const reply = (block) => emit({ type: "assistant", uuid: randomUUID(), message: { content: [block] } });
const say = (text) => reply({ type: "text", text });

function ask(request) {
  const id = randomUUID();
  void emit({ type: "control_request", request_id: id, request });
  return new Promise((answered) => waiting.set(id, answered));
}

async function stream(pieces) {
  const delta = { type: "text_delta", text: "All of it passes. " };
  for (let count = 0; count < pieces; count++)
    await emit({ type: "stream_event", event: { type: "content_block_delta", delta } });
  await say(delta.text.repeat(pieces));
}

/** As the real one does: the hook first, then its own prompt unless the hook or its mode has decided. */
async function call(command, work) {
  const tool = { tool_name: "Bash", tool_use_id: randomUUID() };
  await reply({ type: "tool_use", id: tool.tool_use_id, name: "Bash", input: { command } });
  const input = { ...tool, hook_event_name: "PreToolUse", tool_input: { command }, permission_mode: mode };
  const ruled = (await ask({ subtype: "hook_callback", input })).hookSpecificOutput?.permissionDecision;
  const prompt = () => ask({ ...tool, subtype: "can_use_tool", input: { command } });
  const allowed = ruled
    ? ruled === "allow"
    : mode === "bypassPermissions" || (await prompt()).behavior === "allow";
  const result = { type: "tool_result", tool_use_id: tool.tool_use_id, is_error: !allowed };
  await emit({ type: "user", message: { content: [{ ...result, content: allowed ? work() : "Denied" }] } });
}

const ORDERS = {
  /** Talks, and makes this file if it may. */
  async make(file) {
    await stream(20);
    await call(`deploy ${file}`, () => writeFileSync(file, "") ?? "Made");
    await stream(20);
  },
  /** Waits for one file to exist, and then makes another. */
  async after(signal, file) {
    await say("Waiting.");
    while (!existsSync(signal)) await setTimeout(10);
    if (file) await ORDERS.make(file);
  },
  /** Starts a worker with that `reins`, and waits for the file. */
  async hire(reins, signal) {
    execFileSync(reins, ["run", "claude", "--detach", "--", "Hello"]);
    await ORDERS.after(signal);
  },
  async work(calls) {
    for (let count = 0; count < calls; count++) {
      await stream(20);
      await call(`make check-${randomUUID()}`, () => "One more line of output\n".repeat(200));
    }
  },
  async say(bytes, times = 1) {
    for (let count = 0; count < times; count++) await say("x".repeat(bytes));
  },
  run: (bytes) => call(`echo ${"x".repeat(bytes)}`, () => "Ran"),
};

async function turn(content) {
  await emit({ type: "system", subtype: "init", permissionMode: mode });
  const [order, ...words] = typeof content === "string" ? content.slice(0, 500).split(" ") : [];
  const size = (part) => (part.source ? Buffer.byteLength(part.source.data, "base64") : part.text.length);
  if (order in ORDERS) await ORDERS[order](...words);
  else await say(`Got ${order ? content.length : content.map(size)}`);
  await emit({ type: "result", is_error: false });
}

function answer(request) {
  if (request.subtype === "set_permission_mode") ({ mode } = request);
  return { mode, current_permission_mode: mode, hooks_applied: true, hook_on_failure_supported: true };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { type, request_id, request, response, message } = JSON.parse(line);
  if (type === "user") void turn(message.content);
  else if (type === "control_response") {
    waiting.get(response.request_id)(response.response);
    waiting.delete(response.request_id);
  } else
    void emit({
      type: "control_response",
      response: { subtype: "success", request_id, response: answer(request) },
    });
}
process.exit();
