/** Lays out Mermaid diagrams, which can take seconds. It answers with SVG, or with nothing for text that it cannot draw. */

import { renderMermaidSVG } from "beautiful-mermaid";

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
