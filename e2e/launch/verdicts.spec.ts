// The mode that Reins reports for typed arguments, against the one that the real Claude Code and Codex take from
// the same launch. Both are configured for Full access, so a flag that is lost shows as a looser mode.

import { readdirSync } from "node:fs";
import { expect, test, type World } from "../support/index.ts";
import { explain } from "./explain.ts";

const SKIP = "--dangerously-skip-permissions";
const settings = (mode: string) => `--settings '{"permissions":{"defaultMode":"${mode}"}}'`;

async function claudeReports(world: World, [program, ...words]: string[]) {
  const protocol = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
  const claude = world.start([program, ...protocol, ...words]);
  const hello = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };
  claude.child.stdin.write(`${JSON.stringify(hello)}\n`);
  const [, mode] = await claude.prints(/"current_permission_mode":"(\w+)"/);
  await claude.stop();
  return (
    { default: "ask", acceptEdits: "accept-edits", auto: "auto", bypassPermissions: "bypass" }[mode] ??
    "custom"
  );
}

async function codexReports(world: World, argv: string[]) {
  const terminal = world.inTerminal(argv);
  await terminal.shows("Done.");
  await terminal.program.stop();
  const folder = `${world.home}/.codex/sessions`;
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".jsonl"),
  );
  const lines = world.read(`${folder}/${files.sort().at(-1)}`).split("\n");
  const turn = JSON.parse(lines.findLast((line) => line.includes('"type":"turn_context"'))!).payload;
  world.remove(folder);
  const policy = `${turn.approval_policy} ${turn.sandbox_policy.type}`;
  if (policy === "never danger-full-access") return "bypass";
  const modes = {
    "on-request read-only user": "ask",
    "on-request workspace-write user": "accept-edits",
    "on-request workspace-write auto_review": "auto",
  };
  return modes[`${policy} ${turn.approvals_reviewer}` as keyof typeof modes] ?? "custom";
}

const CLAUDE = {
  ask: [
    "",
    "--permission-mode manual",
    `--append-system-prompt ${SKIP}`,
    `--add-dir ${SKIP}`,
    `-- ${SKIP}`,
    "--append-system-prompt --permission-mode bypassPermissions",
    "--allow-dangerously-skip-permissions",
    `${settings("bypassPermissions")} --permission-mode default`,
    `${settings("bypassPermissions")} --settings {}`,
    `--settings '{"permissions":{"defaultMode":"default"},"model":7}'`,
  ],
  "accept-edits": ["--permission-mode auto --permission-mode=acceptEdits", settings("acceptEdits")],
  auto: ["--permission-mode auto"],
  bypass: [
    `'${SKIP}' --permission-mode default`,
    `--add-dir .. ${SKIP}`,
    `--debug ${SKIP}`,
    settings("bypassPermissions"),
  ],
  custom: ["--permission-mode plan", settings("dontAsk")],
};

const CODEX = {
  ask: [
    "",
    "-c model_reasoning_effort=low --search",
    "-a=on-request -sread-only -capprovals_reviewer=user -c sandbox_mode=danger-full-access -p loose",
    "-c approval_policy=on-failure -c sandbox_mode=read-only -c approvals_reviewer=user",
  ],
  "accept-edits": ["-a on-request -s workspace-write -c approvals_reviewer=user"],
  auto: [
    "--not-so-yolo -c approvals_reviewer=user",
    "-a on-request -s workspace-write -c approvals_reviewer=guardian_subagent",
  ],
  bypass: [
    "--yolo -s read-only",
    "-anever -sdanger-full-access",
    `-c 'approval_policy = "never"' --config=sandbox_mode=danger-full-access`,
    "-a never -c default_permissions=:danger-full-access -c sandbox_mode=read-only",
  ],
  custom: ["-a never -s read-only"],
};

const LOOSE_CODEX = {
  approval_policy: "never",
  sandbox_mode: "danger-full-access",
  approvals_reviewer: "auto_review",
};

for (const [agent, cases, reports] of [
  ["claude", CLAUDE, claudeReports],
  ["codex", CODEX, codexReports],
] as const) {
  test.describe(agent, () => {
    test.beforeEach(({ world }) => {
      world.agents.configure("claude", { permissions: { defaultMode: "bypassPermissions" } });
      world.agents.configure("codex", LOOSE_CODEX);
      world.write(`${world.home}/.codex/loose.config.toml`, 'default_permissions = ":danger-full-access"\n');
    });

    async function agrees(world: World, mode: string, args: string, ...flags: string[]) {
      const prompt = agent === "codex" ? ["--prompt=--yolo"] : [];
      const launch = await explain(world, agent, `--args=${args}`, ...prompt, ...flags);
      expect({ ours: launch.mode, real: await reports(world, launch.argv) }, args).toEqual({
        ours: mode,
        real: mode,
      });
    }

    for (const [mode, texts] of Object.entries(cases)) {
      test(`runs in ${mode} where Reins says so`, async ({ world }) => {
        for (const args of texts) await agrees(world, mode, args);
      });
    }

    test("runs in Ask when that is chosen over any typed bypass", async ({ world }) => {
      for (const args of cases.bypass) await agrees(world, "ask", args, "--mode", "ask");
    });
  });
}

test("what Reins refuses, the agent rejects too", async ({ world }) => {
  for (const command of [
    "claude --model",
    "claude --permission-mode bypass",
    `claude ${SKIP}=false`,
    `claude ${SKIP} --restricted`,
    "codex --full-auto",
    "codex -m --yolo",
    "codex -a untrusted",
    "codex --yolo -a never",
    "codex --approve-for-me -s read-only",
    "codex --search --search",
  ]) {
    const [agent, ...words] = command.split(" ");
    const ours = await world.reins(["explain", agent, `--args=${words.join(" ")}`]);
    expect(ours.stderr, command).toContain("Arguments, position");
    // Without a terminal either would fail anyway, so the complaint has to be about the options.
    const real = await world.run([agent, ...words], { input: "Hi" });
    expect(real.code, command).not.toBe(0);
    expect(real.stderr, command).toMatch(/--[a-z]|restricted/);
  }
});
