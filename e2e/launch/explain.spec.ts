// `reins explain`, as a person and a script use it.

import { expect, test } from "../support/index.ts";
import { explain } from "./explain.ts";

test("an agent that is not installed is explained with its words as read", async ({ world }) => {
  world.writeSettings(`mode = "bypass"\n[agents.qwen-code]\nargs = "--debug"\nenv = { KEY = "1" }\n`);
  const flags = ["--shell", "cmd", String.raw`--args=--add-dir "C:\my dir\\"`, "--prompt=--help"];
  const args = ["--add-dir", "C:\\my dir\\"];
  expect(await explain(world, "QWEN", ...flags)).toEqual({
    mode: "bypass",
    source: "shared_default",
    args,
    argv: ["qwen", "--approval-mode", "yolo", ...args, "--prompt-interactive=--help"],
    env: { KEY: "1" },
  });
});

test("the readable form says why, and shows no secret", async ({ world }) => {
  world.writeSettings(`monitor = false\n[agents.aider]\nargs = "--model 'a b'"\nenv = { KEY = "secret" }\n`);
  expect((await world.reins(["explain", "aider", "--prompt=Hi"])).stdout.split("\n")).toEqual([
    "Ask for approval, set by Agent Permissions. Reins cannot make this agent ask, so the agent's own default applies.",
    "KEY=... aider --model 'a b'",
    expect.stringMatching(
      /^This agent has no hook for the gate, so your rules and the guards do not apply\. ./,
    ),
    "The prompt is pasted once the agent is ready.",
    "",
  ]);
});

test("a settings file in the project is merged with ours", async ({ world }) => {
  world.write("mine.json", '{"model": "opus"}');
  const { argv } = await explain(world, "claude", "--args=--settings mine.json");
  expect(argv.filter((word) => word === "--settings")).toHaveLength(1);
  expect(JSON.parse(argv.at(-1)!)).toMatchObject({ model: "opus", disableAutoMode: "disable" });
});

test("bad input fails with its cause and position", async ({ world }) => {
  for (const [args, cause] of [
    [["claude", "--args=--name 'open"], "Arguments, position 8: This quote is never closed."],
    [["cloud"], 'There is no agent "cloud".'],
    [["claude", "--shell", "fish"], "Use posix, powershell or cmd."],
  ] as const) {
    const { code, stdout, stderr } = await world.reins(["explain", ...args]);
    expect({ failed: code !== 0, stdout, stderr }).toEqual({
      failed: true,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});
