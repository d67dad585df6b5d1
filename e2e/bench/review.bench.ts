// A review of 1,000 files beside one of 10 in the same repository, and going to a file among 100,000.

import { chromium } from "@playwright/test";
import { App } from "../browser/app.ts";
import tests from "../playwright.config.ts";
import type { World } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { frameGaps, mean } from "./frames.ts";
import { compare } from "./measure.ts";
import { pathOf } from "./repository.ts";
import { SCREENS } from "./screens.ts";

const TASKS = { large: 1000, small: 10 };

/** 120 lines, of which three differ with the word. */
const source = (file: number, word: string) =>
  Array.from({ length: 120 }, (_, at) => {
    const kind = at % 40 === 5 ? word : "plain";
    return `export const value${at} = find("${kind}", ${file}, ${at}); // why\n`;
  }).join("");

/** Each task's changed lines hold its name. */
async function fill(world: World) {
  const files = Array.from({ length: TASKS.large }, (_, at) => `package-${at % 20}/src/file-${at}.ts`);
  files.forEach((file, at) => world.write(file, source(at, "before")));
  world.git("config", "gc.auto", "0");
  world.git("add", "--all");
  world.git("commit", "--quiet", "--message=Fill");
  for (const [name, changed] of Object.entries(TASKS)) {
    const { folder } = await newTask(world, { name });
    files.slice(0, changed).forEach((file, at) => world.write(`${folder}/${file}`, source(at, name)));
  }
}

const LEAVE = `await click(".nav-item", "New chat"); await shown(".start-form");`;

const OPENINGS: Record<string, (task: string) => string> = {
  "from the changes pane": (task) => `
    await click(".task-link", "${task}");
    await shown(".review .review-rows", "${task}");
    const took = await time(async () => {
      await click("[aria-label='Open the review']");
      await shown(".review-tab .review-rows", "${task}");
    });
    await click(".tabs [aria-label='Close tab']");
    return took;`,
  // The page keeps a list of changes for two seconds after its last view.
  "with git's listing": (task) => `
    await click(".task-link", "${task}");
    await shown(".review-rows", "${task}");
    find("[aria-label='Open the review']")?.click();
    await shown(".review-tab .review-rows", "${task}");
    ${LEAVE}
    await new Promise((resolve) => setTimeout(resolve, 2500));
    return time(async () => {
      await click(".task-link", "${task}");
      await shown(".review-tab .review-rows", "${task}");
    });`,
};

compare("The first diff of a 1,000-file review", async ({ world, report, later }) => {
  await fill(world);
  const screen = await SCREENS.browser(world);
  later(() => screen.close());
  for (const [how, steps] of Object.entries(OPENINGS)) {
    const name = `First diff of a 1,000-file review, ${how}`;
    await report(
      { name, unit: "ms", beside: "a 10-file review", samples: 7, target: 1.5 },
      { reins: () => screen.run(LEAVE + steps("large")), floor: () => screen.run(LEAVE + steps("small")) },
    );
  }
});

compare("Scrolling a 1,000-file review", async ({ world, report, later }) => {
  await fill(world);
  const browser = await chromium.launch(tests.use?.launchOptions);
  later(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const app = new App(page, world);
  await app.open();
  await page.locator(".task-link", { hasText: "large" }).click();
  await app.button("Open the review").click();
  const diffs = page.getByRole("group", { name: "Diffs" });
  await diffs.getByText("value5").first().waitFor();

  // Each round goes on into files that have not been read yet. Each dropped frame adds 0.8% to the mean.
  const frames = async (step: number) => mean(await frameGaps(diffs, step));
  const name = "Frame while a 1,000-file review scrolls, mean";
  await report(
    { name, unit: "ms", beside: "a still page", samples: 5, target: 1.01 },
    { reins: () => frames(60), floor: () => frames(0) },
  );
});

compare("Go to file among 100,000", async ({ world: large, another, report, later }) => {
  const screens = [];
  for (const [world, files] of [[large, 100_000] as const, [await another(), 1000] as const]) {
    for (let index = 0; index < files; index++) world.write(pathOf(index), "");
    await world.terminal();
    const screen = await SCREENS.browser(world);
    later(() => screen.close());
    screens.push(screen);
  }
  // The slowest of a name's last keys, each of which brings another file to the top.
  const steps = `
    await click(".session-link", "Shell");
    await shown(".xterm-rows", "$");
    await click("[aria-label=Files]");
    await click("[aria-label='Go to file']");
    const dialog = await shown("dialog.finder");
    const first = (name) => shown("dialog.finder [role=option]:first-child", name);
    await first("");
    type("file-");
    const keys = [];
    for (const number of ["4", "41", "412"])
      keys.push(await time(() => (type(number.at(-1)), first("file-" + number + ".txt"))));
    dialog.dispatchEvent(new Event("cancel"));
    await until(() => !dialog.isConnected);
    return Math.max(...keys);`;
  const [reins, floor] = screens.map((screen) => () => screen.run(steps));
  const name = "Go to file among 100,000, from a key to its list";
  await report({ name, unit: "ms", beside: "1,000 files", samples: 7, limit: 30 }, { reins, floor });
});
