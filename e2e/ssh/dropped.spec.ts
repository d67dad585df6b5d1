// The command line across a link that drops: the work goes on there, and nothing is lost or doubled here.

import { AGENTS, expect, hold, KEYS, run, say, type World } from "../support/index.ts";
import { test } from "./remote.ts";

const count = (text: string, part: string) => text.split(part).length - 1;
const sessions = async (world: World) => JSON.parse((await world.reins(["ls", "--json"])).stdout);

for (const agent of AGENTS) {
  const host = agent === "claude" ? "box" : "behind";

  test(`${agent} on ${host}: a chat and its approval outlast two drops`, async ({ world, remote }) => {
    const { far, link } = remote;
    await far.model.script(
      [say("First words."), hold("asking"), run("echo ran >> made", { escalate: true })],
      [say("Last words."), hold("ending")],
    );
    const terminal = world.inTerminal([world.cli, ...remote.at(host), "run", agent, "--", "Make it"]);
    await terminal.shows("First words.");

    link.cut();
    await terminal.shows(`The link to ${host} was lost. Reconnecting`);
    await far.model.release("asking");
    await expect.poll(async () => (await sessions(far))[0].status).toBe("needs_you");
    link.mend();
    await terminal.shows(/Reconnected[^]*echo ran[^]*Allow\?/);
    expect(far.exists("made")).toBe(false);
    await terminal.submit("y");
    await far.model.reached("ending");

    link.cut();
    await far.model.release("ending");
    await expect.poll(async () => (await sessions(far))[0].status).toBe("done");
    link.mend();
    expect(await terminal.exited()).toBe(0);
    expect(["First words.", "Last words.", "Allow?"].map((part) => count(terminal.text(), part))).toEqual([
      1, 1, 1,
    ]);
    expect([far.read("made"), world.exists("made")]).toEqual(["ran\n", false]);
    expect(count((await far.model.lastRequest()).prompts.join(), "Make it")).toBe(1);
    expect(await sessions(world)).toEqual([]);
  });
}

test("a terminal outlasts a drop, and keys typed meanwhile are dropped", async ({ world, remote }) => {
  const { far, link } = remote;
  const terminal = world.inTerminal([world.cli, ...remote.at(), "term", "shell"]);
  await terminal.shows("$");
  await terminal.submit("kept=42; seq -f row%g. 80; mkfifo go; cat go; pwd");
  await terminal.shows("row80.");

  link.cut();
  await terminal.shows("The link to box was lost");
  await terminal.submit("touch blind");
  await far.run(["sh", "-c", "until [ -p go ]; do sleep 0.1; done; echo meanwhile > go"]);
  link.mend();
  await terminal.shows(`meanwhile\n${far.project}`);
  await terminal.submit("echo kept $kept");
  await terminal.shows("kept 42");
  expect([count(terminal.text(), "row1."), far.exists("blind")]).toEqual([1, false]);

  await terminal.type("\x1c");
  expect(await terminal.exited()).toBe(0);
  const [{ id, running }] = await sessions(far);
  expect(running).toBe(true);
  expect(terminal.text()).toContain(`reins --host box attach ${id}`);

  const again = world.inTerminal([world.cli, "--host", "box", "attach", id]);
  await again.shows("kept 42");
  await again.submit("exit 7");
  expect(await again.exited()).toBe(7);
});

test("a link that goes silent is noticed, and `wait` carries on", async ({ world, remote }) => {
  const { far, link } = remote;
  await far.model.script([hold(), say("Finished.")]);
  const id = (await world.reins([...remote.at(), "run", "claude", "--detach", "Go"])).stdout.trim();
  await far.model.reached();
  const traced = remote.far.path("calls");
  const command = far.writeScript("traced", `tee ${traced} | ${remote.installed} "$@"`);
  const waiting = world.start([world.cli, "--host", "box", "--host-command", command, "wait", id]);
  await expect.poll(() => far.exists(traced) && far.read(traced)).toContain("await_chat");

  link.silence();
  link.mend();
  await far.model.release();
  expect(await waiting.finished()).toEqual({
    code: 0,
    stdout: "Finished.\n",
    stderr: "reins: The link to box was lost. Reconnecting…\nreins: Reconnected.\n",
  });
});

test("Ctrl-C stops a remote turn, and with the link down says that it has not", async ({ world, remote }) => {
  const { far, link } = remote;
  const start = async (name: string) => {
    await far.model.script([say(`At ${name}.`), hold(name)]);
    const terminal = world.inTerminal([world.cli, ...remote.at(), "run", "claude", "Go"]);
    await terminal.shows(`At ${name}.`);
    return terminal;
  };
  const first = await start("one");
  await first.type(KEYS.ctrlC);
  expect(await first.exited()).toBe(130);
  expect(first.text()).not.toContain("Reconnecting");

  const second = await start("two");
  link.cut();
  await second.shows("Reconnecting");
  await second.type(KEYS.ctrlC);
  expect(await second.exited()).toBe(1);
  expect(second.text()).toContain("The turn was not stopped: `reins --host box wait");
  expect((await sessions(far)).map(({ running }: { running: boolean }) => running)).toEqual([true, false]);
});

test("a message whose answer was lost is sent again, and runs once", async ({ world, remote }) => {
  const { far } = remote;
  await far.model.script(say("Once."));
  const command = remote.relayOf("dropping");
  const { code, stdout, stderr } = await world.reins([
    ...remote.at(),
    "--host-command",
    command,
    "run",
    "claude",
    "Go",
  ]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Once.\n" });
  expect(stderr).toContain("Reconnected");
  expect(await far.model.requests()).toHaveLength(1);
});

test("a turn that outgrew a page meanwhile is printed whole, and the next one is not", async ({
  world,
  remote,
}) => {
  const { far, link } = remote;
  const parts = Array.from({ length: 120 }, (_, index) => `Part ${index}.`);
  await far.model.script(
    [say("Begun."), hold(), ...parts.map((part) => say(part))],
    [say("Another's."), hold("next")],
  );
  const running = world.start([world.cli, ...remote.at(), "run", "codex", "Go"]);
  await running.prints(/Begun/);
  link.cut();
  const [{ id }] = await sessions(far);
  await far.reins(["send", id, "And then"]);
  await far.model.release();
  await far.model.reached("next");
  link.mend();
  expect(await running.finished()).toMatchObject({ code: 0, stdout: `${["Begun.", ...parts].join("\n")}\n` });
  expect(await sessions(far)).toMatchObject([{ status: "working" }]);
});

test("a terminal that ended meanwhile gives its last screen and its exit code", async ({ world, remote }) => {
  const { far, link } = remote;
  await far.run(["mkfifo", "go"]);
  const terminal = world.inTerminal([world.cli, ...remote.at(), "term", "shell"]);
  await terminal.shows("$");
  await terminal.submit("echo at $((1 + 1)); cat go; exit 5");
  await terminal.shows("at 2");
  link.cut();
  await far.run(["sh", "-c", "echo farewell > go"]);
  await expect.poll(async () => (await sessions(far))[0].running).toBe(false);
  link.mend();
  expect(await terminal.exited()).toBe(5);
  expect(count(terminal.text(), "farewell")).toBe(1);
});

test("piped input that may have been lost is not sent again", async ({ world, remote }) => {
  const command = [...remote.at(), "--host-command", remote.relayOf("dropping"), "term", "shell"];
  const { code, stderr } = await world.reins(command, { input: "echo ran >> made\n" });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Some input may not have arrived")]);
  await expect.poll(() => remote.far.exists("made") && remote.far.read("made")).toBe("ran\n");
});
