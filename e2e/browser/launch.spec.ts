import { expect } from "../support/index.ts";
import { test } from "./app.ts";

const OPEN_ROW = '[agents.claude]\nmode = "ask"\n';

test("the preview follows typing, and its copy starts the same launch in a real shell", async ({
  app,
  world,
}) => {
  world.writeScript(`${world.bin}/words`, 'printf "%s\\n" "$@"');
  await app.openSettings(`${OPEN_ROW}command = "words"\n`);
  const preview = app.region("Launch preview");
  await expect(preview).toContainText("--permission-mode default");
  await app.page
    .getByRole("textbox", { name: "Arguments" })
    .fill(`--permission-mode acceptEdits --add-dir "$HOME/it's here"`);
  await expect(preview).toContainText("Accept edits, set by its Arguments.");
  await expect(preview).toContainText(world.home);

  await app.button("Copy for POSIX").click();
  const posix = await app.clipboard();
  await expect.poll(() => app.saved()).toMatchObject({ agents: { claude: { args: expect.any(String) } } });
  const { argv } = JSON.parse((await world.reins(["explain", "claude", "--json"])).stdout);
  expect((await world.run(["bash", "-c", posix])).stdout.trimEnd().split("\n")).toEqual(argv.slice(1));
  await app.button("Copy for PowerShell").click();
  expect(await app.clipboard()).toContain("it''s here");
  await app.button("Copy for cmd").click();
  expect(await app.clipboard()).toContain(`it's here`);
});

test("a settings file that the Arguments name is part of the preview", async ({ app, world }) => {
  const file = world.write(`${world.home}/broken.json`, "{ not json");
  await app.openSettings(OPEN_ROW);
  await app.page.getByRole("textbox", { name: "Arguments" }).fill(`--settings ${file}`);
  await expect(app.region("Launch preview")).toContainText("refused");
});

test("an error is shown at its position in the chosen grammar, and refuses the launch", async ({
  app,
  page,
}) => {
  await app.openSettings(OPEN_ROW);
  const field = page.getByRole("textbox", { name: "Arguments" });
  await field.fill(String.raw`--add-dir "C:\work\"`);
  await expect(field).toHaveAccessibleDescription(/^Position 11: /);
  await expect(page.locator("mark")).toContainText('"');
  await expect(app.region("Launch preview")).toContainText("refused");

  await app.button("New chat").click();
  await expect(page.getByRole("alert")).toContainText("position 11");
  await expect(app.button("Start chat")).toBeDisabled();

  await app.button("Settings").click();
  await page.getByRole("radio", { name: "PowerShell" }).click();
  await expect(app.region("Launch preview")).toContainText("C:\\work\\");
});

test("a typed bypass flag moves into the picker when it is saved", async ({ app, page }) => {
  await app.openSettings(OPEN_ROW);
  const field = page.getByRole("textbox", { name: "Arguments" });
  await field.fill("--dangerously-skip-permissions --verbose");
  await expect(app.region("Launch preview")).toContainText("Full access, set by its Arguments.");
  await field.press("Enter");
  await expect(field).toHaveValue("--verbose");
  await expect(app.picker("Permissions")).toContainText("Full access");
});

test("a variable's value stays masked until asked for", async ({ app, page }) => {
  await app.openSettings(OPEN_ROW);
  await app.button("Add a variable").click();
  await page.keyboard.type("TOKEN");
  await page.keyboard.press("Tab");
  await page.keyboard.type("swordfish\n");
  await expect.poll(() => app.saved()).toMatchObject({ agents: { claude: { env: { TOKEN: "swordfish" } } } });
  await expect(app.region("Launch preview")).toContainText("TOKEN=");
  await expect(page.locator("body")).not.toContainText("swordfish");
  await expect(page.getByLabel("Value of TOKEN")).toHaveAttribute("type", "password");
  await app.button("Show value").click();
  await expect(page.getByLabel("Value of TOKEN")).toHaveAttribute("type", "text");
  await app.button("Remove TOKEN").click();
  await app.button("Remove").click();
  await expect(app.region("Launch preview")).not.toContainText("TOKEN");
});

test("the preview keeps up with each key on 10 KB of arguments", async ({ app, page }) => {
  await app.openSettings(OPEN_ROW);
  const field = page.getByRole("textbox", { name: "Arguments" });
  await field.fill(
    `${Array.from({ length: 400 }, (_, index) => `--add-dir "some folder ${index}"`).join(" ")} --model m`,
  );
  expect((await field.inputValue()).length).toBeGreaterThan(10_000);
  const preview = app.region("Launch preview").locator("pre");
  let typed = "--model m";
  for (const key of "0123456789") {
    await page.keyboard.press(key);
    typed += key;
    // Read once, with no retry: the preview is drawn by the key's own event.
    expect(await preview.textContent()).toContain(typed);
  }
});

