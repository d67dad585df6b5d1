// A whole hook call as an agent makes it: a shell, `reins hook`, the verdict and its entry in the log. Only a
// process inside a session may call the hook, so an agent runs the timing loop.

import { expect } from "@playwright/test";
import { rules } from "../gate/support.ts";
import { run } from "../support/index.ts";
import { measure } from "./measure.ts";

for (const count of [10, 1000]) {
  const name = `A hook call, ${count} rules`;
  measure({ name, unit: "ms", beside: "node -e ''", samples: 21, target: 0.1 }, async (world) => {
    const list = (kind: string, share: number) =>
      Array.from({ length: count * share }, (_, n) =>
        n % 5 ? `Bash(${kind}-${n} run *)` : `Edit(${kind}/${n}/**)`,
      );
    world.writeSettings(
      rules({ deny: list("never", 0.3), ask: list("maybe", 0.2), allow: list("always", 0.5) }),
    );
    const command = "cd src && cargo test --workspace 2>&1 | tee ../out.log | grep -c FAILED";
    const input = {
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
      cwd: world.project,
    };
    world.write("input", JSON.stringify(input));
    world.write(
      "loop",
      `start=$EPOCHREALTIME
for ((n = 0; n < $1; n++)); do "\${@:2}" < input >> output || exit; done
echo $start $EPOCHREALTIME > times`,
    );
    const chat = await world.chat({ agent: "claude", mode: "bypass" });
    const sample = async (calls: number, words: string, output: string) => {
      world.remove("times");
      // Added to, since emptying a file for each call would time the disk. An agent reads a pipe.
      world.write("output", "");
      await world.model.script(run(world.writeScript("sample", `bash loop ${calls} ${words}`)));
      await chat.turn();
      expect(world.read("output")).toBe(output.repeat(calls));
      const [start, end] = world.read("times").split(" ").map(Number);
      return ((end - start) * 1000) / calls;
    };
    return {
      reins: () => sample(100, `sh -c '${world.cli} hook ${world.reinsHome} || exit 2'`, "{}"),
      floor: () => sample(10, "node -e ''", ""),
    };
  });
}
