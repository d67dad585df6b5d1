import { ALLOW, deployer, rules } from "../gate/support.ts";
import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("rules are checked as they are typed, tried, and reach a running chat", async ({ app, page, world }) => {
  const deploy = deployer(world, "ask");
  const chat = await world.chat({ agent: "claude" });
  await world.model.script(deploy("a"), deploy("a"), deploy("a"));
  await chat.turn("Go", ALLOW);
  await app.openSettings();
  await app.button("Rules").click();
  await expect(app.region("What is enforced")).toContainText("Claude, Codex, Gemini in chats, OpenCode");

  const field = page.getByRole("textbox", { name: "New rule" });
  await field.fill("Bsah(deploy b)");
  await expect(field).toHaveAccessibleDescription(/Position 1: .* Did you mean Bash\?/);
  await field.press("Enter");
  await field.fill("Bash(deploy c)");
  await field.press("Enter");
  await app.button("Edit Bash(deploy c)").click();
  await page.getByRole("textbox", { name: "Rule", exact: true }).fill("Bash(deploy b)");
  await app.button("Save").click();
  await expect(app.region("Suggested rules")).toContainText("Approved 3 times");
  await app.button("Always allow Bash(deploy a)").click();
  await expect(app.region("Suggested rules")).toBeHidden();
  expect(app.saved()).toEqual({ permission: { deny: ["Bash(deploy b)"], allow: ["Bash(deploy a)"] } });

  world.remove("a");
  await world.model.script(deploy("a"), deploy("b"));
  await chat.turn();
  expect([world.exists("a"), world.exists("b")]).toEqual([true, false]);

  const tester = app.region("Try a call");
  await tester.getByRole("textbox").fill("deploy a && sudo deploy b");
  await expect(tester.getByRole("listitem").first()).toContainText("Alloweddeploy a");
  await expect(tester.getByRole("listitem").last()).toContainText(/Denied.*deny rule Bash\(deploy b\)/);
  await app.button("Remove Bash(deploy b)").click();
  await expect(tester).not.toContainText("Denied");
  await tester.getByRole("textbox").fill("cat .env");
  await expect(tester.getByRole("radio", { name: "Approve for me Asks you" })).toBeVisible();
  await tester.getByRole("radio", { name: "Full access Mode decides" }).check();
  await expect(tester.getByRole("status")).toContainText("No rule decides this");
});

test("a project's thousand rules are searched and edited, and its broken file is left alone", async ({
  app,
  page,
  world,
}) => {
  const deny = Array.from({ length: 1000 }, (_, index) => `Bash(tool${index} *)`);
  const file = ".reins/rules.toml";
  world.write(file, `# Ours\n${rules({ deny })}`);
  await app.openSettings();
  await app.button("Rules").click();
  await app.picker("Whose rules").click();
  await page.getByRole("menuitemradio").last().click();
  const list = app.region("Deny rules");
  await expect(list.getByRole("heading")).toHaveText("Deny1,000");
  await page.getByRole("searchbox").fill("TOOL123");
  await app.button("Remove Bash(tool123 *)").click();
  await expect(list).toContainText("None match.");
  expect(world.read(file)).toMatch(/^# Ours\n[^]*tool122 \*\)",\s*"Bash\(tool124/);
  expect(app.saved()).toEqual({});

  world.write(file, rules({ deny: ["Bash(rm"] }));
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.getByRole("alert")).toContainText(/rules\.toml, line 2: .*last good rules stay/);
  await expect(page.getByRole("textbox", { name: "New rule" })).toBeDisabled();
});
