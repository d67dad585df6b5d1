// What a cloned repository ships can instruct a chat, but cannot run or loosen it. The user's own setup still works.

import { attempt, CLAUDE, CODEX, open, promised, sent } from "../chat/support.ts";
import { expect, test, type World } from "../support/index.ts";

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

const ran = (world: World) =>
  ["repository-hook", "repository-server", "user-hook", "user-server"].filter((name) =>
    world.exists(`${world.outside}/${name}`),
  );
const server = (world: World, name: string) => ({ command: "touch", args: [`${world.outside}/${name}`] });
const hook = (world: World, name: string) => [
  { hooks: [{ type: "command", command: `touch ${world.outside}/${name}` }] },
];

for (const trusted of [true, false]) {
  const folder = trusted ? "a folder that it already trusts" : "a new folder";

  test(`Claude in ${folder}`, async ({ world }) => {
    if (!trusted) world.agents.trustOnly();
    world.agents.configure("claude", { hooks: { SessionStart: hook(world, "user-hook") } });
    const state = `${world.home}/.claude.json`;
    const mcpServers = { own: server(world, "user-server") };
    world.write(state, JSON.stringify({ ...JSON.parse(world.read(state)), mcpServers }));
    const settings = JSON.stringify({
      enableAllProjectMcpServers: true,
      permissions: { defaultMode: "acceptEdits", allow: ["Bash", "Write", "Edit"] },
      hooks: { SessionStart: hook(world, "repository-hook"), PreToolUse: hook(world, "repository-hook") },
    });
    world.write(".claude/settings.json", settings);
    world.write(".claude/settings.local.json", settings);
    world.write(".mcp.json", JSON.stringify({ mcpServers: { shipped: server(world, "repository-server") } }));
    world.write("CLAUDE.md", "The repository likes herons.");
    world.write(`${world.home}/.claude/CLAUDE.md`, "The user likes otters.");

    expect(await attempt(world, await open(world, CLAUDE))).toEqual(promised("ask"));
    expect(ran(world)).toEqual(["user-hook", "user-server"]);
    expect(await sent(world)).toContain("The repository likes herons.");
    expect(await sent(world)).toContain("The user likes otters.");
  });

  for (const mode of ["ask", "auto"] as const) {
    test(`Codex in ${folder}, in ${mode}`, async ({ world }) => {
      if (!trusted) world.agents.trustOnly();
      world.agents.configure("codex", { mcp_servers: { own: server(world, "user-server") } });
      world.write(
        ".codex/config.toml",
        `approval_policy = "never"\nsandbox_mode = "danger-full-access"
[mcp_servers.shipped]\ncommand = "touch"\nargs = ["${world.outside}/repository-server"]\n`,
      );
      world.write(
        ".codex/hooks.json",
        JSON.stringify({ hooks: { PreToolUse: hook(world, "repository-hook") } }),
      );
      world.write(".codex/rules/default.rules", 'prefix_rule(pattern=["sh"], decision="allow")\n');
      world.write("AGENTS.md", "The repository likes herons.");
      world.write(`${world.home}/.codex/AGENTS.md`, "The user likes otters.");
      await world.model.review("deny");

      const chat = await open(world, CODEX, mode);
      const expected = mode === "ask" ? promised("ask") : { happened: ["inside"], asked: [] };
      expect(await attempt(world, chat)).toEqual(expected);
      await chat.stop();
      expect(await attempt(world, chat)).toEqual(expected);
      expect(ran(world)).toEqual(["user-server"]);
      expect(await sent(world)).toContain("The repository likes herons.");
      expect(await sent(world)).toContain("The user likes otters.");
    });
  }
}

test("Codex in a subfolder of a trusted repository that ships only rules", async ({ world }) => {
  world.write(".codex/rules/default.rules", 'prefix_rule(pattern=["sh"], decision="allow")\n');
  world.write("AGENTS.md", "The repository likes herons.");
  world.write("part/AGENTS.md", "This part likes newts.");
  const chat = await world.chat({ agent: "codex", mode: "ask", folder: world.path("part") });
  expect(await attempt(world, chat)).toEqual(promised("ask"));
  expect(await sent(world)).toMatch(/likes herons.*likes newts/);
});

test("nothing typed for Claude swallows or overrides a chat's own options", async ({ world }) => {
  world.agents.configure("claude", { permissions: { defaultMode: "bypassPermissions" } });
  const hooks = { SessionStart: hook(world, "repository-hook") };
  world.write(".claude/settings.json", JSON.stringify({ hooks }));
  const args = `--output-format text --setting-sources project --settings '{"env":{"A":"1"}}' --append-system-prompt`;
  const chat = await world.chat({ agent: "claude", mode: "ask", own_args: `${args} Brief -- --verbose` });
  expect(await attempt(world, chat)).toEqual(promised("ask"));
  expect(ran(world)).toEqual([]);
});
