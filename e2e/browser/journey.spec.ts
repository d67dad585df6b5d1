import { expect, run, say } from "../support/index.ts";
import { test } from "./app.ts";

test("from the first run to a chat that resumes after a restart @smoke", async ({ app, page, world }) => {
  world.remove(`${world.bin}/codex`);
  await page.goto((await world.serve()).link);

  const agents = page.getByRole("list", { name: "Agents" }).getByRole("listitem");
  await expect(agents.filter({ hasText: "Claude" })).toContainText("2.1.358 · Signed in");
  await expect(agents.filter({ hasText: "Codex" })).toContainText(/Not installed.*@openai\/codex/);
  expect(page.url()).not.toContain("token");
  const place = await app.button("Continue").boundingBox();
  await app.button("Continue").click();
  // A second click in the same place must not pick a mode.
  expect(await app.button("Continue").boundingBox()).toEqual(place);

  await expect(page.getByRole("radio", { name: /^Ask for approval/ })).toBeChecked();
  await page.getByRole("radio", { name: /^Accept edits/ }).click();
  await expect.poll(() => app.saved()).toEqual({ mode: "accept-edits" });
  await app.button("Continue").click();

  await app.button("Choose a folder…").click();
  await page.getByRole("combobox", { name: "Path" }).fill(`${world.root}/pro`);
  await page.getByRole("option", { name: "project" }).click();
  await app.button("Use this folder").click();
  await expect(page.getByText("Starts in Accept edits, set by Agent Permissions.")).toBeVisible();
  await app.button("Start chat").click();

  const pill = app.picker("Permissions");
  await expect(pill).toHaveAttribute("data-confirmed", "true");
  await expect(pill).toHaveText("Permissions: Accept edits");
  expect(await world.model.requests()).toEqual([]);

  const [allowed, denied] = [`${world.outside}/allowed`, `${world.outside}/denied`];
  await world.model.script(run(`touch ${allowed}`), run(`touch ${denied}`), say("One of two."));
  await app.send("Make both files");
  const card = app.region("Run this command?");
  await expect(card).toContainText(`touch ${allowed}`);
  await expect(app.row("Make both files")).toContainText("Needs you");
  await app.button("Allow once", card).click();
  await expect(card).toContainText(`touch ${denied}`);
  await card.getByRole("textbox").fill("Not that one");
  await app.button("Deny", card).click();
  await expect(app.transcript).toContainText("One of two.");
  expect([world.exists(allowed), world.exists(denied)]).toEqual([true, false]);
  expect((await world.model.lastRequest()).results.join()).toContain("Not that one");

  await world.stop();
  await expect(page.getByText("Offline.")).toBeVisible();
  world.writeSettings('mode = "bypass"\n');
  await world.restart();
  await expect(page.getByText("Offline.")).toBeHidden();
  await page.reload();
  await expect(app.transcript).toContainText("One of two.");
  await expect(pill).toHaveAttribute("data-confirmed", "false");

  await app.message.pressSequentially("And");
  await expect(pill).toHaveAttribute("data-confirmed", "true");
  await expect(pill).toHaveText("Permissions: Accept edits");
  await world.model.script(say("I remember."));
  await app.send("And now?");
  await expect(app.transcript).toContainText("I remember.");
  expect((await world.model.lastRequest()).prompts.join()).toContain("Make both files");
});
