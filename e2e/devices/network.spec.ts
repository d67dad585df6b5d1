// TLS, a proxy, and clients that misbehave.

import { once } from "node:events";
import { statSync } from "node:fs";
import { connect, createServer } from "node:net";
import * as tls from "node:tls";
import { expect, test, type World } from "../support/index.ts";
import { freePort } from "../support/ports.ts";
import { listen, makeCertificate, startProxy } from "./servers.ts";
import { exchange, knock, LENIENT, logs, pair, post } from "./support.ts";

const OWN = '[devices]\nname = "desk.test"\ncertificate = "own.crt"\nkey = "own.key"\n';

const ends = (url: string) => ({ host: new URL(url).hostname, port: Number(new URL(url).port) });
const listed = async (world: World) => (await world.client()).call("list_devices");

/** Verifies the certificate if it is given one to trust. */
async function fingerprintAt(url: string, ca?: string) {
  const socket = tls.connect({ ...ends(url), ...LENIENT, ca, rejectUnauthorized: !!ca });
  await once(socket, "secureConnect");
  const { fingerprint256 } = socket.getPeerCertificate();
  socket.destroy();
  return fingerprint256;
}

test("off loopback there is only TLS, with the certificate whose fingerprint is shown", async ({ world }) => {
  const { url, token } = await pair(world, "view");
  expect((await world.reins(["devices"])).stderr).toContain(await fingerprintAt(url));
  expect(await knock(url.replace("https", "http"), token)).toMatch(/^(HPE_|ECONNRESET)/);
  await logs(world, "no TLS handshake");
});

test("the user's certificate is used, and renewed without a restart", async ({ world }) => {
  const first = makeCertificate(world, "desk.test");
  world.writeSettings(OWN);
  const device = await pair(world, "view");
  const phone = await device.connect();
  expect(await fingerprintAt(device.url, first.cert)).toBe(first.fingerprint);
  expect(await phone.call("get_own_device")).toMatchObject({ generated: false });

  const second = makeCertificate(world, "desk.test", "next");
  const saved = (pem: string) => `\ufeff${pem.replaceAll("\n", "\r\n")}`;
  world.write(`${world.reinsHome}/own.crt`, saved(second.cert));
  expect(await fingerprintAt(device.url, first.cert)).toBe(first.fingerprint);
  expect((await listed(world)).problem).toContain("the key does not belong");
  world.write(`${world.reinsHome}/own.key`, saved(second.key));
  expect(await fingerprintAt(device.url, second.cert)).toBe(second.fingerprint);
  expect(await listed(world)).toMatchObject({
    problem: null,
    entrance: { fingerprint: second.fingerprint },
    devices: [{ connected: true }],
  });
});

test("settings that cannot work name their cause, and open neither a port nor a code", async ({ world }) => {
  makeCertificate(world, "desk.test");
  makeCertificate(world, "other.test", "other");
  const taken = await listen(createServer());
  for (const [settings, cause] of [
    ["[devices", "line 1"],
    [OWN.replace("own.crt", "gone.crt"), `Cannot read ${world.reinsHome}/gone.crt`],
    [OWN.replace("own.crt", "own.key"), "holds no PEM certificate"],
    [OWN.replace("own.key", "own.crt"), "holds no PEM private key"],
    [OWN.replace("own.key", "other.key"), "the key does not belong"],
    [OWN.replaceAll("own.", "other."), "not for desk.test"],
    ['[devices]\ncertificate = "own.crt"', "`key`"],
    ['[devices]\naddress = "everywhere"', "`address`"],
    ['[devices]\nadress = "127.0.0.1"', "unknown key"],
    ['[devices]\nname = "https://desk.test"', "`name`"],
    ["[devices]\nport = 70000", "`port`"],
    [`[devices]\naddress = "127.0.0.1"\nport = ${taken}`, `Cannot listen for devices on 127.0.0.1:${taken}`],
    ['[devices]\nproxy_url = "http://reins.test"', "`proxy_url`"],
    ['[devices]\nproxy_url = "https://reins.test/app"', "`proxy_url`"],
  ]) {
    world.writeSettings(settings);
    const desk = await world.client();
    await expect(desk.call("start_pairing", { access: "view" }), settings).rejects.toThrow(cause);
    expect(await listed(world)).toMatchObject({ awaited: null, entrance: null });
  }
});

test("the port follows a change of settings", async ({ world }) => {
  const { url, token } = await pair(world, "view");
  const port = await freePort();
  world.writeSettings(`[devices]\naddress = "127.0.0.1"\nport = ${port}\n`);
  await expect.poll(() => knock(`https://127.0.0.1:${port}`, token)).toBe("open");
  expect(await knock(url, token)).toBe("ECONNREFUSED");
});

test("a port that is taken when the host starts is reported, and opened once it is free", async ({
  world,
}) => {
  const { url, token } = await pair(world, "view");
  await world.stop();
  const squatter = createServer().listen(ends(url)).unref();
  await once(squatter, "listening");
  await world.serve();
  expect((await listed(world)).problem).toContain(`Cannot listen for devices on 0.0.0.0:${ends(url).port}`);
  squatter.close();
  await expect.poll(() => knock(url, token)).toBe("open");
});

