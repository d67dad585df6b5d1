// The page in Chromium and in the real window, behind one way of timing what a person does in it.

import { chromium } from "@playwright/test";
import tests from "../playwright.config.ts";
import { Display } from "../support/display.ts";
import type { World } from "../support/index.ts";
import { App } from "../window/app.ts";

export interface Screen {
  /** Runs the body of an async function in the page, with the helpers below. */
  run<Result = number>(body: string): Promise<Result>;
  close(): Promise<void>;
}

/** The clock is the page's own, and stops once the result is laid out. Painting would add the same to both sides. */
const HELPERS = `
  const find = (selector, text = "") =>
    [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
  const until = (check) => new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("Waited for " + check + " in: " + document.body.innerText)), 25000);
    const look = () => {
      const found = check();
      if (!found) return;
      observer.disconnect();
      clearTimeout(timer);
      resolve(found);
    };
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
    look();
  });
  const shown = (selector, text) => until(() => find(selector, text));
  const click = async (selector, text) => (await shown(selector, text)).click();
  const type = (text) => document.execCommand("insertText", false, text);
  const rest = () => new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 100));
  const time = async (work) => {
    await rest();
    const start = performance.now();
    await work();
    document.body.offsetHeight;
    return performance.now() - start;
  };`;

const script = (body: string) => `(async () => { ${HELPERS} ${body} })()`;

export const SCREENS = {
  async browser(world: World, link?: string): Promise<Screen> {
    await (await world.client()).call("finish_onboarding");
    const browser = await chromium.launch(tests.use?.launchOptions);
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    await page.goto(link ?? world.host!.link);
    return { run: (body) => page.evaluate(script(body)), close: () => browser.close() };
  },

  async window(world: World): Promise<Screen> {
    const app = new App(world, await Display.open(world));
    await app.open();
    return { run: (body) => app.evaluate(`return ${script(body)}`), close: () => app.dispose() };
  },
};
