import { make, sent } from "../chat/support.ts";
import { audit } from "../phone/audit.ts";
import { expect, hold, run, say } from "../support/index.ts";
import { test } from "./app.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

test("a draft survives switching, reloading, and a send while the host is down", async ({
  app,
  page,
  world,
}) => {
  await app.openChat();
  await app.message.fill("First thought");
  await app.button("Settings").click();
  await app.row("Untitled chat").click();
  await expect(app.message).toHaveValue("First thought");
  await app.message.fill("Second thought");
  await page.reload();
  await expect(app.message).toHaveValue("Second thought");

  await world.stop();
  await expect(page.getByText("Offline.")).toBeVisible();
  await page.clock.install();
  await app.send("Third thought");
  await page.clock.runFor(31_000);
  await expect(page.getByRole("alert")).toContainText("was not sent");
  await expect(app.message).toHaveValue("Third thought");
  await world.restart();
  await page.reload();
  await expect(app.message).toHaveValue("Third thought");

  await app.message.press("Enter");
  await expect(app.transcript).toContainText("Done.");
  await page.reload();
  await expect(app.message).toHaveValue("");
});

test("typing changes nothing outside the composer", async ({ app, page }) => {
  const chat = await app.openChat();
  await chat.turn();
  await expect(app.row("Go")).toContainText("Done");
  await expect(app.transcript).toContainText("Done.");
  await expect(page.locator(".turn-line")).toBeVisible();
  await chat.sessionWhere(({ unread }) => !unread);
  await expect(page.getByRole("img", { name: "Unread" })).toHaveCount(0);
  await expect(app.row("Go")).toHaveAttribute("title", /MB/);
  const outside = await page.evaluateHandle(() => {
    const changed: string[] = [];
    // Memory is measured again shortly after the turn.
    const expected = [...document.querySelectorAll(".composer, .session-link")];
    new MutationObserver((records) =>
      changed.push(
        ...records
          .filter(({ target }) => !expected.some((part) => part.contains(target)))
          .map(({ target }) => target.nodeName),
      ),
    ).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    return changed;
  });
  await app.message.pressSequentially("Just some words");
  expect(await outside.jsonValue()).toEqual([]);
});

test("messages queue during a turn; stopping pauses them, and they can be removed or resumed", async ({
  app,
  world,
}) => {
  await app.openChat();
  await world.model.script([hold(), say("Never said.")]);
  await app.send("Go");
  await world.model.reached();
  const queue = app.region("Queued messages");
  await app.send("Drop me");
  await app.send("Keep me");
  await expect(queue.getByRole("listitem")).toHaveText(["Drop me", "Keep me"]);
  await app.button("Remove from the queue", queue).first().click();
  await app.message.press("Escape");
  await expect(queue).toContainText("1 queued, paused");

  await app.button("Resume", queue).click();
  await expect(app.transcript).toContainText("Done.");
  const prompts = (await world.model.lastRequest()).prompts.join();
  expect(prompts).toContain("Keep me");
  expect(prompts).not.toContain("Drop me");
});

test("Enter steers and Alt+Enter queues, and the queue is edited, reordered and sent now", async ({
  app,
  page,
  world,
}) => {
  const chat = await app.openChat({ agent: "codex" });
  await world.model.script(make("made"), say("Finished."));
  await app.send("Go");
  const request = await chat.nextRequest();
  await expect(app.message).toHaveAttribute("placeholder", "Steer Codex");
  for (const text of ["One", "Two", "Three"]) {
    await app.message.fill(text);
    await app.message.press("Alt+Enter");
  }
  await app.send("Count herons");
  const queue = app.region("Queued messages");
  await expect(queue.getByRole("listitem")).toHaveText(["Count herons", "One", "Two", "Three"]);
  await app.button("Move up").last().press("Enter");
  await app.button("Two").press("Enter");
  await page.getByRole("textbox", { name: "Text" }).fill("Count egrets");
  await page.reload();
  await audit(page, "queued-message");
  await app.button("Save").click();
  await expect(queue.getByRole("listitem")).toHaveText(["Count herons", "One", "Three", "Count egrets"]);
  await app.button("Send now").last().press("Enter");
  await expect(queue.getByRole("img", { name: "On its way" })).toHaveCount(2);
  await app.message.fill("More");
  await audit(page, "queue");

  await chat.deny(request);
  await chat.until(() => chat.bodies("user").length === 5);
  expect(chat.bodies("user").map(({ message }) => message.text)).toEqual([
    "Go",
    "Count herons",
    "Count egrets",
    "One",
    "Three",
  ]);
  expect(await chat.client.call("list_turns", { session: chat.id })).toHaveLength(3);

  await expect(app.transcript).toContainText("Three");
  await app.message.fill("");
  for (const [key, text] of [
    ["ArrowUp", "Three"],
    ["ArrowUp", "One"],
    ["ArrowDown", "Three"],
    ["ArrowDown", ""],
  ]) {
    await app.message.press(key);
    await expect(app.message).toHaveValue(text);
  }
});

