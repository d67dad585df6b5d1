// A terminal belongs to the host: it outlives its viewers, and nothing in it outlives the host.

import { renameSync } from "node:fs";
import { Host } from "../support/host.ts";
import { expect, KEYS, test, type World } from "../support/index.ts";
import { Terminal } from "../support/terminal.ts";

const sleepers = (world: World) => world.processes().filter(({ command }) => command.startsWith("sleep 60"));

async function withStubbornChildren(world: World) {
  const prompt = `(setsid sleep 601 &); (trap '' HUP TERM; sleep 602) & nohup sleep 603 >/dev/null &`;
  const terminal = await world.terminal({ prompt });
  await expect.poll(() => sleepers(world)).toHaveLength(3);
  return terminal;
}

test("the program runs on with no viewer, and the next one gets screen and scrollback", async ({ world }) => {
  const host = await world.serve();
  const first = await world.terminal({
    prompt: "seq 1 200; until [ -e go ]; do sleep 0.05; done; seq 201 400; touch finished",
  });
  await first.shows(/^200$/m);
  host.disconnect();
  world.write("go", "");
  await expect.poll(() => world.exists("finished")).toBe(true);

  const second = await Terminal.watch(await host.connect(), first.id);
  await second.shows(Array.from({ length: 400 }, (_, n) => n + 1).join("\n"));
  await second.submit("echo $((6 * 7)) again");
  await second.shows("42 again");
});

test("a stalled viewer does not slow the program, and catches up on a snapshot", async ({ world }) => {
  const terminal = await world.terminal();
  terminal.pauseAcks();
  await terminal.submit("seq 500000; touch finished");
  await expect.poll(() => world.exists("finished")).toBe(true);
  terminal.resumeAcks();
  await terminal.shows(Array.from({ length: 10_000 }, (_, n) => 490_001 + n).join("\n"));
  expect(terminal.drawn).toBeLessThan(1_500_000);
});

test("an ended terminal keeps its scrollback and code across a restart, and fits a new size", async ({
  world,
}) => {
  const first = await world.terminal({ prompt: "seq 300; printf '%070d\\n' 7; exit 4" });
  expect(await first.exited()).toBe(4);
  await world.restart();

  const second = await world.openTerminal(first.id);
  expect(await second.exited()).toBe(4);
  expect(second.text()).toBe(first.text());
  await second.resize({ cols: 40, rows: 10 });
  await second.until(() => second.xterm.cols === 40 && second.text() === first.text());

  await second.client.call("start_session", { session: first.id });
  await second.until(() => second.text() === "$");
  await world.restart("kill");
  const third = await world.openTerminal(first.id);
  await third.exited();
  expect(third.text()).toBe("");
});

test("Ctrl-C ends a flood", async ({ world }) => {
  const terminal = await world.terminal({ prompt: "yes flood" });
  await terminal.until(() => terminal.drawn > 100_000);
  await terminal.type(KEYS.ctrlC);
  await terminal.until(() => terminal.screen().endsWith("$"));
  expect(world.processes().filter(({ command }) => command.startsWith("yes"))).toEqual([]);
});

test("a program is told the colours that were last set", async ({ world }) => {
  await (
    await world.client()
  ).call("set_terminal_colours", { colours: { foreground: [0, 0, 0], background: [255, 254, 253] } });
  const prompt = `stty -echo; printf '\\e]11;?\\a'; read -rd $'\\a' answer; echo "got \${answer#*;}"`;
  await (await world.terminal({ prompt })).shows("got rgb:ffff/fefe/fdfd");
});

test("stopping a session leaves no process", async ({ world }) => {
  const terminal = await withStubbornChildren(world);
  await terminal.client.agents();
  await terminal.stop();
  expect(world.processes().map(({ pid }) => pid)).toEqual([world.host!.program.child.pid]);
  expect(await terminal.exited()).toBeNull();
});

