/** Tells the host the colours that terminals are drawn in. A program asks as it starts, before any view is open. */

import type { Reins } from "../app/context";
import { can } from "../host/useCan";

/** A design token's value, in the theme that an element has. */
export const token = (element: Element | undefined, name: string) =>
  getComputedStyle(element ?? document.body)
    .getPropertyValue(`--${name}`)
    .trim();

export function shareTerminalColours({ host, localSettings }: Reins) {
  const sample = document.body.appendChild(document.createElement("span"));

  function levels(name: string): [number, number, number] {
    sample.style.color = token(sample, name);
    const [red = 0, green = 0, blue = 0] = sample.style.color.match(/\d+/g)?.map(Number) ?? [];
    return [red, green, blue];
  }

  function share() {
    const link = host.link.getState();
    if (link.status !== "online" || !can(link, "set_terminal_colours")) return;
    sample.dataset.theme = localSettings.getState().terminalTheme;
    const colours = { foreground: levels("text"), background: levels("surface") };
    // Without them a program only chooses its own colours less well.
    host.call("set_terminal_colours", { colours }).catch(() => undefined);
  }
  host.link.subscribe(share);
  localSettings.subscribe((now, before) => now.terminalTheme !== before.terminalTheme && share());
  new MutationObserver(share).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  // Another window, or the command line, may have given its own since.
  addEventListener("focus", share);
}
