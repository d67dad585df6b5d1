// What stands around a host in these tests, all on loopback: certificates, a TLS proxy and a push service.

import { execFileSync } from "node:child_process";
import * as crypto from "node:crypto";
import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import type { World } from "../support/index.ts";
import { freePort } from "../support/ports.ts";
import { requireProgram } from "../support/programs.ts";
import { Observed } from "../support/waiting.ts";

/** Writes FILE.crt and FILE.key beside the settings. */
export function makeCertificate(world: World, name: string, file = "own") {
  const path = `${world.reinsHome}/${file}`;
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}
    -addext subjectAltName=DNS:${name} -keyout ${path}.key -out ${path}.crt`;
  execFileSync(requireProgram("openssl"), words.split(/\s+/), { stdio: "pipe" });
  const [cert, key] = [world.read(`${path}.crt`), world.read(`${path}.key`)];
  return { cert, key, fingerprint: new crypto.X509Certificate(cert).fingerprint256 };
}

/** Gives the port. The server does not keep the test's process alive. */
export async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return (server.address() as AddressInfo).port;
}

/** Ends TLS for https://reins.test:PORT, as `tailscale serve` does, and logs each URL. */
export async function startProxy(world: World, { rewriteHost = false, sockets = true } = {}) {
  const [port, log] = [await freePort(), [] as string[]];
  function forwarded(request: http.IncomingMessage) {
    log.push(request.url!);
    return { ...request.headers, ...(rewriteHost && { host: `127.0.0.1:${port}` }) };
  }
  const server = https.createServer(makeCertificate(world, "reins.test", "proxy"), (request, response) => {
    const options = { host: "127.0.0.1", port, path: request.url, method: request.method, agent: false };
    const onward = http.request({ ...options, headers: forwarded(request) }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.writeHead(502).end()));
  });
  server.on("upgrade", (request, socket: Socket) => {
    if (!sockets) return void socket.destroy();
    const headers = Object.entries(forwarded(request)).map(([name, value]) => `${name}: ${value}\r\n`);
    const onward = connect(port, "127.0.0.1");
    onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.on("error", () => onward.destroy()).pipe(onward);
    onward.on("error", () => socket.destroy()).pipe(socket);
  });
  const url = `https://reins.test:${await listen(server)}`;
  return { url, port, log, settings: `[devices]\nproxy_url = "${url}"\nport = ${port}\n` };
}

export interface Push {
  path: string;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
  at: number;
}

/** A push service, and the browser behind it, written from the RFCs. */
export class PushService extends Observed {
  url!: string;
  readonly received: Push[] = [];
  /** The statuses of the next answers. After them, 201. */
  readonly statuses: number[] = [];
  #key = crypto.createECDH("prime256v1");
  #publicKey = this.#key.generateKeys();
  #auth = crypto.randomBytes(16);

  static async start() {
    const service = new PushService();
    const server = http.createServer(async (request, response) => {
      const body = await buffer(request);
      service.received.push({ path: request.url!, headers: request.headers, body, at: Date.now() });
      response.writeHead(service.statuses.shift() ?? 201, { location: "/elsewhere" }).end();
      service.changed();
    });
    service.url = `http://127.0.0.1:${await listen(server)}`;
    return service;
  }

  target(path = "/phone") {
    const [p256dh, auth] = [this.#publicKey, this.#auth].map((bytes) => bytes.toString("base64url"));
    return { endpoint: this.url + path, p256dh, auth };
  }

  push(index: number) {
    return this.until(() => this.received[index], `push ${index}`);
  }

  /** RFC 8291 and RFC 8188, for a message of one record. */
  decrypt({ body }: Push) {
    const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number) =>
      Buffer.from(crypto.hkdfSync("sha256", secret, salt, info, bytes));
    const [salt, sender] = [body.subarray(0, 16), body.subarray(21, 21 + body[20])];
    const record = body.subarray(21 + sender.length);
    if (record.length > body.readUInt32BE(16)) throw new Error("The record is longer than its stated size.");
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), this.#publicKey, sender]);
    const secret = derive(this.#key.computeSecret(sender), this.#auth, info, 32);
    const key = derive(secret, salt, "Content-Encoding: aes128gcm\0", 16);
    const nonce = derive(secret, salt, "Content-Encoding: nonce\0", 12);
    const cipher = crypto.createDecipheriv("aes-128-gcm", key, nonce).setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }

  protected describe() {
    return JSON.stringify(this.received.map(({ path, headers }) => ({ path, headers })));
  }
}

/** RFC 8292: the token's header and claims, once its signature has been checked against the key beside it. */
export function verifyVapid({ headers }: Push) {
  const [, header, claims, signature, key] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(
    headers.authorization!,
  )!;
  const bytes = (text: string) => Buffer.from(text, "base64url");
  const [x, y] = [1, 33].map((from) => bytes(key).toString("base64url", from, from + 32));
  const signer = crypto.createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${header}.${claims}`);
  if (!crypto.verify("sha256", signed, { key: signer, dsaEncoding: "ieee-p1363" }, bytes(signature)))
    throw new Error("The VAPID signature is wrong.");
  return { key, ...JSON.parse(bytes(header).toString()), ...JSON.parse(bytes(claims).toString()) };
}
