// The app in a browser, as a person finds their way around it. Each test fails on an error in the page,
// which includes whatever the content security policy had to block.

import type { Locator, Page } from "@playwright/test";
import { parse } from "smol-toml";
import type { CreateSession } from "../../ui/src/generated/host.ts";
import { test as base, expect, type World } from "../support/index.ts";

export const button = (within: Locator | Page, name: string) =>
  within.getByRole("button", { name, exact: true });

export class App {
  constructor(
    readonly page: Page,
    readonly world: World,
  ) {}

  /** Opens the host's link, past onboarding. */
  async open() {
    const client = await this.world.client();
    await client.call("finish_onboarding");
    await client.call("add_project", { path: this.world.project });
    await this.page.goto(this.world.host!.link);
    await expect(this.page).toHaveTitle(/ · Reins$/);
  }

  /** Opens a new chat, and gives another client's view of it. */
  async openChat(session: Partial<CreateSession> = {}) {
    const chat = await this.world.chat({ agent: "claude", ...session });
    await this.open();
    await this.row("Untitled chat").click();
    await chat.mode();
    return chat;
  }

  async openSettings(toml?: string) {
    if (toml) this.world.writeSettings(toml);
    await this.open();
    await this.button("Settings").click();
  }

  /** The settings file as it is now. */
  saved() {
    return this.world.exists(this.world.settingsFile) ? parse(this.world.read(this.world.settingsFile)) : {};
  }

  button(name: string, within: Locator | Page = this.page) {
    return button(within, name);
  }

  region(name: string | RegExp, within: Locator | Page = this.page) {
    return within.getByRole("region", { name, exact: true });
  }

  picker(label: string, within: Locator | Page = this.page) {
    return within.getByRole("button", { name: new RegExp(`^${label}: `) });
  }

  async pick(picker: Locator, option: string) {
    await picker.click();
    await this.page.getByRole("menuitemradio", { name: new RegExp(`^${option}`) }).click();
  }

  /** A session in the sidebar. */
  row(title: string) {
    return this.page.locator(".session-link", { hasText: title });
  }

  /** A folded line of the transcript. */
  fold(name: RegExp) {
    return this.transcript.getByRole("button", { name });
  }

  get message() {
    return this.page.getByRole("textbox", { name: "Message" });
  }

  get transcript() {
    return this.region(/^Transcript of/);
  }

  get screen() {
    return this.page.locator(".xterm-rows");
  }

  async send(text: string) {
    await this.message.fill(text);
    await this.message.press("Enter");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend<{ app: App; inPlace: boolean }>({
  // Most tests look at the project's own folder, as a person does who has chosen to work in place.
  inPlace: [true, { option: true }],
  app: async ({ page, world, inPlace }, use) => {
    if (inPlace)
      await page.addInitScript(`if (origin !== "null") localStorage["reins.place"] ??= "in-place"`);
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // Tests stop the host on purpose.
      const offline = /^WebSocket connection|^Failed to load resource/.test(message.text());
      if (message.type() === "error" && !offline) errors.push(message.text());
    });
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await use(new App(page, world));
    await page.close();
    expect(errors).toEqual([]);
  },
});
