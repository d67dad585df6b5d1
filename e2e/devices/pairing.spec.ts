// Codes, tokens, and when the host listens.

import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import jsQR from "jsqr";
import { CLOSE_REVOKED, type DeviceList } from "../../ui/src/generated/host.ts";
import { expect, KEYS, run, test, type World } from "../support/index.ts";
import { exchange, knock, logs, pair, PairedDevice } from "./support.ts";

const listed = async (world: World): Promise<DeviceList> =>
  JSON.parse((await world.reins(["devices", "--json"])).stdout);

/** Reads a QR code that is drawn with half blocks. */
function scan(text: string) {
  const lines = text.split("\n").filter((line) => /^[ █▀▄]{21,}$/.test(line));
  const [width, height] = [lines[0].length * 4, lines.length * 8];
  const pixels = new Uint8ClampedArray(width * height * 4).map((_, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    return (y % 8 < 4 ? "█▀" : "█▄").includes(lines[y >> 3][x >> 2]) ? 0 : 255;
  });
  return jsQR(pixels, width, height)?.data;
}

test("`reins pair` shows a QR code that pairs one device, whose token is stored hashed", async ({
  world,
}) => {
  expect(await listed(world)).toEqual({ devices: [], awaited: null, entrance: null, problem: null });
  const pairing = world.start([world.cli, "pair", "--access", "view"]);
  const [, url, code] = await pairing.prints(/open (\S+) and type (\S+)\n/);
  expect(scan(pairing.stdout)).toBe(`${url}/#pair=${code}`);
  expect(url).toMatch(/^https:\/\/(?!127\.)[\d.]+:\d+$/);

  const typed = code.toLowerCase().replace("-", " ");
  const answers = await Promise.all([typed, typed, typed].map((code) => exchange(url, code, " Kitchen\n")));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  expect(await pairing.finished()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Paired Kitchen"),
  });

  const token = answers.find((answer) => answer.token)!.token!;
  await new PairedDevice("", url, token).connect();
  expect((await listed(world)).devices).toMatchObject([{ name: "Kitchen", access: "view", connected: true }]);
  expect((await world.reins(["devices"])).stdout).toMatch(/view +connected +off +Kitchen/);
  const files = readdirSync(world.reinsHome).map((name) => `${world.reinsHome}/${name}`);
  const stored = Buffer.concat(files.filter((it) => statSync(it).isFile()).map((it) => readFileSync(it)));
  expect(["Kitchen", token, code].map((text) => stored.includes(text))).toEqual([true, false, false]);
});

test("a host stays up for a device, also after a restart, and ends when it is revoked", async ({ world }) => {
  const { link, code, fingerprint } = JSON.parse((await world.reins(["pair", "--json"])).stdout);
  const { origin } = new URL(link);
  const { token } = await exchange(origin, code);
  await world.stop();
  expect(await knock(origin, token)).toBe("ECONNREFUSED");

  expect((await listed(world)).entrance).toMatchObject({ url: origin, fingerprint, generated: true });
  const phone = await new PairedDevice("", origin, token!).connect();
  const closed = once(phone.socket, "close");
  expect(await world.reins(["devices", "revoke", "phone"])).toMatchObject({ code: 0 });
  expect((await closed)[0]).toBe(CLOSE_REVOKED);
  await expect.poll(() => world.processes()).toEqual([]);
  expect(await world.reins(["devices", "revoke", "phone"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no device"),
  });
});

test("the port closes when the only code expires or is cancelled", async ({ world }) => {
  await world.serve();
  const brief = await world.reins(["pair", "--for", "1"]);
  expect(brief).toMatchObject({ code: 1, stderr: expect.stringContaining("no device was paired") });
  expect(await knock(/open (\S+)/.exec(brief.stdout)![1])).toBe("ECONNREFUSED");

  const terminal = world.inTerminal([world.cli, "pair"]);
  await terminal.shows("Ctrl-C cancels");
  const { url } = (await listed(world)).entrance!;
  expect(await knock(url)).toBe(401);
  await terminal.type(KEYS.ctrlC);
  expect([await terminal.exited(), await knock(url)]).toEqual([130, "ECONNREFUSED"]);
  expect((await world.reins(["pair", "--for", "301"])).stderr).toContain("1 to 300 seconds");
});

test("a wrong, replaced, used or expired code is refused with its cause, and logged", async ({ world }) => {
  const { url } = await pair(world, "view");
  const desk = await world.client();
  const refused = async (code: string, kind: string) => {
    expect(await exchange(url, code)).toMatchObject({ status: 401, message: expect.stringContaining(kind) });
    await logs(world, `${kind} pairing code`);
  };
  const replaced = await desk.call("start_pairing", { access: "view" });
  const { code } = await desk.call("start_pairing", { access: "view" });
  for (const wrong of ["", code.slice(0, -1), `${code}0`, replaced.code]) await refused(wrong, "wrong");
  expect(await exchange(url, code)).toMatchObject({ status: 200 });
  await refused(code, "used");

  const brief = await desk.call("start_pairing", { access: "view", seconds: 1 });
  await expect.poll(async () => (await desk.call("list_devices")).awaited).toBeNull();
  await refused(brief.code, "expired");
  expect((await desk.call("list_devices")).devices).toHaveLength(2);
});

test("an agent can neither make a code nor use a code or a device's token", async ({ world }) => {
  const { url, token } = await pair(world, "control");
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  const { code } = await chat.client.call("start_pairing", { access: "control" });
  const script = world.write(
    `${world.outside}/tries.cjs`,
    `const ask = (path, options, body) => new Promise((done) => require("https")
       .request("${url}" + path, { rejectUnauthorized: false, ...options }, (r) => done(r.resume().statusCode)).end(body));
     Promise.all([
       ask("/pair", { method: "POST" }, JSON.stringify({ code: "${code}", name: "Agent" })),
       ask("/ws", { headers: { authorization: "Bearer ${token}" } }),
     ]).then((statuses) => console.log(...statuses));`,
  );
  await world.model.script(run(`(reins pair --json; reins devices; node ${script}) > said 2>&1`));
  await chat.turn();
  expect(world.read("said")).toMatch(/^(reins: An agent may not do this.*\n){2}403 403\n$/);
  await logs(world, "inside an agent's session");
  expect(await chat.client.call("list_devices")).toMatchObject({
    devices: [{ name: "Phone" }],
    awaited: null,
  });
});
