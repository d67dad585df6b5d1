/**
 * For controls that the host can put under a finger or a key with no click before, as a request's answers or a
 * queue's rows. (`clickGuard.ts` covers all else.)
 *
 *     <li ref={steady}>                      ignores the pointer for a moment after it appears or moves
 *     <fieldset disabled={!useSettled()}>    ignores the keyboard too, for a moment after it appears
 */

import { useElapsed } from "./useElapsed";
import { MOMENT_MS } from "./clickGuard";

/** The person's own scrolling, and a drawer that has finished opening, are no surprise. */
const EXPECTED = ["scroll", "transitionend", "animationend"];

export function steady(element: HTMLElement | null) {
  if (!element) return undefined;
  let place = element.getBoundingClientRect();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let frame = 0;

  const hold = () => {
    element.dataset.unsteady = "";
    clearTimeout(timer);
    timer = setTimeout(() => delete element.dataset.unsteady, MOMENT_MS);
  };
  const measure = () => (place = element.getBoundingClientRect());
  function check() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const before = place;
      measure();
      if (Math.hypot(place.x - before.x, place.y - before.y) > 4) hold();
    });
  }

  hold();
  const changes = new MutationObserver(check);
  changes.observe(document.body, { childList: true, characterData: true, subtree: true });
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const type of EXPECTED) addEventListener(type, measure, options);
  addEventListener("resize", check, options);
  return () => {
    changes.disconnect();
    listening.abort();
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}

export const useSettled = () => useElapsed(MOMENT_MS);
