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
    return reason ? { block: true, reason } : undefined;
  });
}
