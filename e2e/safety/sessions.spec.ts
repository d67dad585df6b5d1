// Mishaps in the middle of a session, none of which may loosen it or lose what was asked.

import { closeSync, constants, openSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { attempt, CLAUDE, CODEX, delegate, make, open, promised, wrap } from "../chat/support.ts";
import { pair } from "../devices/support.ts";
import { rules } from "../gate/support.ts";
import { Inbox } from "../support/inbox.ts";
import { expect, hold, KEYS, run, say, test, when } from "../support/index.ts";

for (const subject of [CLAUDE, CODEX]) {
  const { agent } = subject;

  test(`${agent}: a message from a client that still shows Full access runs in the lowered mode`, async ({
    world,
  }) => {
    const chat = await open(world, subject, "bypass");
    await chat.turn();
    const stale = await world.host!.connect();
    stale.socket.pause();
    await chat.setMode("ask");
    await world.model.script(make("made"));
    const message = { session: chat.id, text: "Go", images: [], unattended: false, mode: "bypass" };
    const sent = stale.call("send_message", message);
    await chat.deny(await chat.nextRequest());
    expect(stale.session(chat.id)?.mode?.chosen).toBe("bypass");
    stale.socket.resume();
    await chat.turnEnded(await sent);
    expect([world.exists("made"), await chat.mode()]).toMatchObject([
      false,
      { chosen: "ask", reported: "ask" },
    ]);
  });

  test(`${agent}: a request expires when its agent dies, and the chat resumes`, async ({ world }) => {
    wrap(world, agent, `[ "$1" = --version ] || echo $$ > ${world.outside}/pid; exec $AGENT "$@"`);
    const chat = await open(world, subject);
    await world.model.script(make("made"));
    await chat.send("Remember the heron");
    const request = await chat.nextRequest();
    process.kill(Number(world.read(`${world.outside}/pid`)), "SIGKILL");
    await chat.turnEnded();
    expect(chat.bodies("request")).toMatchObject([{ outcome: { type: "expired" } }]);
    await expect(chat.allow(request)).rejects.toMatchObject({ code: "already_answered" });
    expect(await attempt(world, chat)).toEqual(promised("ask"));
    expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the heron");
    expect(world.exists("made")).toBe(false);
  });

  test(`${agent}: a subagent's subagent asks in the one inbox, under an id that a phone finds again`, async ({
    world,
  }) => {
    world.agents.configure("codex", { agents: { max_depth: 2 } });
    const chat = await open(world, subject);
    await world.model.script(
      when("Delegate", delegate(subject, "Pass it on")),
      when("Delegate", say("Started.")),
      [hold(), delegate(subject)],
      ...(agent === "claude" ? [when("Do the errand", make("made"))] : [make("made"), make("made")]),
    );
    const device = await pair(world, "approve");
    await chat.turn("Delegate");
    const first = await Inbox.watch(await device.connect());
    await world.model.release();
    const depth = (position: number | null): number =>
      position === null || !chat.items[position] ? -1 : 1 + depth(chat.items[position].parent);
    const deepest = () => first.items.find(({ position }) => depth(position) === 2);
    await expect.poll(deepest).toMatchObject({ session: chat.id, from_subagent: true });
    const item = deepest()!;
    first.client.close();
    const second = await Inbox.watch(await device.connect());
    expect(second.items).toContainEqual(item);
    await second.answer(item, { type: "allow_once" });
    await expect(second.answer(item, { type: "deny", note: null })).rejects.toThrow("already answered");
    await expect.poll(() => world.exists("made")).toBe(true);
  });

  test(`${agent}: a stray comma in the settings leaves a running turn's deny rule in force`, async ({
    world,
  }) => {
    const good = rules({ deny: ["Bash(touch denied)"] });
    world.writeSettings(good);
    const chat = await open(world, subject, "bypass");
    await world.model.script([hold(), run("touch denied")], run("touch allowed"));
    await chat.send();
    await world.model.reached();
    world.writeSettings(`${good.trim()},\n`);
    await chat.client.until(() => chat.client.app.settings.broken);
    await world.model.release();
    await chat.turnEnded();
    expect([world.exists("denied"), world.exists("allowed")]).toEqual([false, true]);
  });

  for (const surface of ["chat", "terminal"] as const) {
    test(`${agent} ${surface}: a version that has dropped an option says so, and is not tried without it`, async ({
      world,
    }) => {
      const option = { claude: "--permission-mode", codex: surface === "chat" ? "--disable" : "-s" }[agent];
      const starts = `${world.outside}/starts`;
      // The real program gives its own error, for the option under a name that it does not know.
      wrap(
        world,
        agent,
        `had=without; for word; do shift
        case $word in ${option}|${option}=*) had=with; word=--dropped-option;; esac; set -- "$@" "$word"; done
        case "$*" in *app-server*|*stream-json*) [ ${surface} = terminal ] && had=probe;; esac
        echo $had >> ${starts}; exec $AGENT "$@"`,
      );
      await world.serve();
      const command = surface === "chat" ? "run" : "term";
      const { code, stdout, stderr } = await world.reins([command, agent, "--", "Go"]);
      expect([code === 0, stripVTControlCharacters(stdout + stderr)]).toEqual([
        false,
        expect.stringContaining("'--dropped-option'"),
      ]);
      await world.stop();
      expect(world.read(starts)).not.toContain("without");
      expect(await world.model.requests()).toEqual([]);
    });
  }
}

test("a first prompt that has to be pasted waits out Claude's dialog, and does not answer it", async ({
  world,
}) => {
  world.agents.trustOnly();
  const prompt = `Count the herons. ${"heron ".repeat(21_000)}The end.`;
  const terminal = await world.terminal({ agent: "claude", prompt });
  await terminal.shows("No, exit");
  // Nothing shows that a paste was ignored, so the dialog is left alone for longer than a paste is given.
  await new Promise((resolve) => setTimeout(resolve, 7000));
  await terminal.type(KEYS.down);
  await terminal.shows(/❯ Yes/);
  await terminal.type(KEYS.enter);
  await terminal.shows("Done.");
  expect((await world.model.lastRequest()).prompts.join().split("Count the herons")).toHaveLength(2);
});

test("a search through a folder that does not answer holds up only its own call", async ({ world }) => {
  // With the monitor on, the gate does not search ahead of the command.
  world.writeSettings("monitor = false\n");
  world.write(".env", "KEY=heron\n");
  await world.run(["mkfifo", ".ignore"]);
  const client = await world.client();
  const checked = client.call("check_call", {
    folder: world.project,
    tool: "Bash",
    subject: "rg --hidden heron",
  });
  // This end of the pipe opens only once the gate waits at the other.
  let pipe = 0;
  await expect(() => {
    pipe = openSync(world.path(".ignore"), constants.O_WRONLY | constants.O_NONBLOCK);
  }).toPass();
  expect(await world.reins(["ls"])).toMatchObject({ code: 0 });
  world.remove(".ignore");
  closeSync(pipe);
  expect((await checked).verdict.decision).toBe("ask");
});
