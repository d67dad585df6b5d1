// An agent that the user adds with one key. It is the real OpenCode under another name, so it has no gate.

import { ALLOW, attempt, DENY, make, promised } from "../chat/support.ts";
import { rules } from "../gate/support.ts";
import { expect, run, test, type World, write } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";

function add(world: World, permission: object, more = "") {
  OTHER_AGENTS.opencode.install(world, { permission });
  world.writeSettings(`${more}\n[agents.mine]\nacp = "opencode acp"\n`);
  return world.chat({ agent: "mine" });
}

test("one that asks nothing is kept in its mode by the monitor", async ({ world }) => {
  const chat = await add(world, { "*": "allow" });
  expect(await chat.mode()).toMatchObject({
    enforced: true,
    monitor: { type: "mode" },
    offered: ["ask", "accept-edits", "bypass"],
  });
  for (const mode of ["ask", "accept-edits", "bypass", "ask"] as const) {
    await chat.setMode(mode);
    expect(await attempt(world, chat)).toEqual(promised(mode));
  }
});

test("one that asks by itself is not asked about again by the monitor", async ({ world }) => {
  const chat = await add(world, { edit: "ask", bash: "ask" });
  await world.model.script(write(world.path("written")), make("made"), make("made"));
  expect((await chat.turn("Go", ALLOW)).requests).toHaveLength(3);
  expect([world.read("written"), world.read("made")]).toEqual(["written\n", "made\n"]);
});

test("without the monitor its requests meet the mode and the rules, and Ask is not promised", async ({
  world,
}) => {
  const chat = await add(
    world,
    { edit: "ask", bash: "ask" },
    `monitor = false\n${rules({ deny: ["Bash(touch denied)"] })}`,
  );
  expect(await chat.mode()).toMatchObject({ enforced: false, gate: { type: "absent" } });
  await chat.setMode("accept-edits");
  await world.model.script(write(world.path("written")), run("touch denied"), run("touch asked"));
  expect((await chat.turn("Go", DENY)).requests).toMatchObject([{ action: { command: "touch asked" } }]);
  expect(["written", "denied", "asked"].filter((name) => world.exists(name))).toEqual(["written"]);
});

test("with no gate to hold its first write, the message waits for the turn's checkpoint", async ({
  world,
}) => {
  const chat = await add(world, { "*": "allow" }, 'mode = "bypass"\nmonitor = false');
  await chat.mode();
  // The first look at the files is slow, and ends at once if the write gets ahead of it.
  const slowly = `mkdir ${world.outside}/looked 2>/dev/null && for _ in 1 2 3 4 5 6; do [ -e made ] || sleep 0.5; done`;
  world.writeScript(
    `${world.bin}/git`,
    `case "$*" in *status*) ${slowly};; esac\nexec ${world.root}/tools/git "$@"`,
  );
  await world.model.script(write(world.path("made")));
  await chat.turn();
  expect(await chat.client.call("list_turns", { session: chat.id })).toMatchObject([{ files: { count: 1 } }]);
  expect(world.exists(`${world.outside}/looked`)).toBe(true);
});
