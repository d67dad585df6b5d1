import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "packed", "src/generated", "src/wasm/pkg"] },
  js.configs.recommended,
  ts.configs.strict,
  hooks.configs.flat.recommended,
  // This rule only says what the React Compiler would skip, and the build does not use it.
  { rules: { "react-hooks/incompatible-library": "off" } },
  // In a test, an absent value fails it anyway.
  { files: ["**/*.test.ts"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
