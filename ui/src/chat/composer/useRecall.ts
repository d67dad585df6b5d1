import { useRef, type KeyboardEvent } from "react";

/**
 * Up in an empty box brings back the last message, and then earlier ones; Down goes the other way. Once the text has
 * been edited the keys move the caret again. Returns a handler that says whether it took the key.
 */
export function useRecall(text: string, earlier: () => string[], onRecall: (text: string) => void) {
  /** Counts back from the newest, which is 1. */
  const back = useRef(0);
  return (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const modified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if (!step || modified || event.nativeEvent.isComposing || event.currentTarget.selectionEnd > 0)
      return false;
    const all = ["", ...new Set(earlier().filter(Boolean).toReversed())];
    if (text === "") back.current = 0;
    const next = all[back.current + step];
    if (text !== all[back.current] || next === undefined) return false;
    back.current += step;
    onRecall(next);
    return true;
  };
}