for (const rewriteHost of [false, true]) {
  test(`behind a proxy that ${rewriteHost ? "rewrites" : "keeps"} the Host, only a device's token opens`, async ({
    world,
  }) => {
    const proxy = await startProxy(world, { rewriteHost });
    world.writeSettings(proxy.settings);
    const device = await pair(world, "approve");
    const { entrance } = await listed(world);
    expect(entrance).toEqual({
      url: proxy.url,
      listening: `127.0.0.1:${proxy.port}`,
      fingerprint: null,
      generated: false,
    });
    expect((await device.connect()).info.capabilities).not.toContain("send_message");
    expect(proxy.log).toEqual(["/pair", "/ws"]);

    const behind = `http://127.0.0.1:${proxy.port}`;
    for (const url of [proxy.url, behind]) expect(await knock(url, world.host!.token)).toBe(401);
    for (const origin of ["https://site.test", behind])
      expect(await knock(proxy.url, device.token, { origin })).toBe(403);
    expect(await knock(behind, device.token, { host: "site.test" })).toBe(403);
  });
}

test("a foreign Host or Origin, and an oversized or malformed request, are refused and logged", async ({
  world,
}) => {
  const device = await pair(world, "approve");
  const { url, token } = device;
  const { code } = await (await world.client()).call("start_pairing", { access: "view" });
  const rebound = `site.test:${ends(url).port}`;
  const foreign: Record<string, string>[] = [
    { origin: "https://site.test" },
    { origin: "null" },
    { origin: url.replace("https", "http") },
    { host: rebound, origin: `https://${rebound}` },
  ];
  for (const headers of foreign) {
    expect(await knock(url, token, headers)).toBe(403);
    expect(await post(`${url}/pair`, JSON.stringify({ code, name: "" }), headers)).toMatchObject({
      status: 403,
    });
  }
  await logs(world, "foreign Host or Origin");
  for (const body of ["", "{", JSON.stringify({ code, name: "x".repeat(5000) })]) {
    expect(await post(`${url}/pair`, body)).toMatchObject({ status: 400 });
  }
  await logs(world, "malformed request to pair");
  expect(await exchange(url, code)).toMatchObject({ status: 200 });

  // The head of a frame is enough: none of what it announces is waited for.
  for (const [client, bytes] of [
    [await device.connect(), (1 << 20) + 1],
    [await world.host!.connect(), (64 << 20) + 1],
  ] as const) {
    const head = Buffer.from([0x81, 0xff, ...Array(12).fill(0)]);
    head.writeUInt32BE(bytes, 6);
    Reflect.get(client.socket, "_socket").write(head);
    expect((await once(client.socket, "close"))[0]).toBe(1009);
  }
  await logs(world, "oversized frame");
});

test("a flood of attempts is cut short, fills no log, and locks no device out", async ({ world }) => {
  const device = await pair(world, "view");
  const desk = await world.client();
  await desk.call("start_pairing", { access: "control" });
  const statuses = [];
  for (let attempt = 0; attempt < 100; attempt++) {
    statuses.push((await exchange(device.url, `${attempt}`)).status);
    expect(await knock(device.url, `wrong${attempt}`)).toBe(401);
  }
  expect(statuses).toEqual([...Array(10).fill(401), ...Array(90).fill(429)]);
  await device.connect();
  await pair(world, "view");
  await logs(world, "flood of pairing attempts");
  expect(world.host!.program.stderr.match(/Refused/g)).toHaveLength(15);
});

test("connections that say nothing neither pile up nor hold up a device", async ({ world }) => {
  const device = await pair(world, "view");
  const before = await device.connect();
  const idle = Array.from({ length: 200 }, () =>
    connect(ends(device.url))
      .on("error", () => {})
      .resume(),
  );
  const open = () => idle.filter((socket) => !socket.closed).length;
  await logs(world, "too many connections");
  await device.connect();
  await expect.poll(open, { intervals: [20] }).toBeLessThan(100);
  // Their time is not up yet, so the limit is what closed the others.
  expect(open()).toBeGreaterThan(0);

  const slow = tls
    .connect({ ...ends(device.url), ...LENIENT })
    .on("error", () => {})
    .resume();
  slow.write("GET / HTTP/1.1\r\n");
  idle.push(slow);
  await expect.poll(open).toBe(0);
  expect(await before.call("list_sessions")).toEqual([]);
});

test("host.log starts again at a megabyte, and keeps the part before", async ({ world }) => {
  const log = world.write(`${world.reinsHome}/host.log`, "An old line\n".repeat(100_000));
  const { link, code } = JSON.parse((await world.reins(["pair", "--json"])).stdout);
  await exchange(new URL(link).origin, code);
  expect(world.read(log)).toMatch(/^\S+ +INFO Paired "Phone".*\n$/);
  expect(statSync(`${log}.1`).size).toBe(1_200_000);
});
