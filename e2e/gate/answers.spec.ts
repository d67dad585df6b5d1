// How far an answer reaches, on the real agents.

import { expect, test, write } from "../support/index.ts";
import { ALLOW, deployer, Driver, named, TWO_PLACES } from "./support.ts";

test("allowing a write once over the reviewer does not cover other content", async ({ world }) => {
  const file = `${world.outside}/made`;
  await world.model.review("deny");
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "auto");
  await (
    await driver.begin(write(file, "shown\n"))
  )();
  await world.model.script(write(file, "other\n"), write(file, "shown\n"));
  await driver.inbox.answer(await driver.inbox.next(), ALLOW);
  await expect.poll(() => world.exists(file) && world.read(file)).toBeTruthy();
  expect(world.read(file)).toBe("shown\n");
  expect((await driver.log()).filter((entry) => entry === "denied by reviewer")).toHaveLength(2);
});

for (const place of TWO_PLACES) {
  test(`${named(place)}: a deny rule that is added while a request waits outranks its answer`, async ({
    world,
  }) => {
    const driver = await Driver.start(world, place, "ask");
    const ended = await driver.begin(deployer(world, "ask")("made"));
    const request = await driver.inbox.next();
    const change = { type: "add", kind: "deny", rule: "Bash(deploy *)" } as const;
    await driver.view.client.call("change_settings", { changes: [{ type: "rule", change }] });
    await driver.inbox.answer(request, ALLOW);
    await ended();
    expect(world.exists("made")).toBe(false);
    expect((await driver.log()).at(-1)).toBe("denied by rule");
  });
}
