// Web Push, to a service on loopback that decrypts it.

import { createServer } from "node:https";
import { expect, run, test, type World } from "../support/index.ts";
import { listen, makeCertificate, PushService, verifyVapid } from "./servers.ts";
import { asking, logs, pair } from "./support.ts";

async function subscribed(world: World, more = "") {
  const service = await PushService.start();
  world.writeSettings(`[devices]\npush_service = "${service.url}"\n${more}`);
  const device = await pair(world, "view");
  const phone = await device.connect();
  await phone.call("set_push_target", { target: service.target() });
  return { service, device, phone, desk: await world.client() };
}

test("a request is pushed, encrypted and signed, with a key that outlives a restart", async ({ world }) => {
  const { service, phone } = await subscribed(world, "push_after_seconds = 3600");
  const { push_key } = await phone.call("get_own_device");
  await world.restart();
  const { chat } = await asking(world);
  const push = await service.push(0);
  expect(JSON.parse(service.decrypt(push))).toEqual({
    title: "Claude needs you",
    body: "Tidy up",
    tag: chat.id,
  });
  expect(JSON.stringify(push.headers) + push.body).not.toMatch(/echo|Tidy|Claude/);
  expect(push.headers).toMatchObject({ "content-encoding": "aes128gcm", ttl: "14400", urgency: "high" });
  const token = verifyVapid(push);
  expect(token).toMatchObject({
    key: push_key,
    alg: "ES256",
    aud: service.url,
    sub: "mailto:reins@example.com",
  });
  expect(token.exp - push.at / 1000).toBeCloseTo(14_400, -2);
});

test("someone at the desk gets no push for what they answer, and a late one for what they leave", async ({
  world,
}) => {
  const { service, desk } = await subscribed(world, "push_after_seconds = 4");
  const chat = await world.chat({ agent: "claude", mode: "ask" });
  await world.model.script(run("touch answered"));
  await desk.call("report_presence", { present: true });
  await chat.turn("Go", { type: "allow_once" });

  const left = await asking(world);
  const [{ asked }] = await desk.call("list_inbox");
  const push = await service.push(0);
  expect(JSON.parse(service.decrypt(push)).tag).toBe(left.chat.id);
  expect(push.at - asked).toBeGreaterThanOrEqual(4000);
});

test("a turn that ends with nobody at the desk is pushed, unless it has been seen", async ({ world }) => {
  const { service, desk } = await subscribed(world);
  const seen = await world.chat({ agent: "claude" });
  await seen.turn("Seen");
  await desk.call("mark_read", { session: seen.id });
  const chat = await world.chat({ agent: "claude" });
  await chat.turn("Count the herons");
  const words = { title: "Claude has finished", body: "Count the herons", tag: chat.id };
  expect(JSON.parse(service.decrypt(await service.push(0)))).toEqual(words);
});

test("a busy service is tried again, a redirect shows as a refusal, and a gone subscription is dropped", async ({
  world,
}) => {
  const { service, phone, desk } = await subscribed(world);
  const devices = async () => (await desk.call("list_devices")).devices;
  service.statuses.push(503, 303, 201, 410);
  await asking(world);
  await logs(world, "answered 303");
  await phone.call("set_push_target", { target: service.target() });
  expect(await devices()).toMatchObject([{ push: false, push_problem: expect.stringContaining("303") }]);
  await asking(world);
  await expect.poll(devices).toMatchObject([{ push: true }]);
  await asking(world);
  await expect.poll(devices).toMatchObject([{ push: false }]);
  expect(service.received.map(({ path }) => path)).toEqual(Array(4).fill("/phone"));
});

test("a device cannot have the host post anywhere else, nor once it is revoked", async ({ world }) => {
  const { service, device, phone, desk } = await subscribed(world);
  const local = await PushService.start();
  for (const [target, cause] of [
    [local.target(), "does not know the push service"],
    [{ ...local.target(), endpoint: local.url.replace("http", "https") }, "does not know the push service"],
    [
      { ...local.target(), endpoint: `${service.url}@${new URL(local.url).host}/` },
      "does not know the push service",
    ],
    [{ ...local.target(), endpoint: "not a URL" }, "https"],
    [{ ...service.target(), p256dh: "AAAA" }, "malformed"],
    [{ ...service.target(), auth: "" }, "malformed"],
  ] as const) {
    await expect(phone.call("set_push_target", { target })).rejects.toThrow(cause);
  }
  await (
    await (await pair(world, "view")).connect()
  ).call("set_push_target", { target: service.target("/kept") });
  await desk.call("revoke_device", { device: device.id });
  await asking(world);
  await asking(world);
  await service.push(1);
  expect([...service.received, ...local.received].map(({ path }) => path)).toEqual(["/kept", "/kept"]);
});

test("nothing is posted to an https service whose certificate is not trusted", async ({ world }) => {
  const server = createServer(makeCertificate(world, "localhost"));
  const endpoint = `https://localhost:${await listen(server)}`;
  world.writeSettings(`[devices]\npush_service = "${endpoint}"\n`);
  const phone = await (await pair(world, "view")).connect();
  await phone.call("set_push_target", { target: { ...(await PushService.start()).target(), endpoint } });
  await asking(world);
  await logs(world, "invalid peer certificate");
});
