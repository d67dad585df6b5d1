/** Colours a whole file, so that a comment or string that spans lines is seen as one. */

import type { RootContent } from "hast";
import { lowlight } from "../markdown/grammars";
import type { Run } from "./colours";

function colour(code: string, language: string) {
  const lines: Run[][] = [[]];
  function visit(node: RootContent, className: string) {
    if (node.type === "element")
      for (const child of node.children) visit(child, String(node.properties.className).replaceAll(",", " "));
    if (node.type !== "text") return;
    node.value.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push([]);
      if (piece) lines.at(-1)?.push([piece.length, className]);
    });
  }
  for (const node of lowlight.highlight(language, code).children) visit(node, "");
  // The page parses only the lines that it draws.
  return lines.map((runs) => JSON.stringify(runs));
}

addEventListener(
  "message",
  ({ data: { code, language } }: MessageEvent<{ code: string; language: string }>) =>
    postMessage(lowlight.registered(language) ? colour(code, language) : []),
);
