export const ReinsGate = async ({ client, directory }) => {
  const subagents = new Set();
  /** The calls that the gate has allowed, about which OpenCode need not ask again. */
  const allowed = new Set();
  let failure;

  /** OpenCode joins a server's name to its tool's with one underscore, which either may also contain. */
  async function nameOf(tool) {
    const servers = tool.includes("_") ? Object.keys((await client.mcp.status()).data ?? {}) : [];
    const fitting = servers.filter((name) => tool.startsWith(`${name.replace(/[^\w-]/g, "_")}_`));
    const [server] = fitting.sort((one, other) => other.length - one.length);
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
  }

  /** A chat is sent the main agent's requests. A subagent's reach nobody there, and would hang the turn. */
  async function answer({ id, sessionID, tool }) {
    if (SURFACE === "chat" && !subagents.has(sessionID)) return;
    const response = allowed.has(`${sessionID} ${tool?.callID}`) ? "once" : SURFACE === "chat" && "reject";
    const path = { id: sessionID, permissionID: id };
    if (response) await client.postSessionIdPermissionsPermissionId({ path, body: { response } });
  }

  async function endTurn() {
    const name = !failure ? "Stop" : failure.name === "MessageAbortedError" ? "Interrupt" : "StopFailure";
    allowed.clear();
    await tell({ hook_event_name: name, error: failure?.data?.message });
  }

  await tell({ hook_event_name: "SessionStart" });
  return {
    // These agents ask in case this plugin is missing. Their rules would also turn the user's denials into questions.
    config: async ({ agent }) => {
      for (const name of ["reins-ask", "reins-accept-edits"]) delete agent?.[name]?.permission;
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      allowed.delete(`${sessionID} ${callID}`);
      const agent_id = subagents.has(sessionID) ? sessionID : undefined;
      const call = {
        tool_name: await nameOf(tool),
        tool_use_id: callID,
        tool_input: args,
        cwd: directory,
        agent_id,
      };
      const ruling = await check(call);
      if (ruling.reason) throw new Error(ruling.reason);
      if (ruling.allowed) allowed.add(`${sessionID} ${callID}`);
    },
    // The password would let a command use OpenCode's HTTP port, and the other is only for OpenCode's own start.
    "shell.env": async (_, { env }) => {
      for (const name of OWN_VARIABLES) env[name] = undefined;
    },
    "chat.message": async ({ sessionID }) => {
      const { data } = await client.session.get({ path: { id: sessionID } });
      if (data?.parentID) return void subagents.add(sessionID);
      failure = undefined;
      if (SURFACE === "terminal") await tell({ hook_event_name: "UserPromptSubmit", session_id: sessionID });
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "permission.asked") return answer(properties);
      if (SURFACE === "chat" || subagents.has(properties?.sessionID)) return;
      if (type === "session.error") failure = properties.error;
      if (type === "session.idle") await endTurn();
    },
  };
};
