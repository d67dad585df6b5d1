// A link that drops: nothing is lost and nothing is doubled.

import { make } from "../chat/support.ts";
import { AGENTS, expect, hold, run, say } from "../support/index.ts";
import { offline, openChat, test } from "./linked.ts";

for (const agent of AGENTS) {
  test(`the link drops while ${agent} streams, and the transcript ends up identical`, async ({
    app,
    world,
    link,
    page,
  }) => {
    const chat = await openChat(app, link, agent, "bypass");
    await world.model.script(say("Earlier words. ".repeat(4000)));
    await chat.turn("Begin");
    await world.model.script(
      [say("The first half, which is cut off", { hold: "cut" }), run("echo one")],
      [say("Said while nobody listened."), hold("mended"), run("echo two")],
      say("The end."),
    );
    await app.send("Go on");
    await expect(app.transcript).toContainText("The first half");
    link.cut();
    await expect(offline(app)).toBeVisible();
    await world.model.release("cut");
    await world.model.reached("mended");

    const frames: string[] = [];
    page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(`${payload}`)));
    link.mend();
    await expect(offline(app)).toBeHidden();
    await expect(app.transcript).toContainText("Said while nobody listened.");
    await world.model.release("mended");
    await expect(app.transcript).toContainText("The end.");
    await chat.sessionWhere(({ status }) => status === "done");
    expect(frames.join()).toContain('"resumed":true');
    expect(frames.join()).not.toContain("Earlier words.");

    const rows = () => app.transcript.locator(".transcript-row").allTextContents();
    const resumed = await rows();
    expect(resumed.join().match(/first half|nobody listened|echo one|echo two|The end/g)).toHaveLength(5);
    await page.reload();
    await expect.poll(rows).toEqual(resumed);
  });
}

test("a message and an answer whose replies are lost each count once", async ({ app, world, link, page }) => {
  const chat = await openChat(app, link);
  await world.model.script(make("made"));
  async function withoutReply(act: () => Promise<unknown>, arrived: () => Promise<unknown>) {
    await act();
    await arrived();
    const again = page.waitForEvent("websocket");
    link.cut();
    link.mend();
    await again;
  }

  await page.exposeFunction("loseReplies", () => link.loseReplies());
  await page.evaluate(() => {
    const send = WebSocket.prototype.send;
    const seen = new Set<string>();
    WebSocket.prototype.send = function (frame) {
      const { command } = JSON.parse(frame as string);
      if (!/send_message|answer_request/.test(command) || seen.has(command)) return send.call(this, frame);
      seen.add(command);
      void (window as never as { loseReplies(): Promise<void> })
        .loseReplies()
        .then(() => send.call(this, frame));
    };
  });
  await withoutReply(
    () => app.send("Make it"),
    () => chat.nextRequest(),
  );
  await withoutReply(
    () => app.button("Allow once").click(),
    () => expect.poll(() => world.exists("made")).toBe(true),
  );
  await expect(app.transcript).toContainText("Done.");
  await app.send("Last");
  await chat.until(() => chat.texts().length === 2);
  expect(chat.bodies("user").map(({ message }) => message.text)).toEqual(["Make it", "Last"]);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(app.message).toHaveValue("");
});

test("a message that is sent while offline goes when the link is back", async ({ app, link }) => {
  const chat = await openChat(app, link);
  link.cut();
  await expect(offline(app)).toBeVisible();
  await app.send("From the lift");
  await expect(app.page.getByText("Waiting for the link: From the lift")).toBeVisible();
  link.mend();
  await expect(app.transcript).toContainText("Done.");
  expect(chat.bodies("user").map(({ message }) => message.text)).toEqual(["From the lift"]);
  await app.page.reload();
  await expect(app.message).toHaveValue("");
});
