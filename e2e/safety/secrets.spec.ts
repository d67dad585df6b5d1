// The keys in agents' environments reach the agents, and no log, error, process list or device.

import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { wrap } from "../chat/support.ts";
import { pair } from "../devices/support.ts";
import { ALLOW, Driver, named, PLACES } from "../gate/support.ts";
import { Chat } from "../support/chat.ts";
import { AGENTS, type Client, expect, fail, run, say, test, type World } from "../support/index.ts";
import { Terminal } from "../support/terminal.ts";

const KEYS = { SERVICE_TOKEN: "s3cret-from-settings", LOGIN_API_KEY: "s3cret-from-the-shell" };
const BOTH = Object.values(KEYS).join(" ");
const PRINT = "echo $SERVICE_TOKEN $LOGIN_API_KEY";

/** Adds to the settings of the last agent in the file, if it has any. */
function giveKeys(world: World, agent: string, more = "") {
  world.write(`${world.home}/.profile`, `export LOGIN_API_KEY=${KEYS.LOGIN_API_KEY}`);
  const before = world.exists(world.settingsFile) ? world.read(world.settingsFile) : `[agents.${agent}]\n`;
  world.writeSettings(`${before}env = { SERVICE_TOKEN = "${KEYS.SERVICE_TOKEN}" }\n${more}`);
}

/** Every frame from now on, beginning with what the client has already. */
function overhear(client: Client) {
  const heard = [JSON.stringify(client.app)];
  client.socket.on("message", (data) => heard.push(String(data)));
  return heard;
}

const leaks = (texts: string[]) => texts.filter((text) => text.includes("s3cret"));

async function logs(world: World) {
  const files = readdirSync(world.reinsHome).filter((name) => name.includes(".log"));
  const { stdout, stderr } = world.host!.program;
  const decisions = (await world.reins(["log", "--json"])).stdout;
  return [
    stdout,
    stderr,
    decisions,
    ...files.map((name) => readFileSync(`${world.reinsHome}/${name}`, "utf8")),
  ];
}

for (const place of PLACES) {
  test(`${named(place)}: keys that the agent has, prints and uses stay on the computer`, async ({
    world,
  }) => {
    const inline = `args = """--settings '{"env":{"INLINE":"s3cret-inline"}}'"""\n`;
    giveKeys(world, place.agent, place.agent === "claude" ? inline : "");
    // By default Codex keeps such names from its commands.
    world.agents.configure("codex", { shell_environment_policy: { ignore_default_excludes: true } });
    const phone = await (await pair(world, "control")).connect();
    const heard = overhear(phone);
    const driver = await Driver.start(world, place, "ask");
    const { id } = driver.view;
    await (place.surface === "chat" ? Chat : Terminal).watch(phone, id);

    // Hooks are among the processes while a request waits.
    const listed: string[] = [];
    const commands = [`${PRINT} | tee seen`, `touch used # ${BOTH}`];
    const asked = await driver.turn(
      commands.map((command) => run(command, { escalate: true })),
      () => {
        if (!world.exists("seen")) listed.push(...world.processes().map(({ command }) => command));
        return ALLOW;
      },
    );
    expect([world.read("seen"), JSON.stringify(asked)]).toEqual([`${BOTH}\n`, expect.stringContaining(BOTH)]);
    expect(listed.join()).toContain(`${world.cli} mcp`);
    expect(leaks(listed)).toEqual([]);

    await phone.call("search_chats", { query: "touch", limit: 10 });
    const entries = await phone.call("read_log", { filter: {} });
    expect(entries[0].subject).toBe("touch used # •••••••• ••••••••");
    expect(leaks([...heard, ...(await logs(world))])).toEqual([]);
  });

  test(`${named(place)}: keys that a failing agent prints are not in its error`, async ({ world }) => {
    wrap(world, place.agent, `echo Refused: $(${PRINT}) >&2; exit 1`);
    giveKeys(world, place.agent);
    await world.serve();
    const command = place.surface === "chat" ? "run" : "term";
    const { code, stderr } = await world.reins([command, place.agent, "--", "Go"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("Refused: •••••••• ••••••••")]);
    expect(leaks([JSON.stringify((await world.client()).app.sessions), ...(await logs(world))])).toEqual([]);
  });
}

for (const agent of AGENTS) {
  test(`${agent}: a key that its service quotes is not in the turn's error`, async ({ world }) => {
    giveKeys(world, agent);
    await world.model.script(fail(429, `No credit for ${BOTH}`));
    const { stdout, stderr } = await world.reins(["run", agent, "--", "Go"]);
    expect(stderr).toContain(agent === "claude" ? "No credit for ••••••••" : "usage limit");
    expect(leaks([stdout, stderr])).toEqual([]);
  });
}

test("an old transcript's keys are masked for a device by a new host, in a search too", async ({ world }) => {
  giveKeys(world, "claude");
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await world.model.script(run(PRINT));
  await chat.turn();
  const device = await pair(world, "view");
  await (await (await world.restart()).client()).call("list_devices");
  const phone = await device.connect();
  const heard = overhear(phone);
  expect((await Chat.watch(phone, chat.id)).bodies("tool")[0].output).toContain("•••••••• ••••••••");
  expect(await phone.call("search_chats", { query: "s3c", limit: 10 })).toEqual([]);
  expect(await phone.call("search_chats", { query: "echo", limit: 10 })).toMatchObject([
    { excerpt: { found: "echo", after: expect.stringContaining("••••••••") } },
  ]);
  expect(leaks(heard)).toEqual([]);
  expect((await world.openChat(chat.id)).bodies("tool")[0].output).toContain(BOTH);
});

