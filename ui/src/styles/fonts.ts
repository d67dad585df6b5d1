import inter from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import mono from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2";

/**
 * Not in CSS, because WebKit decodes a style sheet's fonts anew, and keeps each copy, whenever another sheet goes.
 * Every terminal that closes takes some with it.
 */
export function addFonts() {
  const faces = [
    ["Inter", inter, "100 900"],
    ["JetBrains Mono", mono, "100 800"],
  ] as const;
  for (const [family, file, weight] of faces)
    document.fonts.add(new FontFace(family, `url("${file}")`, { weight, display: "swap" }));
}