test("killing the host leaves no process, and the sessions can be started again", async ({ world }) => {
  const { id } = await withStubbornChildren(world);
  for (const agent of ["claude", "codex"] as const) {
    await (await world.terminal({ agent })).shows(world.agents.ready[agent]);
  }
  await world.host!.kill();
  await expect.poll(() => world.processes()).toEqual([]);

  await world.restart();
  const terminal = await world.openTerminal(id);
  expect(terminal.session.running).toBe(false);
  await terminal.client.call("start_session", { session: id });
  await terminal.shows("$");
});

test("sessions still start after an upgrade has replaced the program's file", async ({ world }) => {
  const installed = `${world.folder(`${world.root}/installed`)}/reins`;
  await world.run(["cp", world.cli, installed]);
  const host = await Host.of(world.start([installed, "serve", "--port", "0"]));
  world.host = host;
  renameSync(world.writeScript(`${installed}.new`, "exit 9"), installed);
  await (await world.terminal({ prompt: "echo $((6 * 7))" })).shows("42");
  host.disconnect();
});

test("a folder that is gone is an error, and nothing runs elsewhere", async ({ world }) => {
  const folder = world.folder(`${world.outside}/gone`);
  const terminal = await world.terminal({ folder });
  await terminal.stop();
  world.remove(folder);
  await expect(terminal.client.call("start_session", { session: terminal.id })).rejects.toMatchObject({
    code: "folder_gone",
    message: expect.stringContaining(folder),
  });
  await expect.poll(() => world.processes()).toHaveLength(1);
});

test("an agent that only a slow, noisy rc file puts on PATH is found, and nothing waits", async ({
  world,
}) => {
  const nvm = world.folder(`${world.home}/.nvm/versions/node/v22/bin`);
  renameSync(`${world.bin}/claude`, `${nvm}/claude`);
  world.write(
    `${world.home}/.profile`,
    `echo Welcome; until [ -e "$HOME/go" ]; do sleep 0.05; done; export PATH="${nvm}:$PATH"`,
  );
  const client = await world.client();
  const starting = world.terminal({ agent: "claude" });
  expect(await client.call("list_sessions")).toEqual([]);
  world.write(`${world.home}/go`, "");
  await (await starting).shows(world.agents.ready.claude);
});

test("killing the host while an rc file hangs leaves no shell", async ({ world }) => {
  world.write(`${world.home}/.profile`, 'touch "$HOME/reading"; while true; do sleep 0.05; done');
  const host = await world.serve();
  await expect.poll(() => world.exists(`${world.home}/reading`)).toBe(true);
  await host.kill();
  await expect.poll(() => world.processes()).toEqual([]);
});

test("an agent that fails says why", async ({ world }) => {
  world.writeSettings(`[agents.codex]\nargs = "--no-such-option"`);
  const terminal = await world.terminal({ agent: "codex" });
  expect(await terminal.exited()).toBe(2);
  const { error } = await terminal.sessionWhere(({ status }) => status === "failed");
  expect(error?.message).toContain("--no-such-option");
});

test("a Custom terminal resumes with its own options, whatever the settings have become", async ({
  world,
}) => {
  world.writeSettings('[agents.claude]\nargs = "--permission-mode plan"');
  const terminal = await world.terminal({ agent: "claude", prompt: "Remember this" });
  await terminal.shows("Done.");
  await terminal.stop();
  world.writeSettings('mode = "bypass"');
  await terminal.client.call("start_session", { session: terminal.id });
  const { mode, conversation } = await terminal.sessionWhere(
    ({ running, mode }) => running && mode?.planning,
  );
  expect(mode?.chosen).toBe("custom");
  const commands = world
    .processes()
    .map(({ command }) => command)
    .join("\n");
  expect(commands).toMatch(new RegExp(`--resume.${conversation}`));
  expect(commands).not.toContain("--dangerously");
  await terminal.shows("Remember this");
});
