// A flood and keystrokes in the real window. Its clock counts whole milliseconds.

import { Display } from "../support/display.ts";
import type { World } from "../support/world.ts";
import { App } from "../window/app.ts";
import { measure } from "./measure.ts";
import { writeFlood } from "./terminal-output.ts";
import { openBrowser, percentile, ShellPage, ttydPage } from "./terminal-pages.ts";

const about = { unit: "ms", beside: "ttyd in Chromium", samples: 3 } as const;

async function besideTtyd(world: World, sample: (page: ShellPage) => Promise<number>) {
  const client = await world.client();
  await client.call("add_project", { path: world.project });
  await client.call("finish_onboarding");
  const app = new App(world, await Display.open(world));
  await app.open();
  await app.shows("Starts in");
  await app.press("ctrl+shift+l");
  await app.click("Start shell");
  await app.shows("$", ".xterm-rows");
  const ours = await ShellPage.of({
    evaluate: (expression) => app.evaluate(`return ${expression}`),
    type: (text) => (text === "\n" ? app.press("Return") : app.display.xdotool("type", "--delay=1", text)),
    control: (letter) => app.press(`ctrl+${letter}`),
  });
  const browser = await openBrowser();
  const theirs = await ttydPage(world, browser, ours);
  return {
    reins: () => sample(ours),
    floor: () => sample(theirs),
    cleanUp: () => browser.close().then(() => app.dispose()),
  };
}

measure({ ...about, name: "32 MB of output, in the window" }, async (world) => {
  const file = await writeFlood(world);
  return besideTtyd(world, (page) => page.flood(file));
});

measure({ ...about, name: "Keystroke to echo, in the window" }, (world) =>
  besideTtyd(world, async (page) => percentile(await page.echoes(50), 0.5)),
);
