// The app under a thumb: a 390 px page with a touch screen.

import type { Locator } from "@playwright/test";
import { App, test as inBrowser } from "../browser/app.ts";
import { PHONE as PAIRED_PHONE } from "../devices/support.ts";
import { expect } from "../support/index.ts";

export const PHONE = { ...PAIRED_PHONE, deviceScaleFactor: 1 };
export const DESKTOP = {
  viewport: { width: 1280, height: 800 },
  isMobile: false,
  hasTouch: false,
  ignoreHTTPSErrors: true,
};

export class Phone extends App {
  get navigation() {
    return this.page.getByRole("navigation", { name: "Main" });
  }

  get drawer() {
    return this.page.getByRole("dialog");
  }

  /** Follows the link in a new QR code, as far as the form that it opens. */
  async scan() {
    const client = await this.world.client();
    await client.call("finish_onboarding");
    const { link } = await client.call("start_pairing", { access: "control" });
    await this.page.goto(link);
    await expect(this.button("Pair")).toBeEnabled();
  }

  async pair() {
    await this.scan();
    await this.button("Pair").tap();
    await expect(this.navigation).toBeVisible();
  }

  go(place: string) {
    return this.navigation.getByRole("button", { name: new RegExp(`^${place}`) }).tap();
  }

  back() {
    return this.page.getByRole("button", { name: /^Back/ }).tap();
  }

  async openSession(title: string) {
    await this.go("Sessions");
    await this.row(title).tap();
  }

  override async pick(picker: Locator, option: string) {
    await picker.tap();
    await this.drawer
      .getByRole("button", { name: new RegExp(`^${option}`) })
      .first()
      .tap();
  }

  /** Drags a finger down from the middle of an element, or up, as the touch screen would report it. */
  async swipe(from: Locator, down: number) {
    await from.tap({ trial: true });
    const box = (await from.boundingBox())!;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const screen = await this.page.context().newCDPSession(this.page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    for (let step = 1; step <= 10; step++) {
      const touchPoints = [{ x, y: y + (down * step) / 10 }];
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await screen.detach();
  }

  /** Plays iOS, whose keyboard shrinks only the visual viewport. Gives where the keyboard begins. */
  async raiseKeyboard() {
    const top = PHONE.viewport.height - 336;
    await this.page.evaluate((value) => {
      Object.defineProperty(visualViewport, "height", { value });
      visualViewport!.dispatchEvent(new Event("resize"));
    }, top);
    return top;
  }
}

export async function bottomOf(element: Locator) {
  await expect(element).toBeVisible();
  return element.evaluate((element) => element.getBoundingClientRect().bottom);
}

export const test = inBrowser.extend<{ phone: Phone; desk: App }>({
  ...PHONE,
  phone: ({ app }, use) => use(new Phone(app.page, app.world)),
  desk: async ({ browser, world }, use) => {
    const context = await browser.newContext(DESKTOP);
    await use(new App(await context.newPage(), world));
    await context.close();
  },
});
