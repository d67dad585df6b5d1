/** Keeps the page in the part of the screen that the keyboard leaves. iOS lays its keyboard over the page. */

import { hasKeyboard } from "../kit/textarea";

/** More than a browser's bars come and go by, and less than any keyboard. */
const LEAST_KEYBOARD_PX = 150;

export function followKeyboard() {
  const viewport = visualViewport;
  if (!viewport || hasKeyboard()) return;
  const root = document.documentElement;
  const tallestAt = new Map<number, number>();

  const apply = () => {
    // Zooming in shrinks the viewport too, and must leave the page as it is.
    if (viewport.scale > 1.01) return;
    const tallest = Math.max(tallestAt.get(innerWidth) ?? 0, viewport.height);
    tallestAt.set(innerWidth, tallest);
    root.style.setProperty("--visible-top", `${viewport.offsetTop}px`);
    root.style.setProperty("--visible-height", `${viewport.height}px`);
    root.toggleAttribute("data-keyboard", tallest - viewport.height > LEAST_KEYBOARD_PX);
  };
  viewport.addEventListener("resize", apply);
  viewport.addEventListener("scroll", apply);
  apply();
}
