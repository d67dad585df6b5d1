/** Lays out Mermaid diagrams, which can take seconds. It answers with SVG, or with nothing for text that it cannot draw. */

import { renderMermaidSVG } from "beautiful-mermaid";

// With no document, the layout engine takes this thread for a worker of its own. Its caller also assigns to `self`.
Object.defineProperties(globalThis, { document: { value: {} }, self: { value: globalThis, writable: true } });

addEventListener(
  "message",
  ({ data: { code, bg, fg } }: MessageEvent<{ code: string; bg: string; fg: string }>) => {
    try {
      postMessage(renderMermaidSVG(code, { bg, fg, transparent: true, padding: 12 }));
    } catch {
      postMessage(undefined);
    }
  },
);
