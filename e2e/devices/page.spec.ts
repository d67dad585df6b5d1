// Pairing and notifications as a person meets them, on the desktop's page and on a phone's.

import type { Browser, Page } from "@playwright/test";
import jsQR from "jsqr";
import { button, test } from "../browser/app.ts";
import { expect, findProgram } from "../support/index.ts";
import { PushService, startProxy } from "./servers.ts";
import { asking, pair, PHONE } from "./support.ts";

// The proxy's certificate has to pass for a trusted one, or there is no service worker.
test.use({
  launchOptions: {
    executablePath: findProgram("chromium") ?? findProgram("google-chrome"),
    args: ["--ignore-certificate-errors", "--host-resolver-rules=MAP *.test 127.0.0.1"],
  },
});
test.afterEach(({ browser }) => Promise.all(browser.contexts().map((context) => context.close())));

const newPhone = async (browser: Browser) => (await browser.newContext(PHONE)).newPage();

/** Reads the QR code as it is drawn. */
async function scan(page: Page) {
  const picture = (await page.getByRole("img", { name: "QR code" }).screenshot()).toString("base64");
  const { pixels, width, height } = await page.evaluate(async (picture) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d")!;
    canvas.drawImage(image, 0, 0);
    return { pixels: canvas.getImageData(0, 0, width, height).data.join(), width, height };
  }, picture);
  return jsQR(Uint8ClampedArray.from(pixels.split(","), Number), width, height)!.data;
}

test("a phone scans the code, approves a command, and is limited and revoked", async ({
  app,
  page,
  world,
  browser,
}) => {
  await app.openSettings();
  await app.button("Devices").click();
  await app.button("Pair a device").click();
  await app.button("Show a code").click();
  const link = await scan(page);

  const phone = await newPhone(browser);
  await phone.addInitScript("navigator.vibrate = () => (document.body.dataset.shaken = 'yes')");
  const urls: string[] = [];
  phone.on("request", (request) => urls.push(request.url()));
  phone.on("websocket", (socket) => urls.push(socket.url()));
  await phone.goto(link);
  await phone.getByLabel("Name of this device").fill("<b>Pixel</b>");
  await button(phone, "Pair").tap();
  const row = page.getByRole("listitem").filter({ hasText: "<b>Pixel</b>" });
  await expect(row).toContainText("Connected");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(phone.url()).not.toContain("#");

  await button(phone, "Alert me while this page is open").tap();
  await expect(phone.getByText("need a certificate that this device trusts")).toBeVisible();
  const { chat } = await asking(world);
  await expect(phone).toHaveTitle(/^\(1\)/);
  await expect(phone.locator("body")).toHaveAttribute("data-shaken");
  await expect(button(phone, "Allow once")).toBeVisible();
  await expect(button(phone, "Allow for this session")).toHaveCount(0);
  await button(phone, "Allow once").tap();
  await chat.turnEnded();
  expect(world.read("made")).toBe("ran\n");
  const token = await phone.evaluate(() => localStorage["reins.token"]);
  expect(urls.filter((url) => url.includes(token))).toEqual([]);

  await app.pick(app.picker("Access of <b>Pixel</b>"), "View");
  await expect(app.picker("Access of <b>Pixel</b>")).toContainText("View");
  await expect(row).toContainText("Connected");
  await app.button("Revoke <b>Pixel</b>").click();
  await app.button("Revoke", page.getByRole("dialog")).click();
  await expect(phone.getByText("This device has been revoked")).toBeVisible();
  await expect(page.getByText("No device is paired")).toBeVisible();
});

test("a code can be typed, and ends with its dialog", async ({ app, page, world, browser }) => {
  const { url } = await pair(world, "view", "Tablet");
  await app.openSettings();
  await app.button("Devices").click();
  async function showCode() {
    await app.button("Pair a device").click();
    await page.getByRole("radio", { name: "Full control" }).check();
    await app.button("Show a code").click();
    return page.getByText(/^\w{5}-\w{5}$/).innerText();
  }
  const phone = await newPhone(browser);
  async function type(code: string) {
    await phone.getByLabel("Code").fill(code.toLowerCase());
    await button(phone, "Pair").tap();
  }
  await phone.goto(url);
  const first = await showCode();
  await type("ABCDE-12345");
  await expect(phone.getByRole("alert")).toContainText("wrong");
  await page.keyboard.press("Escape");
  await expect.poll(async () => (await (await world.client()).call("list_devices")).awaited).toBeNull();
  await type(first);
  await expect(phone.getByRole("alert")).toContainText("expired");
  await type(await showCode());
  await expect(app.picker("Access of Android")).toContainText("Full control");
  await expect(phone.getByText("Nothing needs you")).toBeVisible();
});

test("behind a proxy, a phone turns push on, is spared at the desk, and a tap opens the inbox", async ({
  app,
  page,
  world,
  browser,
}) => {
  const [proxy, service] = [await startProxy(world), await PushService.start()];
  world.writeSettings(`${proxy.settings}push_service = "${service.url}"\npush_after_seconds = 3600\n`);
  const device = await pair(world, "approve");
  await app.open();

  const phone = await newPhone(browser);
  await phone.context().grantPermissions(["notifications"]);
  // Chromium would ask its maker's service for this.
  const { endpoint, ...keys } = service.target();
  await phone.addInitScript(
    `PushManager.prototype.subscribe = async () => ({ toJSON: () => (${JSON.stringify({ endpoint, keys })}) })`,
  );
  const devtools = await phone.context().newCDPSession(phone);
  const registered = new Promise<string>((resolve) =>
    devtools.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [it] }) => it && resolve(it.registrationId),
    ),
  );
  await devtools.send("ServiceWorker.enable");
  await device.open(phone, "/#inbox");
  await button(phone, "Notify me of requests").tap();
  await expect(button(phone, "Notify me of requests")).toHaveCount(0);

  await app.button("Settings").click();
  await app.button("Devices").click();
  await expect(page.getByText("Gets push notifications")).toBeVisible();
  const atDesk = await asking(world);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  const away = await asking(world);
  const data = service.decrypt(await service.push(0));
  expect(JSON.parse(data).tag).toBe(away.chat.id);
  await atDesk.chat.deny(atDesk.request);

  // Chromium forgets a notification if it is asked for the list while that one is on its way to the screen.
  const [worker] = phone.context().serviceWorkers();
  await worker.evaluate(`void (self.displayed = new Promise((done) => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...words) => show(...words).then(done);
  }))`);
  const registrationId = await registered;
  await devtools.send("ServiceWorker.deliverPushMessage", { origin: proxy.url, registrationId, data });
  const shown = "displayed.then(() => registration.getNotifications())";
  expect(
    await worker.evaluate(`${shown}.then((all) => all.map(({ title, body }) => [title, body]))`),
  ).toEqual([["Claude needs you", "Tidy up"]]);
  await phone
    .getByRole("button", { name: /Tidy up/ })
    .first()
    .tap();
  await expect(phone).not.toHaveTitle(/Inbox/);
  await worker.evaluate(
    `${shown}.then(([notification]) => dispatchEvent(new NotificationEvent("notificationclick", { notification })))`,
  );
  await expect(phone).toHaveTitle(/Inbox/);
  expect(proxy.log.filter((url) => url.includes(device.token))).toEqual([]);
});

test("a proxy that passes no WebSockets is named as the cause", async ({ world, browser }) => {
  world.writeSettings((await startProxy(world, { sockets: false })).settings);
  const phone = await newPhone(browser);
  await (await pair(world, "view")).open(phone);
  await expect(phone.getByText("A proxy has to pass WebSockets on")).toBeVisible();
});
