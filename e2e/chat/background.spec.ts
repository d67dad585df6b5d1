// Commands and subagents that go on in the background: each is listed, has its output, and stops alone.

import { test } from "../browser/app.ts";
import { audit } from "../phone/audit.ts";
import { expect, fail, say, tool, when, type World } from "../support/index.ts";
import { json, refused } from "../timeline/support.ts";
import { CLAUDE, CODEX, delegate, endless, make, open, type Subject } from "./support.ts";

/** A command that prints what the test writes for it, until it is stopped. */
function printer(world: World, { agent }: Subject, name: string) {
  const file = `${world.outside}/${name}.txt`;
  world.write(file, "");
  const command = `tail -f ${file}`;
  const step =
    agent === "claude"
      ? tool("Bash", { command, run_in_background: true })
      : tool("exec_command", { cmd: command, login: false, yield_time_ms: 250 });
  const alive = () => world.processes().some((process) => process.command === command);
  return { step, alive, print: (text: string) => world.write(file, `${text}\n`) };
}

for (const subject of [CLAUDE, CODEX]) {
  test(`${subject.name}: background work is listed with its output, and each stops alone`, async ({
    world,
  }) => {
    const chat = await open(world, subject, "bypass");
    const [one, other] = [printer(world, subject, "one"), printer(world, subject, "other")];
    const errand = endless(world);
    const own = [one.step, other.step, delegate(subject), fail(500)].map((step) => when("Delegate", step));
    await world.model.script(...own, [say("On my way"), errand.step]);
    // They outlive even a turn that fails.
    expect((await chat.turn("Delegate")).outcome.type).toBe("failed");
    await errand.started();
    const listed = (await json(world, "background", chat.id)).slice(0, 3);
    expect(listed).toMatchObject([
      { kind: "command", title: expect.stringContaining("tail -f") },
      { kind: "command" },
      { kind: "subagent", title: "helper" },
    ]);
    const [first, second, helper] = listed.map(({ position }: { position: number }) => position);
    const output = async (at: number) => (await json(world, "background", chat.id, "output", `${at}`)).output;
    const stop = (at: number) => world.reins(["background", chat.id, "stop", `${at}`]);
    const ended = (at: number) =>
      chat.until(
        ({ body } = chat.items[at]) => body.type === "tool" && body.status === "stopped",
        "its stop",
      );
    one.print("heron");
    await expect.poll(() => output(first)).toContain("heron");
    await expect.poll(() => output(helper)).toContain("On my way");

    expect(await stop(first)).toMatchObject({ code: 0 });
    await ended(first);
    await expect.poll(one.alive).toBe(false);
    expect([await output(first), errand.alive()]).toEqual([expect.stringContaining("heron"), true]);
    expect(await stop(first)).toMatchObject(refused("Nothing runs in the background as"));
    await stop(helper);
    await ended(helper);
    await expect.poll(errand.alive).toBe(false);
    await expect.poll(() => json(world, "background", chat.id)).toMatchObject([{ position: second }]);
    expect([other.alive(), chat.items[second].body]).toMatchObject([true, { status: "running" }]);

    await chat.stop();
    await ended(second);
    expect(await json(world, "background", chat.id)).toEqual([]);
  });

  test(`${subject.name}: stopping a subagent withdraws its request`, async ({ world }) => {
    const chat = await open(world, subject, "ask");
    const target = `${world.outside}/made`;
    await world.model.script(
      when("Delegate", delegate(subject)),
      when("Delegate", say("Sent")),
      make(target),
    );
    await chat.send("Delegate");
    const request = await chat.nextRequest();
    const { position } = await chat.until(() => chat.state.background[0], "the subagent");
    await chat.client.call("stop_background", { session: chat.id, position });
    await expect.poll(() => chat.client.call("list_inbox", {})).toEqual([]);
    await expect(chat.allow(request)).rejects.toBeDefined();
    expect(world.exists(target)).toBe(false);
  });
}

test("the page shows a background command's output as it grows, and stops it", async ({
  app,
  page,
  world,
}) => {
  const chat = await app.openChat({ mode: "bypass" });
  const server = printer(world, CLAUDE, "server");
  await world.model.script(server.step);
  await chat.turn();
  const card = app.region("In the background");
  await card.getByRole("button", { name: /^tail -f/ }).click();
  await expect(card.getByRole("group", { name: "Output" })).toHaveText("Nothing yet.");
  server.print("Listening on port 3000");
  await expect(card.getByRole("group", { name: "Output" })).toHaveText("Listening on port 3000");
  await page.setViewportSize({ width: 390, height: 800 });
  await audit(page, "background");
  await card.getByRole("button", { name: /^Stop / }).press("Enter");
  await expect(card).toBeHidden();
  await expect(app.fold(/tail -f.*Stopped/)).toBeVisible();
  await expect.poll(server.alive).toBe(false);
});
