// Reins is replaced under an open window or page, which says so and loses nothing.

import { copyFileSync, renameSync, writeFileSync } from "node:fs";
import { MAX_FRAME, PROTOCOL } from "../../ui/src/generated/host.ts";
import { test as inBrowser } from "../browser/app.ts";
import { DENY, make } from "../chat/support.ts";
import { expect } from "../support/index.ts";
import { test as inWindow } from "../window/app.ts";
import { OTHER_VERSION, otherVersion, standIn } from "./support.ts";

inBrowser(
  "a page whose host is upgraded goes on, and then says that it is behind",
  async ({ app, page, world }) => {
    const installed = `${world.outside}/reins`;
    copyFileSync(world.cli, installed);
    await world.serve(0, installed);
    const chat = await app.openChat({ agent: "codex", mode: "ask" });
    renameSync(otherVersion(world, `${installed}.new`), installed);

    // The new program is now the old host's hook.
    await world.model.script(make("made"));
    expect((await chat.turn("Go", DENY)).requests).toHaveLength(1);
    await app.message.fill("Not sent yet");
    await world.stop();
    await world.serve(world.host!.port, installed);

    await expect(
      page.getByRole("status").filter({ hasText: `The host is Reins ${OTHER_VERSION}` }),
    ).toBeVisible();
    await expect(app.message).toHaveValue("Not sent yet");
    expect([(await world.openChat(chat.id)).session.mode?.chosen, world.exists("made")]).toEqual([
      "ask",
      false,
    ]);
  },
);

inBrowser(
  "a page refuses a call that no frame can hold, and keeps its link",
  async ({ app, page, world }) => {
    standIn(world);
    await app.openChat();
    // A key would have the page lay all of it out.
    await page.evaluate((bytes) => {
      const stringify = JSON.stringify;
      JSON.stringify = (...given: [{ command?: string }]) =>
        given[0]?.command === "send_message"
          ? stringify(...given).replace("PADDING", () => "x".repeat(bytes))
          : stringify(...given);
    }, MAX_FRAME);
    await app.send("PADDING");
    await expect(page.getByRole("alert")).toContainText("more than the 64 MB limit");
    await expect(app.message).toHaveValue("PADDING");
  },
);

inWindow(
  "a window says why no host can start, at first and later, and which version answers",
  async ({ app, world }) => {
    standIn(world);
    const database = world.write(`${world.reinsHome}/reins.db`, "not a database ".repeat(100));
    await app.open();
    await app.shows("It is damaged");
    world.remove(database);
    await app.shows("Welcome to Reins");

    const { pid } = (await app.invoke("hello", { params: { protocol: PROTOCOL } })).result;
    world.remove(`${database}-wal`);
    world.remove(database);
    writeFileSync(database, "not a database ".repeat(100));
    process.kill(pid, "SIGKILL");
    await app.shows("It is damaged", ".toasts");

    // The window would start its own host as soon as there is a database to be had.
    const other = otherVersion(world, `${world.outside}/reins`);
    const elsewhere = `${world.root}/elsewhere`;
    await world
      .start([other, "serve", "--port", "0"], { env: { REINS_HOME: elsewhere } })
      .prints(/Reins is at/);
    renameSync(`${elsewhere}/host.sock`, `${world.reinsHome}/host.sock`);
    await app.shows(`The host is Reins ${OTHER_VERSION}`, ".toasts");
  },
);
