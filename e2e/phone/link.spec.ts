// A paired phone on a bad network.

import { pair, PairedDevice } from "../devices/support.ts";
import { expect, say } from "../support/index.ts";
import { Link } from "../support/link.ts";
import { test as base } from "./support.ts";

const test = base.extend<{ link: Link }>({
  link: async ({ world, phone }, use) => {
    await (await world.client()).call("finish_onboarding");
    const device = await pair(world, "control");
    const { hostname, port } = new URL(device.url);
    const link = await Link.to(Number(port), hostname);
    await new PairedDevice(device.id, link.url(device.url), device.token).open(phone.page);
    await expect(phone.page.getByText("Nothing needs you")).toBeVisible();
    await use(link);
    await phone.page.close();
    await link.close();
  },
});

test("a link that goes silent mid-stream is noticed, and a mode that was given up on never lands", async ({
  phone,
  page,
  world,
  link,
}) => {
  const chat = await world.chat({ agent: "claude", mode: "auto" });
  await phone.openSession("Untitled chat");
  await world.model.script([say("Before the tunnel.", { hold: "tunnel" })]);
  await chat.send("Go");
  await expect(phone.transcript).toContainText("Before the");
  await phone.picker("Permissions").tap();
  await expect(phone.drawer).toBeVisible();

  const arrive = link.stall();
  await world.model.release("tunnel");
  await chat.turnEnded();
  await phone.drawer
    .getByRole("button", { name: /^Full access/ })
    .first()
    .tap();
  await expect(page.getByRole("alert")).toContainText("dropped before it answered");
  await expect(page.locator("[data-link=online]")).toBeVisible();
  await expect(phone.transcript.locator(".transcript-row")).toHaveText([/Go/, /^Before the tunnel\./]);
  await phone.button("Dismiss").tap();
  await phone.pick(phone.picker("Permissions"), "Ask for approval");
  await chat.mode("ask");

  await arrive();
  expect((await chat.client.call("list_sessions"))[0].mode!.chosen).toBe("ask");
});

for (const arrives of [true, false]) {
  const fate = arrives
    ? "that arrived is not handed back"
    : "that never arrived is handed back, and not sent late";
  test(`after a long time offline, a message ${fate}`, async ({ phone, page, world, link }) => {
    const chat = await world.chat({ agent: "claude" });
    await phone.openSession("Untitled chat");
    await phone.message.fill("Deploy it");
    const lost = new Promise((resolve) =>
      page.exposeFunction("spoil", () => resolve(arrives ? link.loseReplies() : void link.stall())),
    );
    await page.evaluate(`{
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (frame) {
        if (!frame.includes("send_message")) return send.call(this, frame);
        WebSocket.prototype.send = send;
        spoil().then(() => this.readyState === this.OPEN && send.call(this, frame));
      };
    }`);
    await phone.button("Send").tap();
    await lost;
    if (arrives) await chat.until(() => chat.bodies("user").length);
    link.cut();
    await expect(page.getByText("Waiting for the link")).toBeVisible();
    await page.clock.setSystemTime(Date.now() + 3_600_000);
    link.mend();

    if (arrives) await expect(phone.transcript).toContainText("Done.");
    else await expect(page.getByRole("alert")).toContainText("was not sent");
    await expect(phone.message).toHaveValue(arrives ? "" : "Deploy it");
    expect(chat.bodies("user")).toHaveLength(arrives ? 1 : 0);
  });
}

test("a screen first opened while offline works once the link is back, past an attempt that hangs", async ({
  phone,
  page,
  world,
  link,
}) => {
  await world.chat({ agent: "claude" });
  await expect(page.locator("[data-link=online]")).toBeVisible();
  link.cut();
  await expect(page.getByText("Offline.")).toBeVisible();
  const failed = page.waitForEvent("requestfailed", (request) => request.url().includes("/assets/"));
  await phone.go("Sessions");
  await failed;
  const reloaded = page.waitForEvent("load");
  link.swallow();
  link.mend();
  await reloaded;
  await phone.openSession("Untitled chat");
  await expect(phone.message).toBeVisible();
});
