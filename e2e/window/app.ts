// The real desktop app on a virtual display. WebKitWebDriver reads and clicks the page; keys are real ones.

import { join } from "node:path";
import { Display } from "../support/display.ts";
import { test as base, expect, type World } from "../support/index.ts";
import { freePort } from "../support/ports.ts";
import { requireProgram } from "../support/programs.ts";

export const test = base.extend<{ app: App }>({
  app: async ({ world }, use, info) => {
    info.skip(process.platform !== "linux", "Only WebKitGTK has a WebDriver for the app's window.");
    const app = new App(world, await Display.open(world));
    await use(app);
    await app.dispose();
  },
});

export class App {
  #session = "";

  constructor(
    private world: World,
    readonly display: Display,
  ) {}

  /** Starts the app, which starts a host if there is none. */
  async open() {
    const port = await freePort();
    const env = { ...this.display.env, TAURI_WEBVIEW_AUTOMATION: "true" };
    this.world.start([requireProgram("WebKitWebDriver"), `--port=${port}`], { env });
    this.#session = `http://127.0.0.1:${port}`;
    await expect(() => this.#call("/status")).toPass();
    const binary = join(this.world.build, "reins-desktop");
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary } } };
    this.#session += `/session/${(await this.#call("/session", { capabilities })).sessionId}`;
    await expect.poll(() => this.text()).not.toBe("");
  }

  /** Runs a function body in the page, and gives what it returns or resolves to. */
  evaluate(script: string, ...args: unknown[]) {
    return this.#call("/execute/sync", { script, args });
  }

  /** Invokes a Tauri command as the page would, and gives `{result}` or `{error}`. */
  invoke(command: string, args: object = {}) {
    const script = `return window.__TAURI_INTERNALS__.invoke(...arguments)
      .then((result) => ({ result }), (error) => ({ error }))`;
    return this.evaluate(script, command, args);
  }

  text(selector = "body"): Promise<string> {
    return this.evaluate("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
  }

  async shows(text: string, selector?: string) {
    await expect.poll(() => this.text(selector)).toContain(text);
  }

  /** Clicks the button or menu item that holds this text or has this label, as soon as it takes clicks. */
  async click(text: string, within = "") {
    const named = `contains(., ${JSON.stringify(text)}) or @aria-label=${JSON.stringify(text)}`;
    const control = `*[self::button or self::input or starts-with(@role, "menuitem")][${named}]`;
    const value = `${within}//${control}[not(ancestor-or-self::*[@disabled or @inert])]`;
    await expect(async () => {
      const [element] = Object.values(await this.#call("/element", { using: "xpath", value }));
      await this.#call(`/element/${element}/click`, {});
    }).toPass({ timeout: 30_000 });
  }

  /** Waits for the focus to be in a matching element, then types a line there as fast as X takes it. */
  async submit(selector: string, line: string) {
    const focused = "return !!document.activeElement.closest(arguments[0])";
    await expect.poll(() => this.evaluate(focused, selector)).toBe(true);
    await this.display.xdotool("type", "--delay=1", line);
    await this.press("Return");
  }

  async press(...keys: string[]) {
    await this.display.xdotool("key", ...keys);
  }

  /** Waits for a native window with this title to have the focus. */
  async focuses(title: string | RegExp = /Reins$/) {
    const focused = () => this.display.xdotool("getactivewindow", "getwindowname").catch(() => "");
    await expect.poll(focused).toMatch(title);
  }

  /** Does what the title bar's close button does. The window manager can miss a key sent by xdotool. */
  async close(title = "Reins") {
    const wmctrl = [requireProgram("wmctrl"), "-c", title];
    await expect.poll(async () => (await this.world.run(wmctrl, { env: this.display.env })).code).toBe(0);
  }

  async exited() {
    await expect.poll(() => this.#processes()).toEqual([]);
  }

  async dispose() {
    for (const { pid } of this.#processes()) process.kill(pid);
    await this.exited();
    await this.display.close();
  }

  #processes() {
    return this.world.processes().filter(({ command }) => command.endsWith("/reins-desktop"));
  }

  async #call(path: string, body?: object) {
    const response = await fetch(
      this.#session + path,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error}: ${value.message}`);
    return value;
  }
}
