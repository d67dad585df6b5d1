import { useLayoutEffect, type KeyboardEvent, type RefObject } from "react";

/** Text this long fills any box, so that measuring it again would only slow typing down. */
const FILLS_ANY_BOX = 4000;

function fitHeight(area: HTMLTextAreaElement) {
  const box = area.parentElement;
  if (!box || area.textLength > FILLS_ANY_BOX) {
    area.style.height = "100vh";
    return;
  }
  // Holding the box's height keeps its neighbours from scrolling while the area is measured.
  box.style.minHeight = `${box.offsetHeight}px`;
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight}px`;
  box.style.minHeight = "";
}

/** Grows a text area with its text, up to its `max-height`. */
export function useAutoHeight(area: RefObject<HTMLTextAreaElement | null>, text: string) {
  useLayoutEffect(() => {
    if (area.current) fitHeight(area.current);
  }, [area, text]);
}

export const hasKeyboard = () => !matchMedia("(pointer: coarse)").matches;

/** Enter sends, except with Shift, inside an input method, and on a touch keyboard, which has no other new line. */
export function isSendKey(event: KeyboardEvent) {
  // WebKit ends a composition before its Enter arrives, and marks that key only by this code.
  const composing = event.nativeEvent.isComposing || event.keyCode === 229;
  return event.key === "Enter" && !event.shiftKey && !composing && hasKeyboard();
}
