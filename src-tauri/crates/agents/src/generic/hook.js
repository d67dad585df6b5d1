// Reins writes this file at each launch. It puts the agent's events to the gate, by running HOOK.

import { spawn } from "node:child_process";

const UNCHECKED = "Reins could not check this call, so it is denied.";

/** Gives the gate's reply, or null if there was no whole one. */
function tell(event, signal) {
  return new Promise((resolve) => {
    const hook = spawn(HOOK[0], HOOK.slice(1), {
      signal,
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
    });
    let reply = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (reply += text));
    hook.on("close", () => resolve(reply));
    hook.on("error", () => resolve(""));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => null);
}

/** Gives `{ allowed }` for a call that may go on, and `{ reason }` for one that may not. */
async function check(call, signal) {
  const reply = await tell({ hook_event_name: "PreToolUse", ...call }, signal);
  if (!reply) return { reason: UNCHECKED };
  const { permissionDecision, permissionDecisionReason } = reply.hookSpecificOutput ?? {};
  if (permissionDecision && permissionDecision !== "allow")
    return { reason: permissionDecisionReason || UNCHECKED };
  return { allowed: permissionDecision === "allow" };
}
