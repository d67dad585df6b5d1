import { expect, run, say } from "../support/index.ts";
import { test } from "./app.ts";

test("a shell keeps its screen and process across a reload, and fills its view", async ({ app, page }) => {
  await app.open();
  await page.keyboard.press("Control+Shift+L");
  await app.button("Start shell").click();
  await expect(app.screen).toContainText("$");
  await page.keyboard.type("kept=42; seq 300000; echo '<b>end</b>' $((6 * 7))\n");
  await expect(app.screen).toContainText("<b>end</b> 42");

  await page.setViewportSize({ width: 900, height: 500 });
  await page.reload();
  await expect(app.screen).toContainText("<b>end</b> 42");
  await expect(app.screen.locator("> div").last()).toBeInViewport();
  const rows = await app.screen.locator("> div").count();
  await page.keyboard.type("echo rows $(stty size | cut -d' ' -f1), $kept\n");
  await expect(app.screen).toContainText(`rows ${rows}, 42`);
});

test("text is pasted and copied, and an ended shell can be restarted", async ({ app, page, world }) => {
  await world.terminal();
  await app.open();
  await app.row("Shell").click();
  await expect(app.screen).toContainText("$");
  await page.evaluate(() => navigator.clipboard.writeText("echo pasted$((1 + 1))"));
  await page.keyboard.press("Control+Shift+V");
  await expect(app.screen).toContainText("echo pasted");
  await page.keyboard.press("Enter");
  await app.screen.getByText("pasted2").dblclick({ force: true, position: { x: 10, y: 5 } });
  await page.keyboard.press("Control+Shift+C");
  await expect.poll(() => app.clipboard()).toBe("pasted2");

  await page.keyboard.type("exit 0\n");
  await app.button("Restart").click();
  await expect(app.button("Restart")).toBeHidden();
  await page.keyboard.type("touch again\n");
  await expect.poll(() => world.exists("again")).toBe(true);
});

test("the badge restarts an agent in another mode, on the same conversation", async ({
  app,
  page,
  world,
}) => {
  await world.model.script(say("Hello there."));
  await app.open();
  await app.button("New terminal").click();
  await page.getByRole("textbox", { name: "First prompt" }).fill("Remember the walrus");
  await app.button("Start terminal").click();
  await expect(app.screen).toContainText("Hello there.");

  await app.pick(app.picker("Session mode"), "Full access");
  await expect(page.getByRole("dialog")).toContainText("resumes the same conversation");
  await app.button("Restart").click();
  await expect(app.screen).toContainText("bypass permissions on");
  await expect(app.picker("Session mode")).toHaveText("Session mode: Full access");

  await world.model.script(run("touch made"));
  await page.keyboard.type("Go on");
  await expect(app.screen).toContainText("Go on");
  await page.keyboard.press("Enter");
  await expect.poll(() => world.exists("made")).toBe(true);
  expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the walrus");
});

test("the badge warns first where there is no conversation to resume", async ({ app, page, world }) => {
  world.writeScript(`${world.bin}/own`, 'echo "started with $*"; cat');
  world.writeSettings(
    '[agents.own]\ncommand = "own"\nflags = { ask = "--careful", bypass = "--reckless" }\n',
  );
  await world.terminal({ agent: "own" });
  await app.open();
  await app.row("Untitled terminal").click();
  await expect(app.screen).toContainText("started with --careful");
  await app.pick(app.picker("Session mode"), "Full access");
  await expect(page.getByRole("dialog")).toContainText("will not remember");
  await app.button("Restart with a new conversation").click();
  await expect(app.screen).toContainText("started with --reckless");
});
