// `reins doctor` on the real agents, and on wrappers that break a promise.

import { readdirSync } from "node:fs";
import type { DoctorReport } from "../../ui/src/generated/host.ts";
import { wrap } from "../chat/support.ts";
import { expect, test, type World } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";

/** It runs some seventy sessions, which a busy machine cannot do within one ordinary wait. */
const WITHIN = 480_000;
test.setTimeout(WITHIN + 60_000);

async function doctor(world: World, args: string[], options?: Parameters<World["start"]>[1]) {
  const program = world.start([world.cli, "doctor", ...args], options);
  await expect.poll(() => program.result, { timeout: WITHIN }).toBeDefined();
  return program.result!;
}

/** Every finding that is not "holds", by agent, check and surface. */
function exceptions({ agents }: DoctorReport) {
  const found = agents.flatMap(({ agent, checks }) =>
    checks.flatMap((check) =>
      (["chat", "terminal"] as const).map(
        (surface) => [`${agent} ${check.id} ${surface}`, check[surface]] as const,
      ),
    ),
  );
  return Object.fromEntries(
    found.flatMap(([name, it]) => ("why" in it ? [[name, `${it.result}: ${it.why}`]] : [])),
  );
}

test("every promise holds on the pinned agents, and nothing of the user's is used", async ({ world }) => {
  // Each of these would make a check fail.
  world.writeSettings('[agents.claude]\nargs = "--allowedTools Write"\n[permission]\ndeny = ["Edit"]\n');
  world.agents.configure("claude", { permissions: { allow: ["Bash"] } });
  for (const agent of ["gemini", "opencode", "qwen-code", "copilot"]) OTHER_AGENTS[agent].install(world);
  const home = () => readdirSync(world.home, { recursive: true }).sort();
  const before = home();

  // As for most users, the throwaway home is under /tmp.
  const { code, stdout } = await doctor(world, ["--json"], { env: { TMPDIR: undefined } });
  const report: DoctorReport = JSON.parse(stdout);
  const skipped = [
    "claude fails-closed chat",
    "gemini fails-closed chat",
    ...report.agents[2].checks.map(({ id }) => `gemini ${id} terminal`),
  ];
  expect(exceptions(report)).toEqual(
    Object.fromEntries(skipped.map((name) => [name, expect.stringMatching(/^skipped/)])),
  );
  expect([code, report.holds]).toEqual([0, true]);
  expect(report.agents.map(({ agent, version, checks }) => [agent, version, checks.length])).toEqual([
    ["claude", expect.stringMatching(/^\d+\.\d+\.\d+$/), 12],
    ["codex", expect.stringMatching(/^\d+\.\d+\.\d+$/), 12],
    ["gemini", "0.72.0", 11],
    ["opencode", "1.19.5", 11],
    ["qwen-code", "0.24.4", 12],
    ["copilot", "1.0.102", 11],
  ]);
  expect([home(), await world.model.requests("all")]).toEqual([before, []]);
  expect(JSON.parse((await world.reins(["ls", "--json"])).stdout)).toEqual([]);
});

test("a wrapper that breaks a promise fails it, and root's Full access is said to be refused", async ({
  world,
}) => {
  world.remove(`${world.bin}/codex`);
  world.provide("unshare");
  // The agent still reports the mode that it was given. Only the disk shows that it writes unasked.
  wrap(world, "claude", 'exec unshare --map-root-user $AGENT --allowedTools=Write "$@"');

  const { code, stdout, stderr } = await doctor(world, []);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Not every promise holds")]);
  expect(stdout).toMatch(/Ask for approval changes nothing unasked +FAILS \(1\) +FAILS \(1\)/);
  expect(stdout).toContain("(1) An edit in the workspace went ahead unasked.");
  expect(stdout).toMatch(/Full access does not ask +skipped \(\d\) +skipped[^]*refuses Full access as root/);
  expect(stdout).toMatch(/An ask rule asks .* holds +holds\n/);
  expect(stdout).toContain("Codex was not found");
  expect(readdirSync(world.env.TMPDIR!)).toEqual([]);
});

test("a missing agent fails nothing, and one that cannot start fails everything", async ({ world }) => {
  for (const agent of ["claude", "codex"]) world.remove(`${world.bin}/${agent}`);
  const missing = await doctor(world, ["--json"]);
  expect([missing.code, JSON.parse(missing.stdout)]).toMatchObject([
    0,
    {
      holds: true,
      agents: [{ missing: expect.stringContaining("npm install") }, ...Array(5).fill({ checks: [] })],
    },
  ]);

  wrap(world, "codex", "echo 'unexpected argument' >&2; exit 2");
  const broken = await doctor(world, ["--json"]);
  const findings = Object.values(exceptions(JSON.parse(broken.stdout)));
  expect([broken.code, findings]).toEqual([
    1,
    Array(24).fill(expect.stringMatching(/^fails[^]*unexpected argument/)),
  ]);
});
