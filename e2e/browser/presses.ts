// Presses as a hand makes them: at a place, whatever is there by then.

import type { Locator } from "@playwright/test";

export type Pointer = "mouse" | "finger";

/**
 * Presses a control, waits for `changed`, and presses the same place again. The page's clock stands still between
 * the two, so they are a double click however slow the machine is. Gives the label of what the second one met.
 */
export async function pressTwice(control: Locator, pointer: Pointer, changed: () => Promise<unknown>) {
  const page = control.page();
  await control.click({ trial: true });
  const box = (await control.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const press = () => (pointer === "mouse" ? page.mouse.click(x, y) : page.touchscreen.tap(x, y));
  await page.evaluate(`{ const now = performance.now(); performance.now = () => now; }`);
  await press();
  await changed();
  // The second guard, for what the host moves, must not be what saves it. It notices a move at the next frame.
  const met = await page.evaluate(
    async ([x, y]) => {
      const frame = () => new Promise(requestAnimationFrame);
      do await frame().then(frame);
      while (document.querySelector("[data-unsteady]"));
      const button = document.elementsFromPoint(x, y).find((it) => it.matches("button"));
      return button?.ariaLabel ?? button?.textContent;
    },
    [x, y],
  );
  await press();
  await page.evaluate("delete performance.now");
  return met;
}
