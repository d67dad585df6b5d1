// The benchmarks borrow the test runner for its TypeScript and its clean-up. Start them with scripts/bench.

import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

export default defineConfig({
  ...tests,
  testMatch: "*.bench.ts",
  outputDir: "../test-results/bench",
  workers: 1,
  timeout: 600_000,
  reporter: [["./report.ts", { json: process.env.BENCH_FORMAT === "json" }]],
});
