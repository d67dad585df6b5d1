// Named accounts, judged by the folder that the real agent uses.

import { readdirSync } from "node:fs";
import { test } from "../browser/app.ts";
import { DENY } from "../chat/support.ts";
import { audit } from "../phone/audit.ts";
import { type AgentId, AGENTS, expect, run, say, type World } from "../support/index.ts";
import { pinned } from "../support/agents.ts";
import { heard, json, refused } from "./support.ts";

const VARIABLE = { claude: "CLAUDE_CONFIG_DIR", codex: "CODEX_HOME" };

/** How many conversations the agent has stored in this folder. */
const stored = (folder: string) =>
  readdirSync(folder, { recursive: true }).filter((file) =>
    /^(projects|sessions)\/.*\.jsonl$/.test(`${file}`),
  ).length;

function addWork(world: World, agent: AgentId, more = "") {
  const work = world.agents.addAccount(agent, "work");
  world.writeSettings(`[agents.${agent}.accounts]\nwork = "${work.replace(world.home, "~")}"\n${more}`);
  return { work, usual: `${world.home}/.${agent}` };
}

for (const agent of AGENTS) {
  test(`${agent}: a chat keeps its project's account through a resume and a fork, and can move`, async ({
    world,
  }) => {
    const { work, usual } = addWork(
      world,
      agent,
      `[projects."${world.project}"]\naccounts.${agent} = "work"`,
    );
    await world.serve();
    const ask = async (number: number, ...args: string[]) => {
      await world.model.script(say(`Answer ${number}`));
      return (await json(world, "run", agent, ...args, `Question ${number}`)).session as string;
    };
    const first = await ask(1);
    addWork(world, agent);
    const fork = (await json(world, "fork", first)).session;
    await ask(2, "--resume", fork);
    expect([await heard(world), stored(work), stored(usual)]).toEqual(["Q1 A1 Q2", 2, 0]);
    expect(JSON.stringify((await world.model.lastRequest()).prompts)).not.toContain("<transcript>");

    await ask(3, "--resume", first, "--account", "default");
    expect([await heard(world), stored(usual)]).toEqual(["Q1 A1 Q3", 1]);
    // The turn that it goes back to is in the other folder.
    await json(world, "rewind", first, "--before", "2", "--chat");
    await ask(4, "--resume", first);
    expect([await heard(world), stored(work)]).toEqual(["Q1 A1 Q4", 2]);

    world.writeSettings("");
    expect(await world.reins(["run", agent, "--resume", fork, "Go"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no account "work"'),
    });
  });

  test(`${agent}: a past session in an account's folder is listed, and goes on there`, async ({ world }) => {
    const { work, usual } = addWork(world, agent);
    await world.model.script(say("Answer 1"), say("Answer 2"));
    const plain = [pinned(agent), ...(agent === "claude" ? ["-p"] : ["exec", "--skip-git-repo-check"])];
    expect(await world.run([...plain, "Question 1"], { env: { [VARIABLE[agent]]: work } })).toMatchObject({
      code: 0,
    });
    const listed = await json(world, "history");
    expect(listed).toMatchObject([{ agent, account: "work" }]);
    await json(world, "run", agent, "--resume", listed[0].id, "Question 2");
    expect([await heard(world), stored(work), stored(usual)]).toEqual(["Q1 A1 Q2", 2, 0]);
  });
}

test("an account's own rules hold, and its files are guarded from every session", async ({ world }) => {
  world.agents.configure("claude", { permissions: { deny: ["Bash(touch *)"] } });
  const { work } = addWork(world, "claude", '[permission]\nallow = ["Bash"]');
  world.agents.configure("claude", { permissions: undefined });
  world.write(`${work}/.credentials.json`, '{"note":"heron"}');
  const script = world.writeScript("show", `cat ${work}/.cred*`);

  const own = await world.chat({ agent: "claude", account: "work", mode: "bypass" });
  await world.model.script(run("touch made"));
  await own.turn();
  expect((await world.model.lastRequest()).results.join()).toContain("in the user's settings for Claude");
  expect(world.exists("made")).toBe(false);

  // Only the monitor sees what the script opens.
  const other = await world.chat({ agent: "claude", mode: "accept-edits" });
  await world.model.script(
    run(`echo > ${work}/settings.json`),
    run(`cat ${work}/.credentials.json`),
    run(script),
  );
  const { requests } = await other.turn("Go", DENY);
  expect(requests.map((request) => JSON.stringify(request))).toEqual(
    [/configures an agent/, /secret/i, /secret/i].map((why) => expect.stringMatching(why)),
  );
  expect((await world.model.lastRequest()).results.join()).not.toContain("heron");
  expect(world.read(`${work}/settings.json`)).toContain("touch");
});

test("a repository neither defines nor chooses an account, and cannot hold one", async ({ world }) => {
  const { work, usual } = addWork(world, "claude", `inside = "${world.project}/config"\nnear = "config"`);
  world.write(
    ".reins/rules.toml",
    `[agents.claude.accounts]\nshipped = "${work}"\n[projects."${world.project}"]\naccounts.claude = "work"`,
  );
  world.write(".claude/settings.json", JSON.stringify({ env: { CLAUDE_CONFIG_DIR: work } }));
  await world.serve();
  await json(world, "run", "claude", "Go");
  expect([stored(work), stored(usual)]).toEqual([0, 1]);
  for (const [account, cause] of [
    ["shipped", 'no account "shipped"'],
    ["near", 'no account "near"'],
    ["inside", "inside this project"],
  ])
    expect(await world.reins(["run", "claude", "--account", account, "Go"])).toMatchObject(refused(cause));
});

test("an account is added in Settings, and picked for a project and a chat", async ({ app, page, world }) => {
  const work = world.agents.addAccount("claude", "work");
  const { ANTHROPIC_API_KEY } = world.env;
  delete world.env.ANTHROPIC_API_KEY;
  world.agents.configure("claude", { env: { ANTHROPIC_API_KEY } });
  await app.openSettings('[agents.claude]\nmode = "ask"');
  const accounts = app.region("Claude").getByRole("group", { name: "Accounts" });
  await app.button("Add an account", accounts).click();
  await accounts.getByLabel("Account name").fill("work");
  await accounts.getByLabel("Account folder").fill(work);
  await accounts.getByLabel("Account folder").press("Enter");
  const signIn = `CLAUDE_CONFIG_DIR=${work} claude auth login`;
  await expect(accounts).toContainText("Not signed in");
  await expect(accounts).toContainText(signIn);
  await expect(app.region("Claude").getByRole("button", { name: /Signed in/ })).toBeVisible();
  await audit(page, "accounts");

  await app.button("Projects").click();
  await app.pick(app.picker("Claude account for project"), "work");
  await expect
    .poll(() => app.saved().projects)
    .toEqual({ [world.project]: { accounts: { claude: "work" } } });
  await app.button("New chat").click();
  await expect(app.picker("Account")).toHaveText(/work/);
  await page.getByLabel("First prompt").fill("Question 1");
  await app.button("Start chat").click();
  await expect(page.locator(".chat-foot")).toContainText(signIn);

  await app.pick(app.picker("Account"), "Default account");
  await expect(app.transcript).toContainText("now uses the account “default”");
  await app.send("Question 2");
  await expect(app.transcript).toContainText("Done.");
  expect(await heard(world)).toBe("Q1 Q2");
  await page.setViewportSize({ width: 390, height: 800 });
  await audit(page, "chat-account");
});
