// What each device may do, and how soon it may no longer.

import { once } from "node:events";
import { connect } from "node:tls";
import { buffer } from "node:stream/consumers";
import { parse } from "smol-toml";
import { type Access, ACCESS_NEEDED, CLOSE_REVOKED, type Commands } from "../../ui/src/generated/host.ts";
import { Inbox } from "../support/inbox.ts";
import { AGENTS, type Client, expect, test } from "../support/index.ts";
import { Terminal } from "../support/terminal.ts";
import { plan, start } from "../workers/support.ts";
import { asking, knock, LENIENT, pair } from "./support.ts";

const LEVELS: Access[] = ["agent", "view", "approve", "control", "owner"];
const COMMANDS = Object.keys(ACCESS_NEEDED) as (keyof Commands)[];
const FORBIDDEN = { code: "forbidden" };

/** A call is admitted before its parameters are read, so with these it is `forbidden` or `invalid`, and never runs. */
const probe = (client: Client, command: keyof Commands) =>
  client.call(command, 7 as never).catch((error) => error.code);

for (const access of ["view", "approve", "control"] as const) {
  test(`every command of the table, from a device that may ${access}`, async ({ world }) => {
    const phone = await (await pair(world, access)).connect();
    const allowed = COMMANDS.filter((name) => LEVELS.indexOf(ACCESS_NEEDED[name]) <= LEVELS.indexOf(access));
    for (const command of COMMANDS) {
      expect(await probe(phone, command), command).toBe(allowed.includes(command) ? "invalid" : "forbidden");
    }
    expect(phone.info.capabilities.toSorted()).toEqual(allowed.toSorted());

    // Whatever the table says.
    expect(
      allowed.filter((name) => /pairing|_devices|(set|revoke)_device|serve_web|stop_host/.test(name)),
    ).toEqual([]);
    expect(allowed.includes("answer_request")).toBe(access !== "view");
    const steering = /_mode$|full_access|^change_|^create_|^send_|^write_|^tell_|trust|waive/;
    expect(allowed.some((name) => steering.test(name))).toBe(access === "control");
  });
}

