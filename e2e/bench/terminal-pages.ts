// A shell in a page, ours or ttyd's, and the stopwatch that runs inside that page. Both get the same shell, size,
// scrollback, type size and DOM renderer, and real key events.

import { setTimeout as pause } from "node:timers/promises";
import { type Browser, chromium, expect, type Page } from "@playwright/test";
import type { Terminal } from "@xterm/headless";
import { App } from "../browser/app.ts";
import tests from "../playwright.config.ts";
import type { World } from "../support/world.ts";
import { LAST_LINE, SIZE } from "./terminal-output.ts";

/** So long without output, and all of it has come. */
export const QUIET = 500;
const LINE = "abcdefghijklmnopqrstuvwxyz0123456789".repeat(2).slice(0, 50);

/** Runs in the page, so it can use nothing from outside itself. */
function stopwatch() {
  const xterm: Terminal =
    Reflect.get(document.querySelector(".terminal-screen") ?? {}, "xterm") ?? Reflect.get(window, "term");
  const rows = document.querySelector(".xterm-rows")!;
  const shown = () =>
    [...rows.children].map((row) => row.textContent!.replaceAll("\u00a0", " ").trimEnd()).join("\n");
  const echoes: number[] = [];
  let fromHandler = false;
  let [key, pressed, parsed, drawn, awaited] = ["", 0, 0, 0, ""];

  const began = (event: Event) => (fromHandler ? performance.now() : event.timeStamp);
  addEventListener("keydown", (event) => ([key, pressed] = [event.key, began(event)]), true);
  xterm.onWriteParsed(() => {
    parsed = performance.now();
    const { baseY, cursorX, cursorY } = xterm.buffer.active;
    if (
      xterm.buffer.active
        .getLine(baseY + cursorY)
        ?.getCell(cursorX - 1)
        ?.getChars() !== key
    )
      return;
    echoes.push(parsed - pressed);
    key = "";
  });
  new MutationObserver(() => {
    if (awaited) drawn = shown().includes(awaited) ? drawn || performance.now() : 0;
  }).observe(rows, { childList: true, subtree: true });

  const watch = {
    shown,
    size: () => ({ cols: xterm.cols, rows: xterm.rows }),
    kept: () => xterm.buffer.active.baseY,
    startAtHandler: () => void (fromHandler = true),
    echoed: () => !key,
    takeEchoes: () => echoes.splice(0),
    expect: (text: string) => void ([awaited, drawn] = [text, 0]),
    /** From the last key until the text was drawn for good and, with `whole`, nothing more had to be taken in. */
    took({ quiet, whole }: { quiet: number; whole: boolean }) {
      if (!drawn || performance.now() - parsed < quiet) return 0;
      awaited = "";
      return Math.max(drawn, whole ? parsed : 0) - pressed;
    },
  };
  Object.assign(window, { watch });
  return watch;
}

type Stopwatch = ReturnType<typeof stopwatch>;

interface Driver {
  /** Gives the value of an expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  type(text: string): Promise<unknown>;
  control(letter: string): Promise<unknown>;
}

export class ShellPage {
  #marks = 0;

  private constructor(private driver: Driver) {}

  /** The page must be showing a prompt, with the focus in it. */
  static async of(driver: Driver) {
    await driver.evaluate(`void (${stopwatch})()`);
    return new ShellPage(driver);
  }

