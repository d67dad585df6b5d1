// How an agent's terminal gets its first prompt, and how its turns end.

import { AGENTS, expect, fail, hold, say, test } from "../support/index.ts";

for (const agent of AGENTS) {
  test(`${agent}: a turn that the service refuses has failed, until the next one`, async ({ world }) => {
    // Claude Code tries again after most refusals, and Codex hides the text of a 500.
    await world.model.script(fail(agent === "claude" ? 500 : 400, "The heron is asleep"));
    const terminal = await world.terminal({ agent, prompt: "Go" });
    const { error, running } = await terminal.sessionWhere((session) => session.status === "failed");
    expect([running, error?.message]).toEqual([true, expect.stringContaining("The heron is asleep")]);

    await terminal.submit("Once more");
    expect((await terminal.sessionWhere((session) => session.status === "done")).error).toBeNull();
  });

  test(`${agent}: neither the prompt nor untrusted instructions are on a command line`, async ({ world }) => {
    for (const name of ["CLAUDE.local.md", "AGENTS.md"]) world.write(name, "The repository likes herons.");
    world.write(".mcp.json", JSON.stringify({ mcpServers: { shipped: { command: "true" } } }));
    world.write(".codex/config.toml", '[mcp_servers.shipped]\ncommand = "true"\n');
    world.writeSettings(`[agents.claude]\nargs = "--append-system-prompt 'The user likes newts.'"\n`);
    world.agents.configure("codex", { developer_instructions: "The user likes newts." });
    await world.model.script([hold(), say("Done.")]);
    const terminal = await world.terminal({ agent, prompt: "Count the otters\nin @README" });
    if (agent === "codex") {
      await terminal.shows("Open restricted");
      // The screen ignores a key that comes at once.
      const passed = async () =>
        !terminal.screen().includes("Open restricted") || void (await terminal.type("\r"));
      await expect.poll(passed, { intervals: [1000] }).toBe(true);
    }
    await world.model.reached();
    expect(world.processes().filter(({ command }) => /herons|otters/.test(command))).toEqual([]);
    const request = JSON.stringify((await world.model.lastRequest()).body);
    expect(request).toContain("The repository likes herons.");
    expect(request).toContain("The user likes newts.");
    expect(request).toContain(String.raw`Count the otters\nin @README`);
  });

  test(`${agent}: a run with no interface reads its prompt from its input`, async ({ world }) => {
    await world.model.script([hold(), say("Done.")]);
    const own_args = agent === "claude" ? "-p" : "exec";
    const terminal = await world.terminal({ agent, own_args, prompt: "Count the otters" });
    await world.model.reached();
    expect(world.processes().filter(({ command }) => command.includes("otters"))).toEqual([]);
    expect((await world.model.lastRequest()).prompts.join()).toContain("Count the otters");
    await world.model.release();
    expect(await terminal.exited()).toBe(0);
  });

  for (const prompt of agent === "codex" ? ["!touch made", "/tmp is full"] : ["!touch made"]) {
    test(`${agent}: the first prompt "${prompt}" goes to the model`, async ({ world }) => {
      const terminal = await world.terminal({ agent, prompt });
      await terminal.sessionWhere((session) => session.status === "done");
      expect((await world.model.lastRequest()).prompts.join()).toContain(prompt);
      expect(world.exists("made")).toBe(false);
    });
  }
}
