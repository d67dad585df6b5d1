// What is typed into a form is not lost, and does not overwrite anything unasked.

import { expect } from "../support/index.ts";
import { test } from "./app.ts";

const args = (text: string) => `[agents.claude]\nmode = "ask"\nargs = "${text}"\n`;

test("unsaved forms survive leaving and a reload", async ({ app, page }) => {
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  await app.open();
  await app.pick(app.picker("Permissions"), "Accept edits");
  await field("First prompt").fill("Half a prompt");
  await app.button("Settings").click();
  await app.button("Rules").click();
  await field("New rule").fill("Bash(half");
  await app.button("Saved actions").click();
  await app.button("New action").click();
  await field("Prompt").fill("Half an action");

  await page.reload();
  await expect(field("Prompt")).toHaveValue("Half an action");
  await app.button("Rules").click();
  await expect(field("New rule")).toHaveValue("Bash(half");
  await page.getByRole("button", { name: /^New chat/ }).click();
  await expect(field("First prompt")).toHaveValue("Half a prompt");
  await expect(app.picker("Permissions")).toContainText("Accept edits");
});

test("Arguments that a broken file refused are saved only on request, and give way to the mended value", async ({
  app,
  page,
  world,
}) => {
  await app.openSettings(args("--first"));
  const field = page.getByRole("textbox", { name: "Arguments" });
  async function refuse() {
    world.writeSettings("mode = ,\n");
    await expect(page.getByText("The settings file is broken.")).toBeVisible();
    await field.fill("--typed");
    await field.press("Enter");
    await expect(page.getByText("Some of this is not saved.")).toBeVisible();
  }

  await refuse();
  world.writeSettings(args("--mended"));
  await expect(field).toHaveValue("--mended");
  await page.getByRole("textbox", { name: "Command" }).fill("claude");
  await app.button("Rules").click();
  await expect
    .poll(() => app.saved())
    .toEqual({ agents: { claude: { mode: "ask", args: "--mended", command: "claude" } } });

  await app.button("Agents").click();
  await refuse();
  world.writeSettings(args("--mended"));
  await expect(page.getByText("The settings file is broken.")).toBeHidden();
  await page.reload();
  await expect(field).toHaveValue("--typed");
  expect(app.saved()).toEqual({ agents: { claude: { mode: "ask", args: "--mended" } } });
  await app.button("Save").click();
  await expect.poll(() => app.saved()).toEqual({ agents: { claude: { mode: "ask", args: "--typed" } } });
});

test("adding a variable that exists asks first, and its value is not stored on the device", async ({
  app,
  page,
}) => {
  await app.openSettings(`${args("--first")}env = { TOKEN = "old" }\n`);
  await app.button("Add a variable").click();
  await page.keyboard.type("TOKEN");
  await page.getByLabel("Variable value").fill("swordfish");
  await app.button("Add").click();
  await app.button("Cancel").click();
  expect(app.saved()).toMatchObject({ agents: { claude: { env: { TOKEN: "old" } } } });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("swordfish");
  await app.button("Add").click();
  await app.button("Replace").click();
  await expect.poll(() => app.saved()).toMatchObject({ agents: { claude: { env: { TOKEN: "swordfish" } } } });
});
