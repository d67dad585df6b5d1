import { serving, withScripts } from "../running/support.ts";
import { expect } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { test } from "./support.ts";

test("a phone runs a script, and opens its port if that is open to the network", async ({
  phone,
  page,
  world,
}) => {
  const exposed = serving("echo served").replace(
    'process.env.REINS_PORT, "127.0.0.1"',
    "+process.env.REINS_PORT + 1",
  );
  await withScripts(world, `run = """${serving("true")} & ${exposed}"""`);
  const { port } = await newTask(world);
  await phone.pair();
  await phone.go("Sessions");
  await page.locator(".task-link").tap();
  async function choose(action: string) {
    await phone.button("Scripts and ports").tap();
    await phone.button(action, phone.drawer).tap();
    await expect(phone.drawer).toBeHidden();
  }
  await choose("Run");
  await expect(page.locator(".terminal-view")).toBeVisible();
  await choose(`Open port ${port}`);
  await expect(page.getByRole("alert")).toContainText("open only to its own machine");
  const opened = page.context().waitForEvent("page");
  await choose(`Open port ${port! + 1}`);
  await expect((await opened).locator("body")).toHaveText("served");
});
