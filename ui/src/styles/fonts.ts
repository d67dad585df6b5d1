import inter from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import mono from "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2";
import boldMono from "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-700-normal.woff2";

/**
 * Not in CSS, because WebKit decodes a style sheet's fonts anew, and keeps each copy, whenever another sheet goes.
 * Every terminal that closes takes some with it.
 */
export function addFonts() {
  const faces = [
    ["Inter", inter, "100 900"],
    // Two files, since most screens need only the first, which is half the size of a variable font.
    ["JetBrains Mono", mono, "100 599"],
    ["JetBrains Mono", boldMono, "600 900"],
  ] as const;
  for (const [family, file, weight] of faces)
    document.fonts.add(new FontFace(family, `url("${file}")`, { weight, display: "swap" }));
}
