// A flood and keystrokes in the real window. Its clock counts whole milliseconds.

import { Display } from "../support/display.ts";
import { App } from "../window/app.ts";
import { compare } from "./measure.ts";
import { writeFlood } from "./terminal-output.ts";
import { openBrowser, ShellPage, ttydPage } from "./terminal-pages.ts";

const about = { unit: "ms", beside: "ttyd in Chromium", samples: 3 } as const;

compare("Terminals in the window", async ({ world, report, later }) => {
  const file = await writeFlood(world);
  const client = await world.client();
  await client.call("add_project", { path: world.project });
  await client.call("finish_onboarding");
  const app = new App(world, await Display.open(world));
  later(() => app.dispose());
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
  later(() => browser.close());
  const theirs = await ttydPage(world, browser, ours);
  await Promise.all([ours.startAtHandler(), theirs.startAtHandler()]);
  const both = (name: string, sample: (page: ShellPage) => Promise<number>) =>
    report({ ...about, name }, { reins: () => sample(ours), floor: () => sample(theirs) });

  // The mean, since WebKit's clock has whole milliseconds only.
  const mean = (times: number[]) => times.reduce((sum, time) => sum + time) / times.length;
  await both("Key handler to echo, in the window", async (page) => mean(await page.echoes(50)));
  await both("32 MB of output, in the window", (page) => page.flood(file));
});
