// What every screen must hold to. A screenshot of each is left in the test's output, to be looked at.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, test, type Page } from "@playwright/test";

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

/** Whatever sticks out at a side, or scrolls sideways though it is not meant to. Runs in the page. */
function findOverflow() {
  const meant = ".code-block pre, .table-scroll, .tabs, .settings > nav, .terminal-screen, .launch-text";
  return [...document.querySelectorAll("html, body *")]
    .filter(
      (element) => element.checkVisibility() && !element.closest(`${meant}, .visually-hidden, .truncate`),
    )
    .filter((element) => {
      const scrolls = /auto|scroll/.test(getComputedStyle(element).overflowX) && !element.matches("textarea");
      const { left, right, width } = element.getBoundingClientRect();
      const out = width > 1 && (left < -1 || right > document.documentElement.clientWidth + 1);
      return out || (scrolls && element.scrollWidth > element.clientWidth + 1);
    })
    .map((element) => element.outerHTML.slice(0, 120));
}

/** Controls that take a touch over less than 44 px, and fields that iOS would zoom in on. Runs in the page. */
function findSmall() {
  // A link in a sentence and a line of a diff are as tall as their text.
  const exempt =
    "p .link, .path-link, .markdown a, .diff-number, .xterm, .visually-hidden, [aria-hidden=true], [inert]";
  return [...document.querySelectorAll("button, a, input, textarea, select, summary, [role=option]")]
    .filter((control) => control.checkVisibility({ visibilityProperty: true }) && !control.closest(exempt))
    .flatMap((control) => {
      const after = getComputedStyle(control, "::after");
      const boxes = [control, control.closest("label") ?? control].map((it) => it.getBoundingClientRect());
      const [width, height] = (["width", "height"] as const).map((side) =>
        Math.max(...boxes.map((box) => box[side]), parseFloat(after[side]) || 0),
      );
      const typed = control.matches("textarea, input:not([type=radio], [type=checkbox])");
      const zooms = typed && parseFloat(getComputedStyle(control).fontSize) < 16;
      return zooms || Math.min(width, height) < 43.5
        ? `${width}×${height} ${control.outerHTML.slice(0, 120)}`
        : [];
    });
}

export async function audit(page: Page, name: string) {
  const { width } = page.viewportSize()!;
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await page.screenshot({ path: test.info().outputPath(`${name}-${width}-${colorScheme}.png`) });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // A menu opens over the page, outside its landmarks.
    if (await page.getByRole("menu").count()) axe.options({ rules: { region: { enabled: false } } });
    // Only the colours differ between the themes.
    const { violations } = await (
      colorScheme === "light" ? axe.withTags(STANDARDS) : axe.withRules("color-contrast")
    ).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ""}`),
    );
    expect.soft(found, `${name}, ${colorScheme}: accessibility`).toEqual([]);
  }
  expect.soft(await page.evaluate(findOverflow), `${name}: overflow`).toEqual([]);
  if (width <= 720) expect.soft(await page.evaluate(findSmall), `${name}: small targets`).toEqual([]);
}
