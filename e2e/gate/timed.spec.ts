// Full access for a time, and the gate asking in place of a mode that the agent cannot follow yet.

import { expect, hold, test } from "../support/index.ts";
import { DENY, deployer, Driver, named, PLACES } from "./support.ts";

for (const place of PLACES) {
  test(`${named(place)}: Full access for the next turn ends with that turn`, async ({ world }) => {
    const driver = await Driver.start(world, place, "ask");
    const { view } = driver;
    await view.client.call("allow_full_access", { session: view.id });
    expect(await driver.turn([deployer(world, "bypass")("during")], DENY)).toEqual([]);
    await view.sessionWhere(({ mode }) => mode?.chosen === "ask" && !mode.timed);

    // A terminal's agent is still the one that was started in Full access.
    const deploy = deployer(world, place.surface === "chat" ? "ask" : "bypass");
    expect(await driver.turn([deploy("after")], DENY)).toHaveLength(1);
    expect([world.exists("during"), world.exists("after")]).toEqual([true, false]);
    expect((await driver.log()).filter((entry) => entry.startsWith("mode"))).toEqual([
      "mode_changed by person",
      "mode_changed by reins",
    ]);
  });
}

test("a Codex turn goes on under a stricter mode, with the gate asking in its place", async ({ world }) => {
  const deploy = deployer(world, "bypass");
  const driver = await Driver.start(world, { agent: "codex", surface: "chat" }, "bypass");
  const ended = await driver.begin(deploy("before"), [hold(), deploy("after")]);
  await world.model.reached();
  await world.reins(["mode", driver.view.id, "ask"]);
  await driver.view.sessionWhere(
    ({ mode }) => mode?.reported === "bypass" && mode.note?.includes("Reins asks"),
  );
  await world.model.release();
  await driver.inbox.answer(await driver.inbox.next(), DENY);
  await ended();
  expect([world.exists("before"), world.exists("after")]).toEqual([true, false]);
  await driver.view.sessionWhere(({ mode }) => mode?.reported === "ask" && !mode.note);
});

test("Full access for minutes has its end, and does not outlive the host", async ({ world }) => {
  for (const how of ["stop", "kill"] as const) {
    const chat = await world.chat({ agent: "claude", mode: "accept-edits" });
    const { timed } = JSON.parse(
      (await world.reins(["mode", chat.id, "bypass", "--for", "30", "--json"])).stdout,
    );
    expect(timed.then).toBe("accept-edits");
    expect(Math.round((timed.until - Date.now()) / 600_000)).toBe(3);
    await chat.stop();
    await world.restart(how);
    expect((await world.openChat(chat.id)).session.mode).toMatchObject({
      chosen: "accept-edits",
      timed: null,
    });
  }
});

test("Full access for the next turn waits for it, with no window open", async ({ world }) => {
  const turn = async (...options: string[]) =>
    JSON.parse((await world.reins(["run", "claude", "--json", ...options, "--", "Go"])).stdout);
  const { session } = await turn();
  const { stdout } = await world.reins(["mode", session, "bypass", "--for", "turn"]);
  expect(stdout).toBe("Full access, then Ask for approval\n");
  await world.model.script(deployer(world, "bypass")("during"));
  await turn("--resume", session);
  expect(world.exists("during")).toBe(true);
  await expect.poll(() => world.processes()).toEqual([]);
  expect((await world.reins(["mode", session])).stdout).toBe("Ask for approval\n");
});

test("a terminal that is stopped in its turn of Full access does not get another", async ({ world }) => {
  const driver = await Driver.start(world, { agent: "codex", surface: "terminal" }, "ask");
  const { view } = driver;
  await view.client.call("allow_full_access", { session: view.id });
  await driver.begin(hold());
  await world.model.reached();
  await view.stop();
  await view.sessionWhere(({ running, mode }) => !running && mode?.chosen === "ask");
});
