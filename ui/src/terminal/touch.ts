/** Scrolling a terminal with a finger, which xterm does not do itself. */

import type { Terminal } from "@xterm/xterm";

/** A finger that moves less than this is tapping. */
const SLOP_PX = 8;
/** A flick loses about two thirds of its speed in this time. */
const GLIDE_MS = 300;
const SLOWEST_PX_PER_MS = 0.05;
/** A finger that has rested this long before it lifts flicks nothing. */
const RESTED_MS = 80;

export function scrollByTouch(xterm: Terminal, container: HTMLElement, signal: AbortSignal) {
  let finger: { y: number; at: number; speed: number; moving: boolean } | undefined;
  let spare = 0;
  let glide = 0;

  function scroll(pixels: number, { clientX, clientY }: PointerEvent) {
    // A screen that is taller than its view is panned, below the scrollback.
    const { viewportY, baseY, type } = xterm.buffer.active;
    const top = container.scrollTop;
    if (viewportY === baseY) container.scrollTop += pixels;
    if (container.scrollTop !== top) return;

    const row = (container.querySelector(".xterm-screen")?.clientHeight ?? 0) / xterm.rows || 1;
    const lines = Math.trunc((spare += pixels) / row);
    spare -= lines * row;
    if (type === "normal" && xterm.modes.mouseTrackingMode === "none") return xterm.scrollLines(lines);
    // The program scrolls for itself, and xterm knows how it wants to hear of a wheel.
    const notch = { deltaY: Math.sign(lines), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
    for (let left = Math.abs(lines); left > 0; left--)
      xterm.element?.dispatchEvent(new WheelEvent("wheel", notch));
  }

  function onDown(event: PointerEvent) {
    cancelAnimationFrame(glide);
    if (event.pointerType === "touch" && event.isPrimary)
      finger = { y: event.clientY, at: event.timeStamp, speed: 0, moving: false };
  }

  function onMove(event: PointerEvent) {
    if (!finger || !event.isPrimary) return;
    const pixels = finger.y - event.clientY;
    if (!finger.moving && Math.abs(pixels) < SLOP_PX) return;
    // The row under the finger is about to be drawn anew.
    container.setPointerCapture(event.pointerId);
    const speed = pixels / Math.max(event.timeStamp - finger.at, 8);
    finger = { y: event.clientY, at: event.timeStamp, speed, moving: true };
    scroll(pixels, event);
  }

  function onUp(event: PointerEvent) {
    let speed = finger && event.timeStamp - finger.at < RESTED_MS ? finger.speed : 0;
    let last = performance.now();
    finger = undefined;
    glide = requestAnimationFrame(function step() {
      if (Math.abs(speed) < SLOWEST_PX_PER_MS || signal.aborted) return;
      const elapsed = performance.now() - last;
      last += elapsed;
      speed *= Math.exp(-elapsed / GLIDE_MS);
      scroll(speed * elapsed, event);
      glide = requestAnimationFrame(step);
    });
  }

  // A flick through the scrollback must not go on as keys for a program that has just taken the screen.
  const switching = xterm.buffer.onBufferChange(() => cancelAnimationFrame(glide));
  signal.addEventListener("abort", () => switching.dispose());
  container.addEventListener("pointerdown", onDown, { signal });
  container.addEventListener("pointermove", onMove, { signal });
  container.addEventListener("pointerup", onUp, { signal });
  container.addEventListener("pointercancel", () => (finger = undefined), { signal });
}

/** Keeps the cursor in sight on a screen that is taller than its view, until the person pans for themselves. */
export function followCursor(xterm: Terminal, container: HTMLElement, signal: AbortSignal) {
  const following = xterm.onRender(() => {
    const cursor = (xterm.buffer.active.cursorY / xterm.rows) * container.scrollHeight;
    container.scrollTop = cursor - container.clientHeight * 0.8;
  });
  for (const use of ["pointerdown", "wheel"])
    container.addEventListener(use, () => following.dispose(), { signal, capture: true, passive: true });
}
