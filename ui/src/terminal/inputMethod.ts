/**
 * WebKitGTK ends a composition that it never began, for each accent or word of an input method. xterm would then send
 * all that its hidden field has gathered, so such text is taken from it and sent here.
 */

import type { Terminal } from "@xterm/xterm";

export function typeCommitsOnce(xterm: Terminal, container: HTMLElement, signal: AbortSignal) {
  const early = { signal, capture: true };
  let composing = false;

  function onInput(event: Event) {
    const { inputType, data } = event as InputEvent;
    const field = xterm.textarea;
    if (composing || inputType !== "insertFromComposition" || !data || !field) return;
    event.stopPropagation();
    // xterm also looks for what a key has changed there, and must find nothing.
    field.value = field.value.slice(0, -data.length);
    xterm.input(data);
  }
  function onEnd(event: Event) {
    if (!composing) event.stopPropagation();
    composing = false;
  }
  container.addEventListener("compositionstart", () => (composing = true), early);
  container.addEventListener("input", onInput, early);
  container.addEventListener("compositionend", onEnd, early);
}
