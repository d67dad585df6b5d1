/** Keyboard shortcuts, written as "Ctrl+Shift+K": how they are read from the keyboard, shown, and left to terminals. */

export type Shortcut = string;
type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "altKey" | "shiftKey" | "metaKey">;

export const IS_MAC = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? "");
export const MOD = IS_MAC ? "Meta" : "Ctrl";

const SIGNS: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
  Space: "Space",
};
const MAC_SYMBOLS: Record<string, string> = { Meta: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧" };

/** Names a key by the character that it types, or by its position where Shift or a non-Latin layout changes that. */
function keyName({ key, code, shiftKey }: Press) {
  if (key === "+" && !shiftKey) return "=";
  if (/^[a-z]$/i.test(key) || (!shiftKey && /^[!-~]$/.test(key))) return key.toUpperCase();
  return SIGNS[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key;
}

/** Nothing for a modifier alone, or for a key that only types or moves. */
export function shortcutOf(press: Press): Shortcut | undefined {
  if (["Control", "Alt", "AltGraph", "Shift", "Meta"].includes(press.key)) return undefined;
  if (!press.ctrlKey && !press.altKey && !press.metaKey && !/^F\d+$/.test(press.key)) return undefined;
  const held = { Meta: press.metaKey, Ctrl: press.ctrlKey, Alt: press.altKey, Shift: press.shiftKey };
  return [...Object.entries(held).flatMap(([name, down]) => (down ? [name] : [])), keyName(press)].join("+");
}

export const keysOf = (shortcut: Shortcut) =>
  shortcut.split("+").map((key) => (IS_MAC && MAC_SYMBOLS[key]) || key.replace(/^Arrow/, ""));

export const spell = (shortcut: Shortcut) => keysOf(shortcut).join(IS_MAC ? "" : "+");

/** Whether a program in a terminal would receive this shortcut, or the terminal copies or pastes with it. */
export const terminalKeeps = (shortcut: Shortcut) =>
  /^(Alt\+|Shift\+|F\d)/.test(shortcut) ||
  /^Ctrl\+(Alt\+)?([A-Z2-8[\]\\/]|Space|Arrow\w+|Home|End|Enter|Backspace|Delete)$/.test(shortcut) ||
  /^Ctrl\+Shift\+([CV26-]|Arrow\w+)$/.test(shortcut);

/** Whether text fields need this shortcut. */
export const editsText = (shortcut: Shortcut) => new RegExp(`^${MOD}\\+([ACVXZ]|Shift\\+Z)$`).test(shortcut);
