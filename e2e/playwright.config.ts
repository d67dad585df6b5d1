// One runner for every end-to-end test. Start it with scripts/e2e, which isolates it.

import { defineConfig } from "@playwright/test";
import { findProgram } from "./support/programs.ts";
import { WAIT_TIMEOUT } from "./support/waiting.ts";

export default defineConfig({
  fullyParallel: true,
  workers: 2,
  forbidOnly: !!process.env.CI,
  timeout: 4 * WAIT_TIMEOUT,
  expect: { timeout: WAIT_TIMEOUT },
  reporter: "list",
  // Chromium starts only for a test that asks for `page`, `context` or `browser`.
  use: {
    actionTimeout: WAIT_TIMEOUT,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findProgram("chromium") ?? findProgram("google-chrome") },
  },
});
