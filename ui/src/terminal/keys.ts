/** What a terminal sends for the extra keys, as xterm's control sequences define them. */

const ARROWS = { up: "A", down: "B", right: "C", left: "D" };

/** For Shift+Enter. Agents add a line at Ctrl+J, and a shell takes it for Enter. */
export const NEW_LINE = "\n";

export type Arrow = keyof typeof ARROWS;

export function arrowKey(
  arrow: Arrow,
  { applicationMode, control }: { applicationMode: boolean; control: boolean },
) {
  return `\x1b${control ? "[1;5" : applicationMode ? "O" : "["}${ARROWS[arrow]}`;
}

/** Text that has no control character is sent as it is. */
export function withControl(typed: string) {
  if (typed === "?") return "\x7f";
  return /^[ @-_a-z]$/.test(typed) ? String.fromCharCode(typed.charCodeAt(0) & 0x1f) : typed;
}
