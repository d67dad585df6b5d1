import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { expect, run, write } from "../support/index.ts";
import { test } from "./support.ts";

const BUDGET = 250_000;

/** Counts what the page's requests take on the wire, headers included, and its socket's frames. */
function meter(page: Page) {
  const sizes: Promise<number>[] = [];
  let frames = 0;
  page.on("request", (request) => {
    sizes.push(request.sizes().then((sizes) => sizes.responseBodySize + sizes.responseHeadersSize));
  });
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => (frames += Buffer.byteLength(payload))),
  );
  return async () => {
    await page.evaluate(() => document.fonts.ready);
    const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size, frames);
    test.info().annotations.push({ type: "bytes", description: `${total}` });
    return total;
  };
}

test("the first load, through pairing and up to an inbox that can be answered, is within its budget", async ({
  phone,
  page,
  world,
}) => {
  for (const step of [run("touch made"), write(world.path("sum.rs"), "fn sum() {}\n")]) {
    const chat = await world.chat({ agent: "claude" });
    await world.model.script(step);
    await chat.send("Go");
    await chat.nextRequest();
  }
  const bytes = meter(page);
  await phone.pair();
  await expect(phone.button("Allow once", phone.region("Write this file?"))).toBeEnabled();
  expect(await bytes()).toBeLessThanOrEqual(BUDGET);
});

test("a client that does not take Brotli gets the same file plain", async ({ world }) => {
  const { port } = await world.serve();
  async function fetch(accepted?: string) {
    const headers = accepted ? { "accept-encoding": accepted } : {};
    const response: IncomingMessage = (await once(get({ host: "127.0.0.1", port, headers }), "response"))[0];
    return { encoding: response.headers["content-encoding"], body: await buffer(response) };
  }
  const packed = await fetch("gzip, BR;q=0.5");
  expect(packed.encoding).toBe("br");
  const body = brotliDecompressSync(packed.body);
  expect(body.toString()).toContain("<title>Reins</title>");
  for (const accepted of [undefined, "gzip, deflate", "br;q=0", "brr"])
    expect(await fetch(accepted)).toEqual({ encoding: undefined, body });
});

test("the browser takes the manifest, and each icon has the size that it states", async ({ phone, page }) => {
  await phone.open();
  const browser = await page.context().newCDPSession(page);
  const { errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const icons: { src: string; sizes: string; purpose?: string }[] = JSON.parse(data!).icons;
  expect(icons.map(({ purpose }) => purpose)).toContain("maskable");
  const apple = (await page.locator("link[rel=apple-touch-icon]").getAttribute("href"))!;
  for (const { src, sizes } of [...icons, { src: apple, sizes: "180x180" }]) {
    const real = await page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return `${image.naturalWidth}x${image.naturalHeight}`;
    }, src);
    expect(real).toBe(sizes);
  }
});