test("a key that is streamed in pieces, or cut by clipping, does not reach a device", async ({ world }) => {
  // The model streams a word at a time.
  const key = "one heron two egrets three storks";
  world.writeSettings(`[agents.claude]\nenv = { PASSWORD = "${key}" }\n`);
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  const phone = await (await pair(world, "view")).connect();
  const heard = overhear(phone);
  const watched = await Chat.watch(phone, chat.id);
  // Each end of a long output keeps 8 KB.
  const filler = "x".repeat(8192 - 20);
  world.write("long", [filler, key, filler, key, filler].join(""));
  await world.model.script(run("cat long"), say(`${key}. Then one heron two`, { hold: "part-way" }));
  const message = await chat.send();
  await chat.until(() => chat.texts().join().endsWith("Then one heron two"));
  const late = await Chat.watch(phone, chat.id);
  await world.model.release("part-way");
  await Promise.all([watched.turnEnded(message), late.turnEnded(message)]);
  expect(watched.items.filter(({ clipped }) => clipped)).toHaveLength(1);
  expect(watched.texts()).toEqual(["••••••••. Then one**********"]);
  expect(heard.filter((frame) => /heron|egrets|storks/.test(frame))).toEqual([]);
});

test("a key that a terminal prints in pieces does not reach a device", async ({ world }) => {
  world.write(`${world.home}/.profile`, `export LOGIN_API_KEY=${KEYS.LOGIN_API_KEY}`);
  const script = world.writeScript(
    `${world.outside}/pieces`,
    "stty -echo; printf '<s3cret-from'; read go; echo '-the-shell>'",
  );
  const terminal = await world.terminal({ agent: "shell" });
  const watched = await Terminal.watch(await (await pair(world, "control")).connect(), terminal.id);
  await terminal.submit(script);
  await watched.shows("<s3c");
  await terminal.type("\r");
  await watched.shows(`<s3c${"*".repeat(18)}>`);
});

test("a device cannot save or send the mask in place of a draft's key", async ({ world }) => {
  giveKeys(world, "claude");
  const { id: session, client } = await world.chat({ agent: "claude" });
  await client.call("save_draft", { session, text: `Use ${KEYS.SERVICE_TOKEN}` });
  const chat = await Chat.watch(await (await pair(world, "control")).connect(), session);
  const text = `${chat.draft} now`;
  await expect(chat.client.call("save_draft", { session, text })).rejects.toThrow("the dots stand for");
  await expect(chat.send(text)).rejects.toThrow("the dots stand for");
  expect((await world.openChat(session)).draft).toBe(`Use ${KEYS.SERVICE_TOKEN}`);
});

test("the doctor's agents get no key, and a device no word of their wrapper", async ({ world }) => {
  const wrapper = world.writeScript(`${world.outside}/wrapper`, `echo Has: $(${PRINT}). >&2; exit 1`);
  world.remove(`${world.bin}/codex`);
  giveKeys(world, "claude", `command = "${wrapper} -e KEY=s3cret claude"\n`);
  const report = JSON.stringify(await (await (await pair(world, "control")).connect()).call("run_doctor"));
  expect([report, leaks([report])]).toEqual([expect.stringContaining("Has: ."), []]);
});

test("a device runs, edits and renames a saved action whose variables it is not shown", async ({ world }) => {
  world.writeScript(`${world.bin}/own`, 'echo "$@" > given');
  const action = (name: string) =>
    `[actions.${name}]\nagent = "own"\nprompt = "${name}"\nargs = "-e KEY=s3cret-${name}"\n`;
  world.writeSettings(
    `[agents.own]\ncommand = "own"\nmode = "bypass"\n${action("first")}${action("second")}`,
  );
  const phone = await (await pair(world, "control")).connect();
  const heard = overhear(phone);
  const { second } = phone.app.settings.settings.actions;
  const start = (prompt: string, own_args = second.args) =>
    phone.call("create_session", {
      folder: world.project,
      agent: "own",
      surface: "terminal",
      prompt,
      own_args,
    });
  await start("second");
  await expect.poll(() => world.exists("given") && world.read("given")).toBe("-e KEY=s3cret-second\n");
  await expect(start("Neither")).rejects.toThrow("Nothing was started");

  const save = (name: string, action: typeof second | null) => ({ type: "action" as const, name, action });
  const edited = { ...second, prompt: "Edited" };
  await phone.call("change_settings", { changes: [save("second", edited), save("first", null)] });
  await phone.call("change_settings", { changes: [save("second", null), save("third", edited)] });
  const changes = [save("third", { ...edited, args: `${second.args} -v` })];
  await expect(phone.call("change_settings", { changes })).rejects.toThrow("Nothing was saved");
  expect(parse(world.read(world.settingsFile)).actions).toEqual({
    third: { agent: "own", prompt: "Edited", args: "-e KEY=s3cret-second" },
  });
  expect(leaks(heard)).toEqual([]);
});