test("every command of the table, with no token or the other port's", async ({ world }) => {
  const { url, token } = await pair(world, "control");
  const { host, hostname, port } = new URL(url);
  for (const command of COMMANDS) {
    // The call follows the request at once, as a masked text frame.
    const call = Buffer.from(JSON.stringify({ id: 0, command, params: {} }));
    const socket = connect({ host: hostname, port: Number(port), ...LENIENT });
    socket.write(
      `GET /ws HTTP/1.1\r\nHost: ${host}\r\nConnection: Upgrade, close\r\nUpgrade: websocket\r\n` +
        `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${"A".repeat(22)}==\r\n\r\n`,
    );
    socket.write(Buffer.from([0x81, 0x80 | call.length, 0, 0, 0, 0, ...call]));
    expect(String(await buffer(socket)), command).toMatch(/^HTTP\/1.1 401 [^{]*\{"code":"forbidden"[^{]*\}$/);
  }
  expect(await knock(url, world.host!.token)).toBe(401);
  expect(await knock(`http://127.0.0.1:${world.host!.port}`, token)).toBe(401);
  expect(await knock(url, token)).toBe("open");
});

test("keys that are sent without a call need full control too", async ({ world }) => {
  const shell = await world.terminal();
  for (const access of ["view", "approve", "control"] as const) {
    const phone = await (await pair(world, access)).connect();
    phone.socket.send(Buffer.from(`\x02${shell.id}\0touch ${access}\r`));
    await phone.call("list_sessions");
  }
  await expect.poll(() => world.exists("control")).toBe(true);
  expect([world.exists("view"), world.exists("approve")]).toEqual([false, false]);
});

test("the commands that are open to agents give a limited device no way into a chat", async ({ world }) => {
  const { id: session } = await world.chat({ agent: "claude", mode: "bypass" });
  const phone = await (await pair(world, "approve")).connect();
  const params = { session, text: "Go", prompt: "Go", input: "{}", unattended: false, own_task: false };
  const open = COMMANDS.filter(
    (name) => ACCESS_NEEDED[name] === "agent" && !["hello", "check_call"].includes(name),
  );
  expect(open).toContain("message_chat");
  for (const command of open)
    await expect(phone.call(command, params as never), command).rejects.toMatchObject(FORBIDDEN);
});

for (const agent of AGENTS) {
  test(`two devices answer ${agent} at once, and exactly one wins`, async ({ world }) => {
    const phones = [
      await (await pair(world, "approve")).connect(),
      await (await pair(world, "approve")).connect(),
    ];
    const { chat, request } = await asking(world, agent);
    const answers = [{ type: "allow_once" }, { type: "deny", note: null }] as const;
    const outcomes = await Promise.all(
      phones.map((phone, at) =>
        phone.call("answer_request", { ...request, answer: answers[at] }).then(
          () => "won",
          (error) => error.code,
        ),
      ),
    );
    expect(outcomes.toSorted()).toEqual(["already_answered", "won"]);
    await chat.turnEnded();
    expect(chat.bodies("request")).toMatchObject([{ outcome: { answer: answers[outcomes.indexOf("won")] } }]);
    expect(world.exists("made") && world.read("made")).toBe(outcomes[0] === "won" && "ran\n");
  });
}

test("a limited device's answer covers one request, and loosens no mode", async ({ world }) => {
  const phone = await (await pair(world, "approve")).connect();
  const { chat, request } = await asking(world);
  const always = { type: "allow_always" as const, rules: ["Bash"], scope: "user" as const };
  for (const answer of [always, { type: "allow_session" as const }]) {
    await expect(phone.call("answer_request", { ...request, answer })).rejects.toMatchObject(FORBIDDEN);
  }
  await phone.call("claim_notification", request);
  expect(await chat.client.call("claim_notification", request)).toBe(true);
  await phone.call("answer_request", { ...request, answer: { type: "allow_once" } });
  await chat.turnEnded();
  expect([world.read("made"), world.exists(world.settingsFile)]).toEqual(["ran\n", false]);

  world.writeSettings('[permission]\nallow = ["mcp__reins__start_worker"]\n');
  const inbox = await Inbox.watch(phone);
  await plan(world, "Lead", start("Looser", { mode: "bypass" }));
  await chat.send("Lead");
  const looser = await inbox.next();
  await expect(inbox.answer(looser, { type: "allow_once" })).rejects.toThrow("looser mode");
  await inbox.answer(looser, { type: "deny", note: null });
  await chat.turnEnded();
  expect(await phone.call("list_sessions")).toHaveLength(1);
});

test("a shell is hidden from a limited device, and pairs nothing for a device that types in it", async ({
  world,
}) => {
  const shell = await world.terminal();
  await expect(
    Terminal.watch(await (await pair(world, "approve")).connect(), shell.id),
  ).rejects.toMatchObject(FORBIDDEN);
  await shell.submit(`${world.cli} devices`);
  await shell.shows("LAST SEEN");

  const phone = await (await pair(world, "control")).connect();
  await (await Terminal.watch(phone, shell.id)).submit(`${world.cli} serve`);
  await shell.shows("A paired device has used this terminal");
  const prompt = `${world.cli} pair --json`;
  const own = await phone.call("create_session", {
    folder: world.project,
    agent: "shell",
    surface: "terminal",
    prompt,
  });
  await (await Terminal.watch(phone, own.id)).shows("A paired device has used this terminal");
});

test("limiting or revoking a device closes its sockets at once, with their streams and calls", async ({
  world,
}) => {
  const [device, other] = [await pair(world, "control"), await pair(world, "view", "Other")];
  const [desk, bystander] = [await world.client(), await other.connect()];
  const { chat, request } = await asking(world);
  let phone = await device.connect();
  const waiting = expect(phone.call("await_chat", { session: chat.id })).rejects.toMatchObject({
    code: "disconnected",
  });
  let closed = once(phone.socket, "close");
  expect(await world.reins(["devices", "limit", device.id, "view"])).toMatchObject({ code: 0 });
  expect((await closed)[0]).not.toBe(CLOSE_REVOKED);
  await waiting;
  const allow = { ...request, answer: { type: "allow_once" as const } };
  await expect((await device.connect()).call("answer_request", allow)).rejects.toMatchObject(FORBIDDEN);

  // This one reads nothing, so it does not know that it was closed, and goes on sending.
  await desk.call("set_device_access", { device: device.id, access: "approve" });
  phone = await device.connect();
  closed = once(phone.socket, "close");
  phone.socket.pause();
  await desk.call("revoke_device", { device: device.id });
  const late = expect(phone.call("answer_request", allow)).rejects.toMatchObject({ code: "disconnected" });
  await desk.call("rename_session", { session: chat.id, title: "Afterwards" });
  await bystander.sessionWhere(chat.id, ({ title }) => title === "Afterwards");
  phone.socket.resume();
  await Promise.all([closed, late]);
  expect(phone.session(chat.id)?.title).toBe("Tidy up");
  expect([await desk.call("list_inbox"), await knock(device.url, device.token)]).toMatchObject([
    [request],
    401,
  ]);
});

test("no value of an agent's variables reaches a device, and its saves keep them", async ({ world }) => {
  world.env.INHERITED = "SECRET-inherited";
  const file = world.write(`${world.outside}/claude.json`, '{"env":{"KEY":"SECRET-file"}}');
  const settings = (key: string) => `[agents.claude]
env = { KEY = "${key}" }
command = "OTHER=SECRET-command claude"
args = "--append-system-prompt $INHERITED --settings ${file}"
[agents.codex]
args = "-c mcp_servers.a.env.key=SECRET-inline"
`;
  world.writeSettings(settings("SECRET-first"));
  const desk = await world.client();
  const phones = [];
  for (const access of ["view", "approve", "control"] as const)
    phones.push(await (await pair(world, access)).connect());
  const heard = phones.map(({ app }) => JSON.stringify(app));
  for (const { socket } of phones) socket.on("message", (data) => heard.push(String(data)));
  const ask = (client: Client) =>
    Promise.all([
      client.call("get_settings"),
      client.call("explain_launch", { request: { agent: "claude" } as never }),
      client.call("read_variables", { names: ["INHERITED"] }),
      client.call("read_launch_files", { paths: [file, world.settingsFile] }),
    ]);
  for (const answer of await ask(desk)) expect(JSON.stringify(answer)).toContain("SECRET");

  world.writeSettings(`mode = "auto"\n${settings("SECRET-second")}`);
  for (const phone of phones) await phone.until(() => phone.app.settings.settings.mode === "auto");
  const [{ settings: shown }, launch] = await ask(phones[2]);
  expect(launch.mode).toBe("auto");
  const { env, command } = shown.agents.claude;
  const variable = (name: string, value: string) => ({
    type: "agent_variable" as const,
    agent: "claude",
    name,
    value,
  });
  await phones[2].call("change_settings", {
    changes: [
      variable("KEY", env.KEY),
      { type: "agent_command", agent: "claude", command },
      variable("NEW", "1"),
    ],
  });
  for (const change of [
    variable("KEY", env.KEY.slice(1)),
    { type: "agent_command" as const, agent: "claude", command: `${command} -v` },
  ]) {
    await expect(phones[2].call("change_settings", { changes: [change] })).rejects.toThrow(
      "Nothing was saved",
    );
  }
  expect(parse(world.read(world.settingsFile))).toMatchObject({
    agents: { claude: { env: { KEY: "SECRET-second", NEW: "1" }, command: "OTHER=SECRET-command claude" } },
  });
  expect(heard.filter((text) => text.includes("SECRET"))).toEqual([]);
});
