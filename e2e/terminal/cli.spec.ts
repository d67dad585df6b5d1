// `reins term` and `reins attach`, run from a real terminal and from pipes.

import { AGENTS, expect, KEYS, say, test, type World } from "../support/index.ts";

const DETACH = "\x1c";

/** The person's own shell, with `reins` on its PATH. */
async function ownShell(world: World) {
  world.writeScript(`${world.bin}/reins`, `exec '${world.cli}' "$@"`);
  const local = world.inTerminal([world.shell]);
  await local.shows("$");
  await local.submit("PS1='own> '; stty -g > before; tty > device");
  await local.until(() => local.screen().endsWith("own>"));
  return local;
}

async function onlySession(world: World) {
  const client = await world.client();
  return client.until(() => client.app.sessions[0]);
}

test("it announces the detach key, and the shell is still there on attaching again", async ({ world }) => {
  await world.serve();
  const first = world.inTerminal([world.cli, "term", "shell", "--", "kept=$((6 * 7)); seq 100"]);
  await first.until(() => first.screen().includes("Ctrl-\\ detaches"));
  await first.shows(/^100$/m);
  await first.type(DETACH);
  expect(await first.exited()).toBe(0);
  const { id } = await onlySession(world);
  expect(first.screen()).toContain(`reins attach ${id}`);
  expect(first.screen()).not.toContain("detaches");

  const second = world.inTerminal([world.cli, "attach", id.slice(0, 4)]);
  await second.shows(/^1\n2\n[^]*^100$/m);
  await second.submit("exit $kept");
  expect(await second.exited()).toBe(42);
});

for (const ending of ["detach", "stop", "signal", "host killed"]) {
  test(`the person's terminal is put back after: ${ending}`, async ({ world }) => {
    const host = await world.serve();
    const local = await ownShell(world);
    const modes = { ...local.xterm.modes };
    world.writeScript(
      "full",
      `printf '\\033[?1049h\\033[?1003h\\033[?1h\\033[2;5r\\033[31mfull screen'; sleep 600`,
    );
    await local.submit("reins term shell -- ./full");
    await local.shows("full screen");
    expect(local.xterm.modes.mouseTrackingMode).toBe("any");

    if (ending === "detach") await local.type(DETACH);
    if (ending === "stop")
      await (await host.client()).call("stop_session", { session: (await onlySession(world)).id });
    if (ending === "signal")
      process.kill(world.processes().find(({ command }) => command.includes("reins term"))!.pid);
    if (ending === "host killed") await host.kill();
    await local.until(() => local.screen().endsWith("own>"));
    expect(local.xterm.buffer.active.type).toBe("normal");
    expect({ ...local.xterm.modes }).toEqual(modes);
    expect(local.text()).toContain("stty -g > before");
    await local.submit("stty -g > after; echo $((6 * 7))");
    await local.shows(/^42$/m);
    expect(world.read("after")).toBe(world.read("before"));
  });
}

test("the program has the size of the person's terminal, and follows it", async ({ world }) => {
  const local = await ownShell(world);
  await local.submit(`reins term shell -- 'stty size'`);
  await local.shows("30 100");
  await world.run(["stty", "-F", world.read("device").trim(), "rows", "20", "cols", "70"]);
  await local.submit("stty size");
  await local.shows("20 70");
});

test("a program is told the colours of the person's terminal", async ({ world }) => {
  const prompt = `stty -echo; printf '\\e]11;?\\a'; read -rd $'\\a' answer; echo "got \${answer#*;}"`;
  const local = world.inTerminal([world.cli, "term", "shell", "--", prompt]);
  for (const code of [10, 11]) {
    local.xterm.parser.registerOscHandler(code, () => {
      void local.type(`\x1b]${code};rgb:1212/3434/5656\x1b\\`);
      return true;
    });
  }
  await local.shows("got rgb:1212/3434/5656");
});

test("with pipes, a shell runs its input to the end and gives its code", async ({ world }) => {
  const piped = await world.reins(["term", "shell"], { input: "echo $((6 * 7)); (exit 3)" });
  expect(piped).toMatchObject({ code: 3, stdout: expect.stringContaining("42\r\n"), stderr: "" });
  const prompted = await world.reins(["term", "shell", "--", "sleep 0.5; touch made"]);
  expect([prompted.code, world.exists("made")]).toEqual([0, true]);
});

test("an agent takes its prompt and mode, and stays attached through a change of mode", async ({ world }) => {
  await world.serve();
  await world.model.script(say("First answer"));
  const local = world.inTerminal([world.cli, "term", "claude", "--mode", "accept-edits", "--", "--help me"]);
  await local.shows("First answer");
  await local.shows("accept edits on");
  expect((await world.model.lastRequest()).prompts.join()).toContain("--help me");

  const { id } = await onlySession(world);
  await (await world.client()).call("set_session_mode", { session: id, mode: "ask" });
  await local.until(() => /First answer[^]*manual mode on/.test(local.screen()));
  await local.submit("/exit");
  expect(await local.exited()).toBe(0);

  const resumed = world.inTerminal([world.cli, "attach", "--resume", id]);
  await resumed.until(() => /First answer[^]*manual mode on/.test(resumed.screen()));
  await resumed.type(KEYS.escape + DETACH);
  expect(await resumed.exited()).toBe(0);
});

for (const agent of AGENTS) {
  test(`${agent} has the person's terminal tell Shift+Enter apart, until they detach`, async ({ world }) => {
    await world.serve();
    await world.model.script(say("First answer"), say("Second answer"));
    const local = world.inTerminal([world.cli, "term", agent, "--", "Hello"]);
    let flags = 0;
    local.xterm.parser.registerCsiHandler({ prefix: "=", final: "u" }, ([given]) => {
      flags = Number(given);
      return true;
    });
    await local.shows("First answer");
    await local.until(() => flags & 1, "extended keys");
    await local.type("\x1b[200~heron\x1b[201~\x1b[13;2u");
    await local.submit("egret");
    await local.shows("Second answer");
    expect((await world.model.lastRequest()).prompts.join()).toContain("heron\negret");
    await local.type("\x1b[92;5u");
    expect([await local.exited(), flags]).toEqual([0, 0]);
  });
}

test("in a shell Shift+Enter is Enter, and a program can copy but not read", async ({ world }) => {
  const local = world.inTerminal([world.cli, "term", "shell"]);
  const requests: string[] = [];
  local.xterm.parser.registerOscHandler(52, (request) => requests.push(request) > 0);
  await local.shows("$");
  await local.type(
    String.raw`printf '\e]52;c;%s\a' "$(seq 3000 | base64 | tr -d '\n')" '?'; echo $((6 * 7))`,
  );
  await local.shows("7))");
  await local.type("\x1b[27;2;13~");
  await local.shows(/^42$/m);
  await local.until(() => requests.length);
  const numbers = Array.from({ length: 3000 }, (_, at) => `${at + 1}\n`).join("");
  expect(requests).toEqual([`c;${btoa(numbers)}`]);
});

test("what cannot be done is refused in a sentence", async ({ world }) => {
  const chat = await world.chat({ agent: "claude" });
  for (const [args, words] of [
    [["term", "shell", "--mode", "ask"], "no permission mode"],
    [["term", "nonesuch"], "nonesuch"],
    [["attach", "zzz"], "reins ls"],
    [["attach", chat.id], "is a chat"],
  ] as const) {
    expect(await world.reins([...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(words) });
  }
  const inside = await world.terminal({ prompt: "reins attach $REINS_SESSION" });
  await inside.shows("already in that terminal");
});
