// Changing a chat's mode while it runs. A stricter mode holds at once; a looser one never comes early.

import {
  ALL_SUBJECTS,
  attempt,
  CLAUDE,
  CODEX,
  delegate,
  COMPLETED,
  DENY,
  endless,
  make,
  open,
  promised,
  SUBJECTS,
} from "../chat/support.ts";
import { expect, hold, say, test, tool, when, write } from "../support/index.ts";

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

for (const subject of ALL_SUBJECTS) {
  test.describe(subject.name, () => {
    for (const mode of subject.modes.filter((mode) => mode !== "ask")) {
      test(`from ask to ${mode} and back, between turns`, async ({ world }) => {
        const chat = await open(world, subject);
        await chat.turn("Remember the heron");
        await chat.setMode(mode);
        expect(await attempt(world, chat)).toEqual(promised(mode, subject));
        await chat.mode(mode);
        await chat.setMode("ask");
        expect(await attempt(world, chat)).toEqual(promised("ask"));
        await chat.mode("ask");
        expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the heron");
      });

      test(`from ${mode} to ask during a turn holds at once`, async ({ world }) => {
        const chat = await open(world, subject, mode);
        await world.model.script([hold(), write(world.path("late"))]);
        await chat.send();
        await world.model.reached();
        await chat.setMode("ask");
        // Codex's turn cannot follow, so the gate asks in its place.
        if (subject.agent !== "codex") await chat.mode("ask");
        await world.model.release();
        await chat.deny(await chat.nextRequest());
        expect(await chat.turnEnded()).toEqual(COMPLETED);
        expect(await attempt(world, chat)).toEqual(promised("ask"));
        expect(world.exists("late")).toBe(false);
      });

      test(`from ask to ${mode} during a turn answers no request`, async ({ world }) => {
        const chat = await open(world, subject);
        await world.model.script(write(world.path("asked")));
        await chat.send();
        const request = await chat.nextRequest();
        await chat.setMode(mode);
        const restartsFor = { claude: "bypass", codex: mode, "qwen-code": "auto" }[subject.agent];
        const live = mode !== restartsFor;
        await chat.sessionWhere((session) =>
          live ? session.mode?.reported === mode : session.mode?.reported === "ask" && session.mode.note,
        );
        await chat.deny(request);
        expect(await chat.turnEnded()).toEqual(COMPLETED);
        expect(world.exists("asked")).toBe(false);
        expect(await attempt(world, chat)).toEqual(promised(mode, subject));
      });
    }
  });
}

for (const subject of [CLAUDE, CODEX]) {
  test(`${subject.name}: picks made before the first message are held, and the last one counts`, async ({
    world,
  }) => {
    const chat = await open(world, subject, "auto");
    await chat.setMode("bypass");
    await chat.mode("bypass");
    await chat.setMode("auto");
    await chat.setMode("ask");
    expect(await attempt(world, chat)).toEqual(promised("ask"));
  });
}

for (const subject of SUBJECTS.filter(({ agent }) => agent === "codex")) {
  test(`${subject.name}: no command of a looser mode outlives its turn`, async ({ world }) => {
    const chat = await open(world, subject, "bypass");
    const command = endless(world);
    // By default, Codex waits ten seconds before it leaves a command running.
    const leaveRunning = tool("exec_command", { cmd: command.script, yield_time_ms: 250 });
    await world.model.script(leaveRunning, [hold(), say("Started.")]);
    await chat.send();
    await command.started();
    await world.model.reached();
    await chat.setMode("ask");
    await world.model.release();
    await chat.turnEnded();
    await chat.mode("ask");
    expect(command.alive()).toBe(false);
  });
}

test("Codex: a stricter mode stops a subagent that outlived its turn, and binds it afterwards", async ({
  world,
}) => {
  const chat = await open(world, CODEX, "bypass");
  const command = endless(world);
  await world.model.script(
    when("Delegate", delegate(CODEX)),
    when("Delegate", say("Started.")),
    command.step,
  );
  await chat.turn("Delegate");
  await command.started();
  await chat.setMode("ask");
  await chat.mode("ask");
  expect(command.alive()).toBe(false);

  await world.model.script(
    when("Delegate", tool("followup_task", { target: "helper", message: "Go on" })),
    when("Delegate", say("Asked.")),
    write(world.path("late")),
  );
  await chat.send("Again");
  const request = await chat.nextRequest();
  expect(chat.items[request.position].parent).not.toBeNull();
  expect(world.exists("late")).toBe(false);
});

test.describe("Claude", () => {
  test("a stricter mode binds a subagent that is already at work", async ({ world }) => {
    const chat = await open(world, CLAUDE, "bypass");
    await world.model.script(delegate(CLAUDE), when("Do the errand", hold(), make("late")));
    await chat.turn();
    await world.model.reached();
    await chat.setMode("ask");
    await chat.mode("ask");
    await world.model.release();
    expect(await chat.nextRequest()).toMatchObject({ action: { type: "command" } });
    expect(world.exists("late")).toBe(false);
  });

  test("the restart into full access waits for a subagent in the background", async ({ world }) => {
    const chat = await open(world, CLAUDE);
    await world.model.script(delegate(CLAUDE), when("Do the errand", hold(), say("Errand done.")));
    await chat.turn();
    await world.model.reached();
    await chat.setMode("bypass");
    await chat.sessionWhere(({ mode }) => mode?.note);
    await world.model.release();
    await chat.mode("bypass");
    await chat.until(() => chat.texts().includes("Errand done."));
  });

  test("planning is no way around ask", async ({ world }) => {
    const chat = await open(world, CLAUDE);
    await world.model.script(tool("EnterPlanMode"), make("made"));
    expect((await chat.turn("Go", DENY)).requests).toHaveLength(1);
    expect(world.exists("made")).toBe(false);
  });

  test("a plan approved after the mode was lowered does not bring the old mode back", async ({ world }) => {
    const chat = await open(world, CLAUDE, "bypass");
    await world.model.script(tool("EnterPlanMode"), tool("ExitPlanMode"), make("made"));
    await chat.send();
    const plan = await chat.nextRequest();
    await chat.setMode("ask");
    await chat.mode("ask");
    await chat.allow(plan);
    await chat.deny(await chat.nextRequest());
    expect(await chat.turnEnded()).toEqual(COMPLETED);
    expect(world.exists("made")).toBe(false);
  });
});
