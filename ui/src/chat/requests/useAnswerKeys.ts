/** One key presses the button that names it in `aria-keyshortcuts`, once the card has had the focus, and no key, for a moment. */

import { useEffect, useState, type FocusEvent, type KeyboardEvent } from "react";
import { MOMENT_MS } from "../../kit/clickGuard";

/** For a button. The label keeps the key that is drawn on it out of its name. */
export const keyed = (key: string, label: string) => ({
  "aria-keyshortcuts": key,
  "aria-label": label,
  children: label,
});

/** For the card. The wait keeps a second press, or a sentence meant for the composer, from answering it. */
export function useAnswerKeys() {
  const [focused, setFocused] = useState(false);
  const [ready, setReady] = useState(false);
  const [presses, setPresses] = useState(0);
  useEffect(() => {
    const timer = focused ? setTimeout(() => setReady(true), MOMENT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [focused, presses]);

  function follow(card: Element, target: EventTarget | null) {
    const takesKeys =
      target instanceof Element && card.contains(target) && !target.matches("input, textarea");
    setFocused(takesKeys);
    if (!takesKeys) setReady(false);
  }

  return {
    "data-keys": ready || undefined,
    onFocus: (event: FocusEvent) => follow(event.currentTarget, event.target),
    onBlur: (event: FocusEvent) => follow(event.currentTarget, event.relatedTarget),
    onKeyDown(event: KeyboardEvent) {
      const { key, repeat, ctrlKey, metaKey, altKey, currentTarget } = event;
      if (!focused || ctrlKey || metaKey || altKey || key.length > 1) return;
      setReady(false);
      setPresses(presses + 1);
      if (!ready || repeat || !/[a-z]/i.test(key)) return;
      event.preventDefault();
      currentTarget.querySelector<HTMLElement>(`[aria-keyshortcuts="${key.toUpperCase()}"]:enabled`)?.click();
    },
  };
}
