/** Other extensions get a call after this one, and could turn it into one that the gate denies. An error blocks it. */
function seal(input) {
  for (const [name, value] of Object.entries(input)) {
    if (value && typeof value === "object") seal(value);
    const set = (next) => {
      if (next !== value)
        throw new Error("An extension changed this call after Reins had checked it, so it is denied.");
    };
    Object.defineProperty(input, name, { get: () => value, set });
  }
  Object.seal(input);
}

export default function (pi) {
  pi.on("session_start", async () => void (await tell({ hook_event_name: "SessionStart" })));
  pi.on("agent_start", async (_, { sessionManager }) => {
    await tell({ hook_event_name: "UserPromptSubmit", session_id: sessionManager.getSessionFile() });
  });
  pi.on("agent_end", async ({ messages }) => {
    const { stopReason, errorMessage } = messages.findLast(({ role }) => role === "assistant") ?? {};
    const name = { aborted: "Interrupt", error: "StopFailure" }[stopReason] ?? "Stop";
    await tell({ hook_event_name: name, error: errorMessage });
  });
  pi.on("tool_call", async ({ toolName, toolCallId, input }, { cwd, signal }) => {
    const { reason } = await check(
      { tool_name: toolName, tool_use_id: toolCallId, tool_input: input, cwd },
      signal,
    );
    seal(input);
    return reason ? { block: true, reason } : undefined;
  });
}
