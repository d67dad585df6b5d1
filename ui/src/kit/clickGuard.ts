/**
 * A second click never lands on something new.
 *
 * Every control has this without asking, from `guardClicks`. For a moment, a press is ignored if
 * - it is where the last click was, and something else is there now: a drawer, a dialog, the next row, Stop;
 * - it is the second half of a double click or tap on a control; or
 * - the control has just come under a mouse that was resting.
 * A pointer that has moved on is never held up, and nor is the keyboard.
 *
 * "Something else" is another element or another label, so give a row's controls the row's `key`.
 * Mark a control that is meant to be clicked in quick succession, or its parent, with `data-repeats`.
 * For a control that the host can move under a finger with no tap before, see `steady.ts`.
 */

export const MOMENT_MS = 500;

/** How far apart, in pixels, the two halves of a double click or tap can be. */
const reachOf = (pointerType: string) => (pointerType === "mouse" ? 6 : 24);

const CONTROLS =
  "button, a[href], summary, label, [role=button], [role=tab], [role=option], [role^=menuitem]";
const REST_OF_PRESS = ["touchstart", "mousedown", "pointerup", "touchend", "mouseup", "click", "dblclick"];

interface Point {
  x: number;
  y: number;
}

/** A point on the screen, and the control that was there when the person aimed at it. */
interface Aim extends Point {
  reach: number;
  control: Element | null;
  label?: string | null;
  /** Not every browser counts taps, so a finger is kept off the same control too. */
  tapped: boolean;
}

const controlOf = (target: EventTarget | null) =>
  target instanceof Element ? target.closest(CONTROLS) : null;
const labelOf = (control: Element | null) => control?.getAttribute("aria-label") ?? control?.textContent;
const isNear = (aim: Aim, { x, y }: Point) => Math.hypot(aim.x - x, aim.y - y) <= aim.reach;
const admits = (aim: Aim, control: Element | null) =>
  !aim.tapped && control === aim.control && labelOf(control) === aim.label;

function aimOf({ x, y, target }: MouseEvent, pointerType: string): Aim {
  const control = controlOf(target);
  return {
    x,
    y,
    reach: reachOf(pointerType),
    control,
    label: labelOf(control),
    tapped: pointerType !== "mouse",
  };
}

export function guardClicks() {
  // Covers a control that has just appeared under the pointer, so that it shows no hover state.
  const shield = Object.assign(document.createElement("div"), { className: "click-shield" });
  let guarded: (Aim & { until: number }) | undefined;
  let resting: Aim | undefined;
  let pointerType = "mouse";
  let ignoring = false;
  let frame = 0;

  function guard(aim: Aim) {
    shield.remove();
    guarded = { ...aim, until: performance.now() + MOMENT_MS };
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(follow);
  }

  function release() {
    guarded = undefined;
    shield.remove();
  }

  function follow() {
    if (!guarded) return;
    const { x, y, reach, until } = guarded;
    const control = controlOf(document.elementsFromPoint(x, y).find((it) => it !== shield) ?? null);
    if (resting) resting = { ...resting, control };
    if (performance.now() >= until) return release();
    // A modal dialog makes all outside it inert, so the shield must be inside it.
    const layer = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    if (shield.parentNode !== layer && !admits(guarded, control)) {
      const size = `${2 * reach}px`;
      Object.assign(shield.style, {
        left: `${x - reach}px`,
        top: `${y - reach}px`,
        width: size,
        height: size,
      });
      layer.append(shield);
    }
    frame = requestAnimationFrame(follow);
  }

  function ignore(event: Event) {
    event.stopImmediatePropagation();
    // Scrolling may still begin.
    if (event.cancelable && event.type !== "touchstart") event.preventDefault();
  }

  const options = { capture: true, passive: false };
  const passive = { capture: true, passive: true };

  document.addEventListener(
    "pointerdown",
    (event) => {
      pointerType = event.pointerType;
      const aim = guarded && performance.now() < guarded.until ? guarded : undefined;
      ignoring =
        event.target === shield || (!!aim && isNear(aim, event) && !admits(aim, controlOf(event.target)));
      if (ignoring) event.stopImmediatePropagation();
    },
    options,
  );

  function onRestOfPress(event: Event) {
    const clicks = event instanceof MouseEvent ? event.detail : undefined;
    // The keyboard and screen readers click without a press.
    if (event.type === "click" && clicks === 0) return;
    const control = controlOf(event.target);
    const repeats = !control || control.closest("[data-repeats]");
    if (event.type === "mousedown" && pointerType === "mouse" && Number(clicks) > 1 && guarded && !repeats)
      ignoring = true;
    if (ignoring) ignore(event);
    else if (event instanceof MouseEvent && event.type === "click" && !repeats)
      guard(aimOf(event, pointerType));
  }
  for (const type of REST_OF_PRESS)
    document.addEventListener(type, onRestOfPress, type === "touchstart" ? passive : options);

  document.addEventListener(
    "pointermove",
    (event) => {
      if (event.pointerType !== "mouse") return;
      if (guarded && !isNear(guarded, event)) release();
      if (event.target !== shield) resting = aimOf(event, "mouse");
    },
    passive,
  );
  // Browsers also send this when the page changes under a mouse that has not moved.
  document.addEventListener(
    "pointerover",
    (event) => {
      const control = controlOf(event.target);
      if (!resting || guarded || event.x !== resting.x || event.y !== resting.y) return;
      if (control && control !== resting.control) guard(resting);
    },
    passive,
  );
  // A control that the person scrolls under the mouse may be clicked at once.
  document.addEventListener("wheel", () => (resting = undefined), passive);
}
