// Tries what scripts/package has left in target/package. Start it with `scripts/package --check`.

import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

export default defineConfig({ ...tests, testMatch: "*.check.ts", outputDir: "../test-results/package" });
