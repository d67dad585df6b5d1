/**
 * Draws a font of a few kilobytes for terminals: block elements that fill their cell, and the symbols of agents that
 * many machines have no font for.
 */

import opentype from "opentype.js";

/** The cell of JetBrains Mono, in thousandths of its size. */
const [WIDTH, ASCENDER, DESCENDER] = [600, 1020, -300];
/** Cells fall between pixels. A shape that reaches an edge runs over it, which hides the seam; its row cuts it off. */
const [OVER_SIDE, OVER_ROW] = [45, 150];

type Outline = [x: number, y: number][];

/** In eighths of the cell, from its bottom left. */
function box(left: number, bottom: number, right: number, top: number): Outline {
  const over = (at: number) => Number(at === 8) - Number(at === 0);
  const x = (at: number) => (at * WIDTH) / 8 + over(at) * OVER_SIDE;
  const y = (at: number) => DESCENDER + (at * (ASCENDER - DESCENDER)) / 8 + over(at) * OVER_ROW;
  return [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ].map(([across, up]) => [x(across), y(up)]);
}

/** A regular polygon in the middle of the cell, with a corner to the right. */
const polygon = (corners: number, radius: number, x = WIDTH / 2): Outline =>
  Array.from({ length: corners }, (_, corner) => (2 * Math.PI * corner) / corners).map((angle) => [
    x + radius * Math.cos(angle),
    (ASCENDER + DESCENDER) / 2 + radius * Math.sin(angle),
  ]);

const QUARTERS: [Outline, string][] = [
  [box(0, 4, 4, 8), "▘▙▚▛▜"],
  [box(4, 4, 8, 8), "▝▛▜▞▟"],
  [box(0, 0, 4, 4), "▖▙▛▞▟"],
  [box(4, 0, 8, 4), "▗▙▚▜▟"],
];

const SHAPES: [Outline, string][] = [
  ...[..."▁▂▃▄▅▆▇█"].map((character, at): [Outline, string] => [box(0, 0, 8, at + 1), character]),
  ...[..."▏▎▍▌▋▊▉"].map((character, at): [Outline, string] => [box(0, 0, at + 1, 8), character]),
  ...QUARTERS,
  [box(0, 4, 8, 8), "▀"],
  [box(4, 0, 8, 8), "▐"],
  [box(0, 7, 8, 8), "▔"],
  [box(7, 0, 8, 8), "▕"],
  [polygon(3, 310, 230), "⏵"],
  [polygon(32, 280), "⏺"],
  [box(1, 2.3, 3.2, 5.7), "⏸"],
  [box(4.8, 2.3, 7, 5.7), "⏸"],
  [box(3.5, 2, 4.5, 8), "⎿"],
  [box(3.5, 2, 8, 2.45), "⎿"],
];

/** In base 64. */
export function glyphFont() {
  const glyphs = [...new Set(SHAPES.flatMap(([, characters]) => [...characters]))].sort().map((character) => {
    const path = new opentype.Path();
    for (const [outline] of SHAPES.filter(([, characters]) => characters.includes(character))) {
      outline.forEach(([x, y], at) => path[at ? "lineTo" : "moveTo"](Math.round(x), Math.round(y)));
      path.close();
    }
    const unicode = character.charCodeAt(0);
    return new opentype.Glyph({ name: `u${unicode.toString(16)}`, unicode, advanceWidth: WIDTH, path });
  });
  const font = new opentype.Font({
    familyName: "Reins Glyphs",
    styleName: "Regular",
    unitsPerEm: 1000,
    ascender: ASCENDER,
    descender: DESCENDER,
    glyphs: [
      new opentype.Glyph({ name: ".notdef", advanceWidth: WIDTH, path: new opentype.Path() }),
      ...glyphs,
    ],
  });
  return Buffer.from(font.toArrayBuffer()).toString("base64");
}
