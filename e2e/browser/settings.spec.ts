import { statSync } from "node:fs";
import { MODES } from "../../ui/src/generated/host.ts";
import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("every picker offers the same modes in the same words", async ({ app, page }) => {
  await app.openChat();
  async function offered(picker: ReturnType<typeof app.picker>) {
    await picker.click();
    const options = page.getByRole("menuitemradio").locator(".option");
    await expect(options.first()).toBeVisible();
    const markup = await options.evaluateAll((all) => all.map((option) => option.outerHTML));
    await page.keyboard.press("Escape");
    await expect(options).toHaveCount(0);
    return markup;
  }
  const pill = await offered(app.picker("Permissions"));
  expect(pill).toEqual(MODES.map(({ description }) => expect.stringContaining(description)));

  await app.button("Settings").click();
  expect(await offered(app.picker("Agent Permissions"))).toEqual(pill);
  await app.region("Claude").getByRole("button").click();
  expect(await offered(app.picker("Permissions"))).toEqual([expect.stringContaining("Default"), ...pill]);
  await app.region("Codex").getByRole("button").click();
  expect((await offered(app.picker("Permissions", app.region("Codex")))).slice(1)).toEqual(pill);
});

test("the shared picker sets only the shared default, and picking what is selected writes nothing", async ({
  app,
  page,
  world,
}) => {
  const sent: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(String(payload))));
  await app.openSettings('# Mine\n[agents.codex]\nmode = "auto"\n');
  const { mtimeMs } = statSync(world.settingsFile);
  await app.pick(app.picker("Agent Permissions"), "Ask for approval");
  expect(statSync(world.settingsFile).mtimeMs).toBe(mtimeMs);

  await app.pick(app.picker("Agent Permissions"), "Full access");
  await expect.poll(() => app.saved()).toEqual({ mode: "bypass", agents: { codex: { mode: "auto" } } });
  expect(world.read(world.settingsFile)).toContain("# Mine");
  expect(sent.filter((frame) => frame.includes("change_settings"))).toHaveLength(1);
});

test("a mode that this version does not know stays saved until Ask is picked in its place", async ({
  app,
}) => {
  await app.openSettings('mode = "from-the-future"\n');
  await expect(app.picker("Agent Permissions")).toContainText("Ask for approval");
  expect(app.saved()).toEqual({ mode: "from-the-future" });
  await app.pick(app.picker("Agent Permissions"), "Ask for approval");
  await expect.poll(() => app.saved()).toEqual({ mode: "ask" });
});

test("one line names all that will not follow, and each name focuses what decides", async ({
  app,
  page,
  world,
}) => {
  await app.openSettings(`chat_mode = "auto"
[agents.claude]
args = "--permission-mode acceptEdits"
[agents.gemini]
mode = "ask"
[agents.goose]
env = { GOOSE_MODE = "auto" }
[projects."${world.project}"]
mode = "bypass"
`);
  const line = page.getByRole("note", { name: "Exceptions" });
  await expect(line.getByRole("link")).toHaveCount(5);
  await expect(line).toContainText("Claude (Accept edits, set by its Arguments)");
  await expect(line).toContainText("Gemini (Ask for approval, set by its own setting)");
  await expect(line).toContainText("Goose (Full access, set by its environment)");
  await expect(line).toContainText("New chats (Approve for me");
  await expect(line).toContainText("project (Full access");

  const head = (agent: string) => app.region(agent).getByRole("button").first();
  await expect(head("Gemini")).toHaveAttribute("aria-expanded", "true");
  await expect(head("Codex")).toHaveAttribute("aria-expanded", "false");
  await head("Gemini").click();

  for (const [name, control] of [
    ["Gemini", app.picker("Permissions", app.region("Gemini"))],
    ["Claude", app.region("Claude").getByRole("textbox", { name: "Arguments" })],
    ["Goose", app.region("Goose").getByRole("group", { name: "Environment" })],
    ["New chats", app.picker("Permissions for new chats")],
    ["project", app.picker("Permissions for project")],
  ] as const) {
    await app.button("Agents").click();
    await line.getByRole("link", { name }).click();
    await expect(control).toBeFocused();
    await expect(control).toBeInViewport();
    const ring = await control.evaluate(
      (element) => getComputedStyle(element.closest(".launch-text") ?? element).outline,
    );
    expect(ring).toContain("solid 2px");
  }
});

test("the names are plain text until detection ends", async ({ app, page, world }) => {
  await world.run(["mkfifo", `${world.home}/gate`]);
  world.write(`${world.home}/.profile`, 'cat "$HOME/gate"\n');
  await app.openSettings('[agents.claude]\nmode = "auto"\n');
  const line = page.getByRole("note", { name: "Exceptions" });
  await expect(line).toContainText("Claude");
  await expect(line.getByRole("link")).toHaveCount(0);
  await world.run(["sh", "-c", 'echo > "$HOME/gate"']);
  await expect(line.getByRole("link")).toHaveText("Claude");
});

test("the chat default and a project's mode reach new chats in that order", async ({ app, page }) => {
  await app.openSettings();
  await app.button("Chat").click();
  await app.pick(app.picker("Permissions for new chats"), "Accept edits");
  await app.button("New chat").click();
  await expect(page.getByText("Starts in Accept edits, set by Permissions for new chats.")).toBeVisible();

  await app.button("Settings").click();
  await app.button("Projects").click();
  await app.pick(app.picker("Permissions for project"), "Full access");
  await app.button("New chat").click();
  await expect(page.getByText("Starts in Full access, set by the project's own mode.")).toBeVisible();
});

test("an edit in progress does not undo another client's write", async ({ app, world }) => {
  await app.openSettings('[agents.claude]\nmode = "auto"\n');
  const field = app.region("Claude").getByRole("textbox", { name: "Arguments" });
  await field.fill("--verbose");
  await (
    await world.client()
  ).call("change_settings", { changes: [{ type: "agent_mode", agent: "claude", mode: "ask" }] });
  await expect(app.picker("Permissions")).toContainText("Ask for approval");
  await field.press("Control+Shift+O");
  await expect.poll(() => app.saved()).toEqual({ agents: { claude: { mode: "ask", args: "--verbose" } } });
});

test("a broken file is named with its line, is never overwritten, and leaves the last good settings", async ({
  app,
  page,
  world,
}) => {
  await app.openSettings('mode = "accept-edits"\n');
  const picker = app.picker("Agent Permissions");
  await expect(picker).toContainText("Accept edits");
  const broken = 'mode = "bypass"\nchat_mode = ,\n';
  world.writeSettings(broken);
  await expect(page.getByRole("alert")).toContainText(/settings\.toml.*2/);
  await app.pick(picker, "Approve for me");
  await expect(page.getByRole("alert")).toHaveCount(2);
  await expect(picker).toContainText("Accept edits");
  expect(world.read(world.settingsFile)).toBe(broken);

  world.writeSettings('mode = "auto"\nshell = 3\n');
  await expect(picker).toContainText("Approve for me");
  await expect(page.getByText("The settings file is broken.")).toBeHidden();
  await expect(page.getByRole("status")).toContainText("shell");
});
