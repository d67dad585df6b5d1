/** Tells the host the colours that terminals are drawn in. A program asks as it starts, before any view is open. */

import type { Connection } from "../host/connection";

function levels(token: string): [number, number, number] {
  const { style } = document.createElement("span");
  style.color = getComputedStyle(document.documentElement).getPropertyValue(token);
  const [red = 0, green = 0, blue = 0] = style.color.match(/\d+/g)?.map(Number) ?? [];
  return [red, green, blue];
}

export function shareTerminalColours(host: Connection) {
  function share() {
    if (host.link.getState().status !== "online") return;
    const colours = { foreground: levels("--text"), background: levels("--surface") };
    // Without them a program only chooses its own colours less well.
    host.call("set_terminal_colours", { colours }).catch(() => undefined);
  }
  host.link.subscribe(share);
  new MutationObserver(share).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  // Another window, or the command line, may have given its own since.
  addEventListener("focus", share);
}
