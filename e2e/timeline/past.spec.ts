// Sessions that the plain CLIs have had, and the way from a chat to a terminal and back.

import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "../browser/app.ts";
import { attempt, promised, sent } from "../chat/support.ts";
import { audit } from "../phone/audit.ts";
import { AGENTS, type AgentId, expect, run, say, type World } from "../support/index.ts";
import { chatWith, DENIES_TOUCH, expectDenied, heard, json, refused } from "./support.ts";

/** A turn of the agent's own command line, in Full access. */
async function plain(world: World, agent: AgentId, prompt: string, cwd = ".") {
  await world.model.script(run("echo $((6 * 7)) herons"), say("Answer 1, by the river"));
  const words =
    agent === "claude"
      ? ["--dangerously-skip-permissions", "-p"]
      : ["exec", "--yolo", "--skip-git-repo-check"];
  expect(await world.run([agent, ...words, prompt], { cwd })).toMatchObject({ code: 0 });
}

const logs = (world: World) =>
  readdirSync(world.home, { recursive: true, encoding: "utf8" })
    .filter((file) => /(projects|sessions)\/.*\.jsonl$/.test(file))
    .map((file) => `${world.home}/${file}`);

for (const agent of AGENTS) {
  test(`${agent}: a past session is found, and goes on as a chat in a new chat's mode`, async ({ world }) => {
    const beside = `${world.root}/beside`;
    world.git("worktree", "add", beside);
    // The worktree is outside the project's folder, and must not escape its mode.
    world.writeSettings(`mode = "bypass"\n[projects."${world.project}"]\nmode = "ask"\n${DENIES_TOUCH}`);
    await plain(world, agent, "Question 1", beside);
    const [original] = logs(world);
    const before = world.read(original);
    await plain(world, agent, "Elsewhere", world.folder(`${world.project}-other`));
    world.write(`${dirname(original)}/damaged.jsonl`, "\0{half");
    await world.run(["mkfifo", `${dirname(original)}/stuck.jsonl`]);

    const listed = await world.reins(["history", "--json"]);
    const [past, ...others] = JSON.parse(listed.stdout);
    expect([past, others]).toEqual([
      { id: expect.any(String), agent, folder: beside, title: "Question 1", updated: expect.any(Number) },
      [],
    ]);
    expect(listed.stderr).toContain("unknown format: 2");
    expect([
      await json(world, "history", "RIVER", "question"),
      await json(world, "history", "sandbox"),
    ]).toEqual([[past], []]);
    const other = agent === "claude" ? "codex" : "claude";
    expect(await world.reins(["run", other, "--resume", past.id, "Go"])).toMatchObject(
      refused(`a session of ${agent}`),
    );

    const { session, mode } = await json(world, "run", agent, "--resume", past.id, "Question 2");
    expect([mode, await heard(world)]).toEqual(["ask", "Q1 A1 Q2"]);
    expect(await sent(world)).not.toContain("<transcript>");
    expect((await world.reins(["show", session])).stdout).toMatch(
      /Question 1[^]*42 herons[^]*Answer 1[^]*Message 2/,
    );
    await world.reins(["mode", session, "bypass"]);
    expect(await json(world, "run", agent, "--resume", past.id, "Question 3")).toMatchObject({
      session,
      mode: "ask",
    });
    expect([await json(world, "history"), world.read(original)]).toEqual([[past], before]);
    const chat = await world.openChat(session);
    await world.model.script(run("sh -c 'echo > made'", { escalate: true }));
    expect((await chat.turn("Go", { type: "deny", note: null })).requests).toHaveLength(1);
    expect([chat.session.folder, world.exists(`${beside}/made`)]).toEqual([beside, false]);
    await expectDenied(world, session, agent, beside);
  });

  test(`${agent}: a chat goes on as a terminal, and back`, async ({ world }) => {
    world.writeSettings(DENIES_TOUCH);
    const chat = await chatWith(world, agent, "true");
    await chat.setMode("ask");
    const { session, mode } = await json(world, "fork", chat.id, "--terminal");
    await world.model.script(say("Answer 2"));
    const terminal = await world.openTerminal(session);
    await terminal.shows("Answer 1");
    await chat.client.call("tell_agent", { session, text: "Question 2" });
    await chat.client.sessionWhere(session, ({ status }) => status === "done");
    expect([mode, await heard(world)]).toEqual(["ask", "Q1 A1 Q2"]);

    await world.model.script(run("touch denied"), run("sh -c 'echo > made'", { escalate: true }));
    await chat.client.call("tell_agent", { session, text: "Make it" });
    await expect.poll(() => json(world, "inbox")).toHaveLength(1);
    await world.reins(["deny", (await json(world, "inbox"))[0].id]);
    await chat.client.sessionWhere(session, ({ status }) => status === "done");
    expect([world.exists("made"), world.exists("denied")]).toEqual([false, false]);
    expect(await json(world, "log", "--session", session, "--find", "touch")).toMatchObject([
      { outcome: "denied", decider: "rule" },
    ]);

    const back = await world.openChat((await json(world, "fork", session, "--chat")).session);
    expect(await json(world, "fork", session, "--chat")).toMatchObject({ session: back.id });
    expect(back.texts()).toEqual(["Answer 1", "Answer 2", "Done."]);
    expect(await attempt(world, back)).toEqual(promised("ask"));
    expect(await heard(world)).toBe("Q1 A1 Q2 A2");
    await chat.turn("Question 3");
    expect(await heard(world)).toBe("Q1 A1 Q3");
    await expectDenied(world, back.id, agent);
  });
}

test("the start screen finds a past session, and opens it with its history", async ({ app, page, world }) => {
  for (const prompt of ["Count herons", "Count egrets"]) await plain(world, "claude", prompt);
  await app.open();
  await app.button("Past sessions…").click();
  await expect(page.getByRole("option")).toHaveText([/Count egrets/, /Count herons/]);
  await audit(page, "past");
  await page.setViewportSize({ width: 390, height: 800 });
  await audit(page, "past");
  await page.getByRole("combobox").fill("egrets");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.getByRole("option").click();
  await expect(app.transcript).toContainText(/Count egrets.*by the river/);
});
