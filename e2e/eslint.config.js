import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig({ ignores: ["test-results"] }, js.configs.recommended, ts.configs.recommended, {
  files: ["**/*.ts"],
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  rules: {
    // A check that is not awaited cannot fail its test.
    "@typescript-eslint/no-floating-promises": "error",
    // Playwright reads a fixture's needs from its first parameter, so one with none has to write `{}`.
    "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }],
  },
});
