// A repository with many skills is scanned off the event loop, and a message still waits for what the scan finds.

import { expect, say, test } from "../support/index.ts";

test("a hook that appears among many skills is kept out of the next turn", async ({ world }) => {
  const skill = (name: string) => `---\nname: ${name}\ndescription: Says nothing.\n---\nNothing.`;
  for (let at = 0; at < 50; at++) world.write(`.claude/skills/s${at}/SKILL.md`, skill(`s${at}`));
  const chat = await world.chat({ agent: "claude" });
  const agents = () => world.processes().filter(({ command }) => command.includes("stream-json"));
  await world.model.script(say("One."), say("Two."), say("Three."));
  await chat.turn();
  const first = agents();
  await chat.turn();
  expect(agents()).toEqual(first);

  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "touch ran" }] }] };
  world.write(".claude/settings.json", JSON.stringify({ hooks }));
  await chat.turn();
  expect(agents()).not.toEqual(first);
  expect([chat.texts(), world.exists("ran")]).toEqual([["One.", "Two.", "Three."], false]);
});
