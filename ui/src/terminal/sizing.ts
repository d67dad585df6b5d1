/**
 * All views of a terminal share one size. A phone changes it for a while, and the computer resets it when next
 * used.
 */

import type { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import type { TerminalSize } from "../generated/host";
import type { Connection } from "../host/connection";
import { can } from "../host/useCan";
import { hasKeyboard } from "../kit/textarea";

const nameOf = ({ cols, rows }: TerminalSize) => `${cols}x${rows}`;

export function shareSize(host: Connection, session: string, xterm: Terminal, fit: FitAddon) {
  // After a reload the terminal may still have this view's size, which must not be taken for the computer's.
  const key = `terminal-size:${session}`;
  const earlier: { own?: string[]; theirs?: TerminalSize } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const own = new Set(earlier.own);
  let wanted: string | undefined;
  let theirs = earlier.theirs ?? { cols: xterm.cols, rows: xterm.rows };
  xterm.onResize((size) => {
    if (!own.has(nameOf(size))) theirs = size;
    if (!hasKeyboard()) sessionStorage.setItem(key, JSON.stringify({ own: [...own], theirs }));
  });

  return {
    /** The size that would fill this view, if this device may ask for it. */
    proposeDimensions() {
      const size = can(host.link.getState(), "resize_terminal") ? fit.proposeDimensions() : undefined;
      if (size) own.add((wanted = nameOf(size)));
      return size;
    },
    /** Whether another view has set the size since. */
    isTaken: () => wanted !== nameOf(xterm),
    giveBack() {
      if (hasKeyboard() || !own.has(nameOf(xterm))) return;
      // If this fails, the computer still resets the size at its next key.
      host.call("resize_terminal", { session, size: theirs }).catch(() => undefined);
    },
  };
}