test("without the monitor, an own agent is Custom until it has flags, and can be removed", async ({
  app,
  page,
}) => {
  await app.openSettings("monitor = false\n");
  await app.button("Add an agent").click();
  await page.keyboard.type("My Bot");
  await page.keyboard.press("Tab");
  await page.keyboard.type("echo hello\n");
  const row = app.region("My Bot");
  await expect(app.region("Launch preview", row)).toContainText(/echo hello.*Custom/);
  const flags = (mode: string) => row.getByRole("textbox", { name: `Flags for ${mode}` });
  await flags("Accept edits").fill("--edit 'all");
  await flags("Full access").fill('--go-wild "now');
  await expect(flags("Accept edits")).toHaveAccessibleDescription(/^Position 8: /);
  await expect(flags("Full access")).toHaveAccessibleDescription(/^Position 11: /);
  await expect(row.locator("mark")).toContainText(["'", '"']);
  await flags("Accept edits").clear();
  await flags("Full access").fill("--go-wild");
  await page.keyboard.press("Enter");
  await app.pick(app.picker("Permissions", row), "Full access");
  await expect(app.region("Launch preview", row)).toContainText("--go-wild");
  await app.button("Remove this agent").click();
  await app.button("Remove").click();
  await expect(row).toBeHidden();
});

test("an ACP agent is added in Settings, and the start screen offers its chat as unchecked", async ({
  app,
  page,
  world,
}) => {
  // It can do the least that the protocol allows, and so takes no images.
  const source = `require("readline").createInterface(process.stdin).on("line", (line) => {
  const result = { protocolVersion: 1, agentCapabilities: {}, sessionId: "one" };
  console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result }));
});`;
  const script = world.write(`${world.outside}/helper.cjs`, source);
  world.writeScript(`${world.bin}/helper-cli`, `exec ${process.execPath} ${script}`);
  await app.openSettings("");
  await expect(app.region("Claude")).toContainText("Signed in");
  await app.button("Add an agent").click();
  await page.keyboard.type("Helper");
  await page.getByRole("dialog", { name: "Add an agent" }).getByLabel("For chats").fill("helper-cli --acp");
  await page.keyboard.press("Enter");
  const row = app.region("Helper");
  await expect(app.region("Launch preview", row)).toContainText("helper-cli --acp");
  const field = row.getByRole("textbox", { name: "For chats" });
  await field.fill("helper-cli 'acp");
  await expect(field).toHaveAccessibleDescription(/^Position 12: /);
  await field.fill("helper-cli acp");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => app.saved())
    .toEqual({ agents: { helper: { name: "Helper", acp: "helper-cli acp" } } });

  await app.button("New chat").click();
  await app.pick(app.picker("Agent"), "Helper");
  await expect(page.getByText("Chats with this agent are unchecked")).toBeVisible();
  await app.pick(app.picker("Permissions"), "Accept edits");
  await app.button("Start chat").click();
  await expect(app.picker("Permissions")).toContainText("Accept edits");
  await expect(app.message).toBeVisible();
  await expect(app.button("Attach images")).toBeHidden();
});

test("a saved action is previewed, and runs with its own arguments in the agent's mode", async ({
  app,
  page,
  world,
}) => {
  await app.openSettings('[agents.claude]\nmode = "accept-edits"\nargs = "--model opus"\n');
  await app.button("Saved actions").click();
  await app.button("New action").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Fix checks");
  await page.getByRole("textbox", { name: "Prompt" }).fill("Fix the failing checks");
  await page.getByRole("textbox", { name: "Arguments" }).fill("--model sonnet");
  await expect(app.region("Launch preview")).toContainText(/--model sonnet.*Accept edits/);
  await expect(app.region("Launch preview")).not.toContainText("opus");
  await app.button("Save").click();

  await app.button("New chat").click();
  await app.button("Fix checks").click();
  await app.button("Start chat").click();
  await expect(app.transcript).toContainText("Done.");
  await expect(app.picker("Permissions")).toHaveText("Permissions: Accept edits");
  const { prompts, body } = await world.model.lastRequest();
  expect(prompts).toContain("Fix the failing checks");
  expect(body.model).toContain("sonnet");
});
