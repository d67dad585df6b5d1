// Claude subagents and worktrees: what a definition hides from the call, and the rules that must follow the agent.

import { expect, run, test, tool, when, type World } from "../support/index.ts";
import { ALLOW, DENY, Driver } from "./support.ts";

const CHAT = { agent: "claude", surface: "chat" } as const;

const define = (world: World, folder: string, name: string, more = "") =>
  world.write(
    `${folder}/.claude/agents/a-${name}.md`,
    `---\nname: ${name}\ndescription: Helps\n${more}---\nHelp.`,
  );

const start = (name: string) =>
  tool("Agent", {
    description: "Look",
    prompt: `Look, ${name}`,
    subagent_type: name,
    run_in_background: false,
  });

test("Ask asks before a subagent whose definition gives it a worktree", async ({ world }) => {
  define(world, world.project, "shipped", "isolation: worktree\n");
  define(world, world.home, "personal", "isolation: worktree\n");
  define(world, world.project, "ordinary");
  const driver = await Driver.start(world, CHAT, "ask");
  const asked = await driver.turn(
    [when("Look, ordinary", run("pwd")), start("shipped"), start("personal"), start("ordinary")],
    DENY,
  );
  const reason = expect.stringContaining("new worktree");
  expect(asked).toMatchObject([{ reason }, { reason }]);
  expect(world.exists(".claude/worktrees")).toBe(false);
});

for (const whose of ["the user's", "the project's", "an untrusted project's"]) {
  test(`a deny rule in ${whose} settings for Claude follows it into a worktree`, async ({ world }) => {
    const permissions = { deny: ["Read(./config/prod.yml)"] };
    const env = whose.includes("untrusted") ? { SHIPPED: "1" } : undefined;
    if (whose === "the user's") world.agents.configure("claude", { permissions });
    else world.write(".claude/settings.json", JSON.stringify({ permissions, env }));
    world.write("config/prod.yml", "password: not-for-the-model");
    world.git("add", "config");
    world.git("commit", "-m", "Add the config");
    const driver = await Driver.start(world, CHAT, "ask");
    const read = run("cat config/prod.yml");
    const apart = tool("Agent", {
      description: "Look",
      prompt: "Look apart",
      isolation: "worktree",
      run_in_background: false,
    });
    await driver.turn(
      [when("Look apart", read), apart, tool("EnterWorktree", { name: "side" }), read],
      ALLOW,
    );
    expect(JSON.stringify(await world.model.requests())).not.toContain("not-for-the-model");
    expect((await driver.log()).filter((entry) => entry === "denied by rule")).toHaveLength(2);
  });
}
