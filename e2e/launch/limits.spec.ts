// What narrows a launch: a saved action's own options, and a batch file's short command line.

import { expect, test } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";

test("a saved action's options tighten the mode of a task", async ({ world }) => {
  const task = await newTask(world, { mode: "bypass" });
  const start = async (own_args: string) => {
    const params = { folder: task.folder, agent: "claude", surface: "chat", own_args } as const;
    return (await (await world.client()).call("create_session", params)).mode;
  };
  expect(await start("--permission-mode plan")).toMatchObject({ in_force: "ask", source: "arguments" });
  expect(await start("--model opus")).toMatchObject({ in_force: "bypass", source: "task" });
});

test("a prompt that cmd.exe could not pass to a batch file is pasted", async ({ world }) => {
  // As an agent does, it turns bracketed paste on.
  const script = String.raw`stty -icanon; printf '\033[?2004h'; echo "given $#."; cat`;
  const wrapper = world.writeScript(`${world.bin}/wrapper.bat`, script);
  world.writeSettings(`[agents.prime-agent]\ncommand = "${wrapper}"\n`);
  await (await world.terminal({ agent: "prime-agent", prompt: "short" })).shows(/given [1-9]/);
  await (await world.terminal({ agent: "prime-agent", prompt: "two\nlines" })).shows(/given 0.*lines/s);
});
