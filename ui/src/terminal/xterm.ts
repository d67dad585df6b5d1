/** An xterm in the app's own type and colours, with links and the clipboard. */

import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal, type ITheme } from "@xterm/xterm";
import type { Reins } from "../app/context";
import { IS_MAC } from "../app/keys";
import { token } from "./colours";
import { NEW_LINE } from "./keys";

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

function readTheme(container: HTMLElement): ITheme {
  const colour = (name: string) => token(container, name);
  const palette = HUES.flatMap((hue) => [
    [hue.toLowerCase(), colour(`ansi-${hue.toLowerCase()}`)],
    [`bright${hue}`, colour(`ansi-bright-${hue.toLowerCase()}`)],
  ]);
  return {
    ...Object.fromEntries(palette),
    background: colour("surface"),
    foreground: colour("text"),
    cursor: colour("text"),
    cursorAccent: colour("surface"),
    selectionBackground: colour("selection"),
    selectionInactiveBackground: colour("selection"),
  };
}

/** Drawn by ui/glyphs.ts. */
declare const GLYPH_FONT: string;
const GLYPHS = "Reins Glyphs";

/** xterm measures its cells as it opens, so its fonts have to be there first. */
export function loadFont() {
  const bytes = Uint8Array.from(atob(GLYPH_FONT), (byte) => byte.charCodeAt(0));
  const glyphs = new FontFace(GLYPHS, bytes, { weight: "100 900", unicodeRange: "U+2300-259F" });
  document.fonts.add(glyphs);
  return Promise.allSettled([glyphs.load(), document.fonts.load(`1em ${token(document.body, "mono")}`)]);
}

export function openXterm(container: HTMLElement, { openLink, report, localSettings }: Reins) {
  const follow = (_: MouseEvent, url: string) => openLink(url);
  const xterm = new Terminal({
    allowProposedApi: true,
    fontFamily: `"${GLYPHS}", ${token(container, "mono")}`,
    fontSize: localSettings.getState().fontSize,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    theme: readTheme(container),
    // A program chooses such a link's text, so its real address is shown on hover.
    linkHandler: {
      activate: follow,
      hover: (_, url) => (container.title = url),
      leave: () => (container.title = ""),
    },
  });
  const fit = new FitAddon();
  xterm.loadAddon(fit);
  xterm.loadAddon(new Unicode11Addon());
  xterm.loadAddon(new WebLinksAddon(follow));
  xterm.unicode.activeVersion = "11";

  xterm.attachCustomKeyEventHandler((event) => {
    const isShiftOnly = event.shiftKey && !event.ctrlKey && !event.altKey && !event.metaKey;
    if (event.key === "Enter" && isShiftOnly && !event.isComposing) {
      event.preventDefault();
      if (event.type === "keydown") xterm.input(NEW_LINE);
      return false;
    }
    if (IS_MAC || !event.ctrlKey || !event.shiftKey || event.type !== "keydown") return true;
    if (event.code === "KeyC") {
      event.preventDefault();
      if (xterm.hasSelection()) navigator.clipboard.writeText(xterm.getSelection()).catch(report);
    }
    // Left alone, the platform turns Ctrl+Shift+V into a paste, which xterm brackets.
    return event.code !== "KeyC" && event.code !== "KeyV";
  });
  xterm.open(container);
  // The benchmarks time what it takes in.
  Object.assign(container, { xterm });

  const themes = new MutationObserver(() => (xterm.options.theme = readTheme(container)));
  for (const themed of [document.documentElement, container.parentElement ?? container])
    themes.observe(themed, { attributeFilter: ["data-theme"] });

  function close() {
    themes.disconnect();
    xterm.dispose();
  }
  return { xterm, fit, close };
}