  #ask<Name extends keyof Stopwatch>(name: Name, ...args: Parameters<Stopwatch[Name]>) {
    return this.driver.evaluate(`watch.${name}(...${JSON.stringify(args)})`) as Promise<
      ReturnType<Stopwatch[Name]>
    >;
  }

  size() {
    return this.#ask("size");
  }

  /** WebKitGTK stamps a key by the display's clock, which is some milliseconds off the page's. */
  startAtHandler() {
    return this.#ask("startAtHandler");
  }

  async #shows(pattern: RegExp) {
    await expect.poll(() => this.#ask("shown"), { intervals: [20] }).toMatch(pattern);
  }

  async #took({ whole }: { whole: boolean }) {
    let took = 0;
    const ask = async () => (took = await this.#ask("took", { quiet: QUIET, whole }));
    await expect.poll(ask, { intervals: [250], timeout: 120_000 }).toBeGreaterThan(0);
    return took;
  }

  /** Types a command that prints a mark when it is over, and does not press Enter. */
  async #prepare(command: (echo: string) => string) {
    const mark = ++this.#marks;
    // ttyd's page may have typed its answer to a query in the last flood.
    await this.driver.control("u");
    await this.driver.type(`${command(`echo over-$((${mark}))`)} #`);
    await this.#shows(/ #\s*$/);
    await this.#ask("expect", `over-${mark}`);
  }

  /** From Enter until the file's last line shows, with the scrollback behind it. */
  async flood(file: string) {
    await this.#prepare((echo) => `cat ${file}; ${echo}`);
    await this.driver.type("\n");
    const took = await this.#took({ whole: true });
    expect(await this.#ask("shown")).toContain(`${LAST_LINE}\nover-${this.#marks}`);
    expect(await this.#ask("kept")).toBe(10_000);
    return took;
  }

  /** From Ctrl-C, in a flood without end, until the program's last words show. */
  async interrupt(file: string) {
    await this.#prepare((echo) => `(trap 'printf "\\ec"; ${echo}; exit' INT; while :; do cat ${file}; done)`);
    await this.driver.type("\n");
    await pause(700);
    await this.driver.control("c");
    return this.#took({ whole: false });
  }

  /** For each of so many keys, the time until its echo is in the terminal. Drawing waits for a frame in both. */
  async echoes(count: number) {
    const times = [];
    while (times.length < count) {
      await this.#ask("takeEchoes");
      for (const [index, key] of [...LINE].entries()) {
        await this.driver.type(key);
        // Uneven, so that keys fall anywhere in a frame.
        do await pause(6 + ((index * 7) % 11));
        while (!(await this.#ask("echoed")));
      }
      times.push(...(await this.#ask("takeEchoes")));
      await this.#shows(new RegExp(`\\$ ${LINE}\\s*$`));
      await this.driver.control("u");
      await this.#shows(/\$\s*$/);
    }
    return times;
  }
}

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

/** The pinned copy, whatever else the machine has. */
export const peer = (name: "ttyd" | "tmux") => `${process.env.PEERS}/${name}`;

export const openBrowser = () => chromium.launch(tests.use?.launchOptions);

async function drive(page: Page) {
  await expect(page.locator(".xterm-rows")).toContainText("$");
  await page.locator(".xterm").click();
  return ShellPage.of({
    evaluate: (expression) => page.evaluate(expression),
    type: (text) => page.keyboard.type(text),
    control: (letter) => page.keyboard.press(`Control+${letter}`),
  });
}

const viewport = { width: 1600, height: 1000 };

export async function reinsPage(world: World, browser: Browser) {
  const terminal = await world.terminal();
  await terminal.unwatch();
  const app = new App(await browser.newPage({ viewport }), world);
  await app.open();
  await app.row("Shell").click();
  const shell = await drive(app.page);
  await expect.poll(async () => (await shell.size()).cols).toBeGreaterThanOrEqual(SIZE.cols);
  return shell;
}

/** At the size of ours. */
export async function ttydPage(world: World, browser: Browser, ours: ShellPage) {
  const options = ["rendererType=dom", "scrollback=10000", "fontSize=13", "disableResizeOverlay=true"];
  const server = world.start([
    peer("ttyd"),
    ...["--interface", "127.0.0.1", "--port", "0", "--writable"],
    // Otherwise it hangs up on a page that is busy with a flood.
    ...["--ping-interval", "600"],
    ...options.flatMap((option) => ["--client-option", option]),
    world.shell,
  ]);
  const [, port] = await server.until(() => /Listening on port: (\d+)/.exec(server.stderr));
  const page = await browser.newPage({ viewport });
  await page.goto(`http://127.0.0.1:${port}`);
  const [shell, size] = [await drive(page), await ours.size()];
  await page.evaluate(`term.resize(${size.cols}, ${size.rows})`);
  expect(await shell.size()).toEqual(size);
  return shell;
}
