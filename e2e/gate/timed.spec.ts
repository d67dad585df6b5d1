// Full access for a time, and the gate asking in place of a mode that the agent cannot follow yet.

import { notices } from "../chat/support.ts";
import { expect, hold, say, test } from "../support/index.ts";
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

test("picked mid-turn, Full access for the next turn leaves the running one as it is", async ({ world }) => {
  // Only a Claude that was launched in Full access can go back there without a restart.
  const driver = await Driver.start(world, { agent: "claude", surface: "chat" }, "bypass");
  const [deploy, { view }] = [deployer(world, "bypass"), driver];
  await world.reins(["mode", view.id, "ask"]);
  const ended = await driver.begin([hold(), deploy("during")]);
  await world.model.reached();
  await world.reins(["mode", view.id, "bypass", "--for", "turn"]);
  await view.sessionWhere(({ mode }) => mode?.in_force === "ask" && mode.note?.includes("with the next"));
  await world.model.release();
  await driver.inbox.answer(await driver.inbox.next(), DENY);
  await ended();
  expect(await driver.turn([deploy("next")], DENY)).toEqual([]);
  expect(await driver.turn([deploy("later")], DENY)).toHaveLength(1);
  expect(["during", "next", "later"].filter((file) => world.exists(file))).toEqual(["next"]);
});

test("a turn that the agent starts itself uses up Full access for the next turn", async ({ world }) => {
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  const waits = "until [ -e go ]; do /bin/sleep 0.05; done";
  await world.model.script(
    { type: "tool", name: "Bash", input: { command: waits, run_in_background: true } },
    say("Started."),
    say("It has ended."),
  );
  await chat.turnEnded(await chat.send());
  await world.reins(["mode", chat.id, "ask"]);
  await world.reins(["mode", chat.id, "bypass", "--for", "turn"]);
  world.write("go", "");
  await chat.sessionWhere(({ mode }) => mode?.in_force === "ask" && mode.chosen === "ask" && !mode.timed);
  await chat.until(() => notices(chat).length >= 3);
  expect(notices(chat).filter((text) => text.includes("Full access"))).toEqual([
    "You chose Full access for the next turn.",
    "Full access has ended. The mode is now Ask for approval.",
  ]);
  const log = await chat.client.call("read_log", { filter: { outcome: "mode_changed" } });
  expect(log.slice(0, 2).map(({ by }) => by)).toEqual(["timed Full access ended", "for the next turn"]);
});
