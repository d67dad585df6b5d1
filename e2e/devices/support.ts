// Paired devices, for any test:
//
//   const phone = await pair(world, "approve");
//   const client = await phone.connect();
//   await phone.open(page); // with test.use(PHONE)

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import type { LookupFunction } from "node:net";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import WebSocket from "ws";
import type { DeviceAccess, HostError, Paired } from "../../ui/src/generated/host.ts";
import { type AgentId, Client, expect, run, type World } from "../support/index.ts";

/** A phone whose owner has accepted the generated certificate. */
export const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
  ignoreHTTPSErrors: true,
  userAgent: "Mozilla/5.0 (Linux; Android 16) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36",
};

/** Every name is this machine. */
const lookup: LookupFunction = (_, { all }, found) =>
  all ? found(null, [{ address: "127.0.0.1", family: 4 }]) : found(null, "127.0.0.1", 4);

export const LENIENT = { rejectUnauthorized: false, lookup };

export class PairedDevice {
  constructor(
    readonly id: string,
    /** Where it reaches the host. */
    readonly url: string,
    readonly token: string,
  ) {}

  connect() {
    return Client.connect(`${this.url}/#token=${this.token}`, LENIENT);
  }

  /** Opens the app as this device. */
  async open(page: Page, path = "") {
    await page.addInitScript(`if (origin === "${this.url}") localStorage["reins.token"] ??= "${this.token}"`);
    await page.goto(this.url + path);
  }
}

/** One at a time, since a new code ends the one before. */
export async function pair(world: World, access: DeviceAccess, name = "Phone") {
  const { device, code, entrance } = await (await world.client()).call("start_pairing", { access });
  const { status, token } = await exchange(entrance.url, code, name);
  expect(status).toBe(200);
  return new PairedDevice(device, entrance.url, token!);
}

export function exchange(url: string, code: string, name = "Phone") {
  return post(`${url}/pair`, JSON.stringify({ code, name }));
}

export async function post(url: string, body: string, headers: Record<string, string> = {}) {
  const sent = request(url, { method: "POST", agent: false, headers, ...LENIENT }).end(body);
  const response: IncomingMessage = (await once(sent, "response"))[0];
  const answer: Partial<Paired & HostError> = JSON.parse((await text(response)) || "{}");
  return { status: response.statusCode, ...answer };
}

/** The HTTP status with which a socket is refused, or "open". */
export function knock(url: string, token?: string, headers: Record<string, string> = {}, query = "") {
  const protocols = token === undefined ? ["reins"] : ["reins", `token.${token}`];
  const socket = new WebSocket(`${url.replace("http", "ws")}/ws${query}`, protocols, { headers, ...LENIENT });
  return new Promise((resolve) => {
    socket.on("error", (error: NodeJS.ErrnoException) => resolve(error.code));
    socket.on("open", () => resolve("open"));
    socket.on("unexpected-response", (_, response) => resolve(response.statusCode));
  }).finally(() => socket.terminate());
}

/** Waits for a line in the log of the world's `reins serve`. */
export function logs({ host }: World, words: string) {
  return host!.program.until(() => host!.program.stderr.includes(words), `the log to say "${words}"`);
}

/** A chat whose agent has asked to run a command that appends to `made`. */
export async function asking(world: World, agent: AgentId = "claude") {
  const chat = await world.chat({ agent, mode: "ask" });
  await world.model.script(run("echo ran >> made", { escalate: true }));
  await chat.send("Tidy up");
  const { position } = await chat.nextRequest();
  return { chat, request: { session: chat.id, position } };
}
