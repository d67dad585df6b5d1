/** Every shortcut of the app. Each holds Command or Control, and avoids what browsers and shells keep. */

import { useEffect, useEffectEvent } from "react";

export const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

export const SHORTCUTS = {
  chat: { label: "New chat", shift: true, key: "O" },
  terminal: { label: "New agent terminal", shift: true, key: "E" },
  shell: { label: "New shell", shift: true, key: "L" },
  previous: { label: "Previous session", shift: true, key: "[", code: "BracketLeft" },
  next: { label: "Next session", shift: true, key: "]", code: "BracketRight" },
  mode: { label: "Change this session's mode", shift: true, key: "M" },
  request: { label: "Go to the next request", shift: true, key: "Y" },
  settings: { label: "Settings", shift: false, key: "," },
  help: { label: "Keyboard shortcuts", shift: false, key: "/" },
} as const;

export type ShortcutName = keyof typeof SHORTCUTS;

export function keysOf(name: ShortcutName): string[] {
  const { shift, key } = SHORTCUTS[name];
  return [IS_MAC ? "⌘" : "Ctrl", ...(shift ? [IS_MAC ? "⇧" : "Shift"] : []), key];
}

export const hint = (name: ShortcutName) => keysOf(name).join(IS_MAC ? "" : "+");

function matches(name: ShortcutName, event: KeyboardEvent) {
  const shortcut = SHORTCUTS[name];
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey !== shortcut.shift)
    return false;
  return "code" in shortcut ? event.code === shortcut.code : event.key.toUpperCase() === shortcut.key;
}

export function useShortcut(name: ShortcutName, action: () => void) {
  const act = useEffectEvent(action);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (!matches(name, event)) return;
      event.preventDefault();
      event.stopPropagation();
      act();
    }
    // Capturing keeps the key from a terminal that has the focus.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, [name]);
}
