// What a terminal takes and gives beside plain keys: new lines, images and copied text.

import { sent } from "../chat/support.ts";
import { AGENTS, expect, say } from "../support/index.ts";
import { test } from "./app.ts";

for (const agent of AGENTS) {
  test(`${agent}: Shift+Enter adds a line, images are attached, and a selection is copied`, async ({
    app,
    page,
    world,
  }) => {
    await world.model.script(say("Kingfisher"), say("Second answer"));
    const terminal = await world.terminal({ agent, prompt: "Hello" });
    await terminal.shows("Kingfisher");
    await terminal.client.call("rename_session", { session: terminal.id, title: "Birds" });
    await app.open();
    await app.row("Birds").click();
    await expect(app.screen).toContainText("Kingfisher");
    await page.keyboard.insertText("heron");
    await expect(app.screen).toContainText("heron");
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.insertText("egret ");
    await expect(app.screen).toContainText("egret");

    const dataTransfer = await page.evaluateHandle(async () => {
      const canvas = new OffscreenCanvas(8, 8);
      canvas.getContext("2d")!.fillRect(0, 0, 4, 4);
      const image = await canvas.convertToBlob();
      await navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
      const dragged = new DataTransfer();
      dragged.items.add(new File([image], "my bird.png"));
      return dragged;
    });
    await page.keyboard.press("Control+Shift+V");
    await expect(app.screen).toContainText("[Image #1]");
    await app.screen.dispatchEvent("drop", { dataTransfer });
    await expect(app.screen).toContainText("[Image #2]");
    await page.keyboard.press("Enter");
    await expect(app.screen).toContainText("Second answer");
    expect(await sent(world)).toContain(String.raw`heron\negret`);
    expect((await sent(world)).match(/iVBORw0KGgo/g)).toHaveLength(2);

    // The agent may still be moving its rows.
    await expect(async () => {
      const box = (await app.screen.locator("> div", { hasText: "Kingfisher" }).boundingBox())!;
      await page.mouse.move(box.x + 2, box.y + box.height / 2);
      await page.mouse.down();
      await page.mouse.move(box.x + 200, box.y + box.height / 2, { steps: 4 });
      await page.mouse.up();
      await expect.poll(() => app.clipboard(), { timeout: 3000 }).toContain("Kingfisher");
    }).toPass();
  });
}

test("a program copies only after a key in this view, and by a click where the browser wants one", async ({
  app,
  page,
  world,
}) => {
  const terminal = await world.terminal();
  const copy = (text: string) =>
    String.raw`printf '\e]52;c;%s\a' ${Buffer.from(text).toString("base64")}; echo ${text}-$((1 + 1))`;
  await app.open();
  await app.row("Shell").click();
  await expect(app.screen).toContainText("$");
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  await terminal.type(`${copy("theirs")}\r`);
  await terminal.shows("theirs-2");
  await terminal.type("echo later-$((1 + 1))\r");
  await expect(app.screen).toContainText("later-2");
  expect(await app.clipboard()).toBe("mine");

  await page.keyboard.insertText(copy("héron"));
  await page.keyboard.press("Shift+Enter");
  await expect.poll(() => app.clipboard()).toBe("héron");

  await page.evaluate(() => {
    navigator.clipboard.writeText = () => {
      Reflect.deleteProperty(navigator.clipboard, "writeText");
      return Promise.reject(new Error("Not allowed"));
    };
  });
  await page.keyboard.insertText(copy("egret"));
  await page.keyboard.press("Enter");
  await app.button("Copy", page.locator(".terminal-copy")).click();
  await expect.poll(() => app.clipboard()).toBe("egret");
});
