import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { glyphFont } from "./glyphs.ts";
import { pack } from "./pack.ts";

export default defineConfig({
  plugins: [react(), pack()],
  define: { GLYPH_FONT: JSON.stringify(glyphFont()) },
  // The content security policy takes fonts and wasm only as files of their own.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false }, reportCompressedSize: false },
});
