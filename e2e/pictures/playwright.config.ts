// Takes the manual's pictures. Start it with scripts/pictures.

import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

export default defineConfig({ ...tests, testMatch: "*.pictures.ts", outputDir: "../test-results/pictures" });
