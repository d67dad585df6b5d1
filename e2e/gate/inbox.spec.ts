// Answering from the command line, and a terminal that never looks hung.

import { Inbox } from "../support/inbox.ts";
import { AGENTS, expect, KEYS, test, tool } from "../support/index.ts";
import { ALLOW, deployer, Driver, rules, sent } from "./support.ts";

test("requests wait with no window open, and the first answer wins", async ({ world }) => {
  const deploy = deployer(world, "ask");
  const driver = await Driver.start(world, { agent: "codex", surface: "terminal" }, "ask");
  await driver.begin(deploy("yes"), deploy("no"));
  await driver.view.sessionWhere((session) => session.status === "needs_you");
  world.host!.disconnect();
  const waiting = async (command: string) => {
    const list = async () => JSON.parse((await world.reins(["inbox", "--json"])).stdout);
    await expect.poll(list).toMatchObject([{ agent: "codex", summary: `Run ${command}` }]);
    return (await list())[0].id;
  };

  const first = await waiting("deploy yes");
  expect((await world.reins(["inbox"])).stdout).toContain(`${first}  codex in ${world.project}`);
  const answers = await Promise.all([world.reins(["approve", first]), world.reins(["approve", first])]);
  expect(answers.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect(answers.map(({ stderr }) => stderr).join("")).toContain("already answered");

  const second = await waiting("deploy no");
  const malformed = await world.reins(["approve", second, "--always=Bash(deploy"]);
  expect([malformed.code, malformed.stderr]).toEqual([1, expect.stringContaining("at character")]);
  expect(await world.reins(["deny", second, "--note", "Not on a Friday"])).toMatchObject({ code: 0 });
  await expect.poll(() => sent(world)).toContain("Not on a Friday");
  expect([world.exists("yes"), world.exists("no")]).toEqual([true, false]);
  expect((await world.reins(["log", "--outcome", "denied"])).stdout).toMatch(
    /denied +person +Bash deploy no\n$/,
  );
});

for (const agent of AGENTS) {
  test(`reins term ${agent} shows the gate's request and takes the answer`, async ({ world }) => {
    world.writeSettings(rules({ ask: ["Bash(deploy *)"] }));
    const deploy = deployer(world, "bypass");
    await world.model.script(deploy("yes"), deploy("no"));
    const terminal = world.inTerminal([world.cli, "term", agent, "--mode", "bypass", "--", "Go"]);
    await terminal.shows(/Run deploy yes[^]*Bash\(deploy \*\)[^]*Allow\?/);
    await terminal.submit("y");
    await terminal.shows(/Run deploy no[^]*Allow\?/);
    await terminal.submit("n");
    await terminal.shows("Done.");
    expect(terminal.screen()).not.toContain("Allow?");
    expect([world.exists("yes"), world.exists("no")]).toEqual([true, false]);
  });
}

test("a prompt answered in Claude's own terminal leaves the inbox, and its status follows", async ({
  world,
}) => {
  const driver = await Driver.start(world, { agent: "claude", surface: "terminal" }, "ask");
  const ended = await driver.begin(deployer(world, "ask")("made"));
  expect(await driver.inbox.next()).toMatchObject({ mirrored: true });
  await driver.view.sessionWhere((session) => session.status === "needs_you");
  await expect
    .poll(async () => world.exists("made") || void (await driver.view.type(KEYS.enter)), { intervals: [750] })
    .toBe(true);
  await ended();
  expect([driver.inbox.items, await driver.log()]).toEqual([[], ["allowed by person"]]);
});

test("a question in Claude's terminal can be answered from the inbox, in Full access too", async ({
  world,
}) => {
  world.writeSettings(rules({ allow: ["AskUserQuestion"] }));
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which colour?", header: "Colour", multiSelect: false, options }];
  const driver = await Driver.start(world, { agent: "claude", surface: "terminal" }, "bypass");
  const ended = await driver.begin(tool("AskUserQuestion", { questions }));
  const { session, position } = await driver.inbox.next();
  expect(await world.reins(["approve", `${session}.${position}`, "--reply", "Turquoise"])).toMatchObject({
    code: 0,
  });
  await ended();
  expect(await sent(world)).toContain("Turquoise");
});

test("stopping a turn withdraws the gate's request", async ({ world }) => {
  world.writeSettings(rules({ ask: ["Bash(deploy *)"] }));
  const inbox = await Inbox.watch(await world.client());
  for (const agent of AGENTS) {
    const chat = await world.chat({ agent, mode: "bypass" });
    await world.model.script(deployer(world, "bypass")("made"));
    await chat.send();
    const item = await inbox.next();
    await chat.interrupt();
    expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
    await expect(inbox.answer(item, ALLOW)).rejects.toMatchObject({ code: "already_answered" });
    expect([inbox.items, world.exists("made")]).toEqual([[], false]);
  }
});

test("what the person keeps approving is suggested as a rule", async ({ world }) => {
  const deploy = deployer(world, "ask");
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "ask");
  const [{ rules }] = await driver.turn([deploy("a"), deploy("a"), deploy("a")], ALLOW);
  expect(await driver.view.client.call("suggest_rules")).toEqual([
    { rule: rules[0], approvals: 3, example: "deploy a" },
  ]);
});
