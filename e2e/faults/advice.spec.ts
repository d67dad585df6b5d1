// Mistakes in the surroundings are named for what they are.

import { expect, test } from "../support/index.ts";

const fails = (words: RegExp) => ({ code: 1, stderr: expect.stringMatching(words) });

test("a mistyped Command or PATH is not taken for an agent that is not installed", async ({ world }) => {
  const client = await world.client();
  const presence = () => client.app.agents.find(({ info }) => info.id === "claude")!.presence;
  for (const [setting, advice] of [
    [`command = "claud"`, /Command of Claude names "claud"/],
    [`env = { PATH = "/opt/tools:$PATH" }`, /PATH set for Claude replaces your login shell's/],
  ] as const) {
    world.writeSettings(`[agents.claude]\n${setting}\n`);
    expect(await world.reins(["run", "claude", "--", "Go"])).toMatchObject(fails(advice));
    await expect.poll(presence).toEqual({ type: "missing", problem: expect.stringMatching(advice) });
  }
});

test("a missing temporary folder is not taken for a missing git", async ({ world }) => {
  const env = { TMPDIR: `${world.outside}/gone` };
  expect(await world.reins(["task", "new", "fix"], { env })).toMatchObject(fails(/outside.gone.*TMPDIR/));
});

test("a host whose socket was deleted can still be used and stopped", async ({ world }) => {
  const host = world.start([world.cli, "serve", "--port", "0"]);
  await host.prints(/Reins is at/);
  for (const command of ["ls", "stop"]) {
    world.remove(`${world.reinsHome}/host.sock`);
    const { code, stderr } = await world.reins([command]);
    expect([code, stderr]).toEqual([0, expect.not.stringContaining("not running")]);
  }
  await expect.poll(() => world.processes()).toEqual([]);
});

test("output that cannot be written fails the command", async ({ world }) => {
  expect(await world.run(["sh", "-c", `${world.cli} ls --json > /dev/full`])).toMatchObject(
    fails(/No space left/),
  );
});
