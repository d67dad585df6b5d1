// The world's own checks must be able to fail.

import { writeFileSync } from "node:fs";
import { expect, test } from "../support/index.ts";

test("a settings file that the test did not write counts as changed", async ({ world }) => {
  world.write(".claude/settings.json", "{}");
  world.agents.expectSettingsUnchanged();
  writeFileSync(world.path(".claude/settings.local.json"), "{}");
  expect(() => world.agents.expectSettingsUnchanged()).toThrow();
});

test("a process that has left its parent and its folder is still found", async ({ world }) => {
  test.skip(process.platform !== "linux", "Processes are listed from /proc.");
  await world.run(["sh", "-c", "cd /; setsid sleep 1000 >/dev/null 2>&1 &"]);
  await expect.poll(() => world.processes()).toMatchObject([{ command: "sleep 1000" }]);
  process.kill(world.processes()[0].pid);
});

test("the login shell keeps the world's PATH, and reads the world's profile", async ({ world }) => {
  world.write(`${world.home}/.profile`, "export FROM_PROFILE=yes");
  const { stdout } = await world.run([world.shell, "-l", "-i", "-c", 'echo "$FROM_PROFILE $PATH"']);
  expect(stdout).toBe(`yes ${world.env.PATH}\n`);
});
