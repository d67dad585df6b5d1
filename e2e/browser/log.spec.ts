import { DENY, deployer, rules } from "../gate/support.ts";
import { expect } from "../support/index.ts";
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
