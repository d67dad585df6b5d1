// A terminal's screen outlives a host that is killed.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "../support/index.ts";

test("a terminal shows its last screen after the host was killed", async ({ world }) => {
  const terminal = await world.terminal({ agent: "shell" });
  const isStored = (text: string) =>
    readdirSync(world.reinsHome)
      .filter((name) => name.endsWith("-wal"))
      .some((name) => readFileSync(`${world.reinsHome}/${name}`).includes(text));
  for (const bird of ["heron", "egret"]) {
    await terminal.submit(`echo ${bird}-$((6 * 7))`);
    await expect.poll(() => isStored(`${bird}-42`)).toBe(true);
  }
  await world.restart("kill");
  const ended = await world.openTerminal(terminal.id);
  await ended.exited();
  expect(ended.screen()).toMatch(/heron-42[^]*egret-42/);
});
