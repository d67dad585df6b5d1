// Scrolling a long diff in the page, beside the frames of the same page while it is still.

import { chromium } from "@playwright/test";
import { App } from "../browser/app.ts";
import tests from "../playwright.config.ts";
import { commit, newTask } from "../tasks/support.ts";
import { frameGaps, percentile95 } from "./frames.ts";
import { measure } from "./measure.ts";

const name = "Frame while a 20,000-line diff scrolls, 95th percentile";

measure({ name, unit: "ms", beside: "a still page", samples: 5 }, async (world) => {
  const lines = (word: string) =>
    Array.from({ length: 10_000 }, (_, at) => `export const ${word}${at} = find("${word}", ${at}); // why\n`);
  commit(world, world.project, { "big.ts": lines("old").join("") });
  const task = await newTask(world, { name: "big" });
  world.write(`${task.folder}/big.ts`, lines("fresh").join(""));

  const browser = await chromium.launch(tests.use?.launchOptions);
  const page = await browser.newPage();
  await new App(page, world).open();
  await page.locator(".task-link", { hasText: "big" }).click();
  const diff = page.getByRole("group", { name: "Diff of big.ts" });
  await diff.getByText("old0").first().waitFor();

  const frames = async (step: number) => percentile95(await frameGaps(diff, step));
  return { reins: () => frames(60), floor: () => frames(0), cleanUp: () => browser.close() };
});