test("a chat starts with a model, an effort, a folder's name, an image and a plan", async ({
  app,
  page,
  world,
}) => {
  world.write("src/checkout/cart.ts", "");
  await app.open();
  const prompt = page.getByRole("textbox", { name: "First prompt" });
  await app.pick(app.picker("Model"), "Sonnet");
  await app.pick(app.picker("Effort"), "Low");
  const picker = page.locator("input[type=file]");
  for (const [text, why] of [
    ["", "is empty"],
    ["<html>", "none of these"],
  ]) {
    await picker.setInputFiles({ name: "dot.png", mimeType: "image/png", buffer: Buffer.from(text) });
    await expect(page.getByRole("alert")).toContainText(why);
  }
  await picker.setInputFiles({ name: "dot.jpg", mimeType: "image/jpeg", buffer: Buffer.from(PNG, "base64") });
  await expect(page.getByRole("img", { name: "Attached image" })).toBeVisible();
  await page.reload();
  await prompt.pressSequentially("Tidy @chec");
  await expect(page.getByRole("option")).toHaveText(["checkout/src/", "cart.tssrc/checkout/"]);
  await audit(page, "start");
  await prompt.press("Enter");
  await app.button("Plan first").click();
  await expect(prompt).toHaveValue("/plan Tidy @src/checkout/ ");
  await prompt.press("Enter");
  await expect(app.transcript).toContainText("Done.");
  expect((await world.model.lastRequest()).body).toMatchObject({
    model: expect.stringContaining("sonnet"),
    output_config: { effort: "low" },
  });
  for (const part of ['"media_type":"image/png"', "Plan mode is active", "Tidy @src/checkout/"])
    expect(await sent(world)).toContain(part);
});

test("files and commands are completed", async ({ app, page, world }) => {
  world.write("src/checkout.ts", "");
  await app.openChat();
  await app.message.pressSequentially("See @chec");
  await expect(page.getByRole("option")).toHaveText(["checkout.tssrc/"]);
  await app.message.press("Enter");
  await expect(app.message).toHaveValue("See @src/checkout.ts ");

  await app.message.fill("/compa");
  await expect(page.getByRole("option").first()).toContainText("/compact");
  await app.message.press("Tab");
  await expect(app.message).toHaveValue("/compact ");
});

test("an image is picked, pasted or dropped, and reaches the model", async ({ app, page, world }) => {
  await app.openChat();
  const picture = page.getByRole("img", { name: "Attached image" });
  for (const type of ["paste", "drop"]) {
    await (type === "drop" ? app.transcript : app.message).evaluate(
      (field, [type, png]) => {
        const data = new DataTransfer();
        data.items.add(
          new File([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))], "dot.png", {
            type: "image/png",
          }),
        );
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        field.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
      },
      [type, PNG],
    );
    await expect(picture).toBeVisible();
    await app.button("Remove image").click();
  }

  const picker = page.locator("input[type=file]");
  await picker.setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("words") });
  await expect(page.getByRole("alert")).toContainText("PNG");
  await picker.setInputFiles({ name: "dot.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") });
  await expect(picture).toBeVisible();
  await app.send("What is this?");
  await expect(app.transcript).toContainText("Done.");
  await expect(app.transcript.locator(picture)).toBeVisible();
  expect(JSON.stringify((await world.model.lastRequest()).body)).toContain('"type":"image"');
});

test("any other file that is dropped is named in the message, and the agent may read it", async ({
  app,
  world,
}) => {
  const chat = await app.openChat({ agent: "codex", mode: "ask" });
  await app.message.fill("Read");
  await app.transcript.evaluate((pane) => {
    const dataTransfer = new DataTransfer();
    for (const name of ["my notes.txt", "more.csv"])
      dataTransfer.items.add(new File([`heron in ${name}`], name));
    pane.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
  });
  await expect(app.message).toHaveValue(/^Read @\S+my_notes.txt @\S+more.csv $/);
  const text = await app.message.inputValue();
  await world.model.script(run(text.replace("Read", "cat").replaceAll("@", "")));
  await chat.turn(text, { type: "allow_once" });
  expect((await world.model.lastRequest()).results.join()).toContain(
    "heron in my notes.txtheron in more.csv",
  );
  await (await world.chat({ agent: "claude" })).turn(text);
  expect(await sent(world)).toContain("heron in more.csv");
});

test("the model and effort that are picked are the ones asked", async ({ app, world }) => {
  const chat = await app.openChat();
  await app.pick(app.picker("Model"), "Sonnet");
  await expect(app.picker("Model")).toContainText("Sonnet");
  await app.pick(app.picker("Effort"), "Low");
  await expect(app.picker("Effort")).toContainText("Low");
  await chat.turn();
  expect((await world.model.lastRequest()).body).toMatchObject({
    model: expect.stringContaining("sonnet"),
    output_config: { effort: "low" },
  });
});

test("the pill shows both modes, and why, until the agent can follow", async ({ app, page, world }) => {
  await app.openChat();
  await world.model.script([hold(), say("Finished.")], run("touch made"));
  await app.send("Go");
  await world.model.reached();
  const pill = app.picker("Permissions");
  await app.pick(pill, "Full access");
  await expect(pill).toHaveText(/Ask for approval.*Full access/);
  await expect(page.locator(".callout")).toContainText(/restart/i);

  await world.model.release();
  await expect(pill).toHaveText("Permissions: Full access");
  await app.send("Again");
  await expect.poll(() => world.exists("made")).toBe(true);
});
