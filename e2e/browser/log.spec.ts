import { DENY, deployer, rules } from "../gate/support.ts";
import { expect, say } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { test } from "./app.ts";

test("decisions appear live, are filtered, and a long log is read as it is scrolled", async ({
  app,
  page,
  world,
}) => {
  world.writeSettings(rules({ deny: ["Bash(deploy prod)"], allow: ["Bash(deploy test)"] }));
  const deploy = deployer(world, "ask");
  const chat = await world.chat({ agent: "codex" });
  await app.open();
  await app.button("Decisions").click();
  await expect(page.getByText("No decisions yet")).toBeVisible();
  await expect(page.getByText("Kept on the host for 90 days.")).toBeVisible();

  const rows = page.getByRole("list", { name: "Decisions" }).getByRole("button");
  await world.model.script(deploy("prod"), deploy("test"), deploy("'<b>stage'"));
  await chat.send();
  await expect(rows).toHaveText([
    /WaitingBash deploy '<b>stage'/,
    /AllowedBash deploy testBash\(deploy test\)/,
    /DeniedBash deploy prodBash\(deploy prod\)/,
  ]);
  await app.pick(app.picker("Outcome"), "Denied");
  await expect(rows).toHaveCount(1);
  await chat.answer(await chat.nextRequest(), DENY);
  await expect(rows).toHaveText([/DeniedBash deploy '<b>stage'You/, /deploy prod/]);
  await chat.turnEnded();
  await page.getByRole("searchbox").fill("PROD");
  await expect(rows).toHaveCount(1);
  await rows.click();
  await expect(page.getByRole("dialog")).toContainText("ModeAsk for approval");
  await app.button("Only this session").click();
  await expect(rows).toHaveCount(3);

  await chat.stop();
  for (let change = 0; change < 240; change++) await chat.setMode(change % 2 ? "ask" : "auto");
  await expect(rows.first()).toContainText("Mode changedAsk for approval");
  const oldest = rows.filter({ hasText: "deploy prod" });
  await rows.first().hover();
  await expect
    .poll(async () => page.mouse.wheel(0, 20_000).then(() => oldest.count()), { intervals: [100] })
    .toBe(1);
  expect(await rows.count()).toBeLessThan(60);
});

test("a project's decisions include its tasks', and say whose rule it was and what the note said", async ({
  app,
  page,
  world,
}) => {
  world.write(".reins/rules.toml", rules({ ask: ["Bash(deploy *)"] }));
  const deploy = deployer(world, "ask");
  const task = await newTask(world);
  const chat = await world.chat({ agent: "codex", folder: task.worktree });
  await world.model.script(deploy("prod"), say("Done."));
  await chat.turn("Go", { type: "deny", note: "Not before Monday" });
  await app.open();
  await app.button("Decisions").click();
  await app.pick(app.picker("Project"), "project");
  const client = await world.client();
  expect(await client.call("read_log", { filter: { folder: world.project } })).toHaveLength(1);
  expect(await client.call("read_log", { filter: { folder: world.outside } })).toEqual([]);
  await page.getByRole("list", { name: "Decisions" }).getByRole("button").click();
  await expect(page.getByRole("dialog")).toContainText("The project's ask rule Bash(deploy *) matches.");
  await expect(page.getByRole("dialog")).toContainText("Your noteNot before Monday");
});

test("the tester names an agent's own deny rule, and an allow rule that waits for trust", async ({
  app,
  page,
  world,
}) => {
  world.write(".claude/settings.json", JSON.stringify({ permissions: { deny: ["Bash(deploy *)"] } }));
  world.write(".reins/rules.toml", rules({ allow: ["Bash(make *)"] }));
  await app.open();
  await app.button("Settings").click();
  await app.button("Rules").click();
  const [call, notes] = [page.getByLabel("Call to try"), app.region("Try a call").getByRole("note")];
  await call.fill("deploy prod");
  await expect(notes).toHaveText([/Claude.* is denied this.*Bash\(deploy \*\) in the project's settings/]);
  await call.fill("make all");
  await expect(notes).toHaveText([/Bash\(make \*\) matches, but counts only once you trust/]);
});
