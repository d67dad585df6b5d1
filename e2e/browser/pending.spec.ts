// What waits for the link outlives its screen and its page, and counts once.

import { make } from "../chat/support.ts";
import { expect } from "../support/index.ts";
import { commit } from "../tasks/support.ts";
import { App } from "./app.ts";
import { cut, openChat, test } from "./linked.ts";

const waiting = (app: App) => app.page.getByText("Waiting for the link");
const newChat = (app: App) => app.page.getByRole("button", { name: /^New chat/ }).click();

test("an Allow that waits is still shown after leaving, and can be taken back for a Deny", async ({
  app,
  world,
  link,
}) => {
  const chat = await openChat(app, link);
  await world.model.script(make("made"));
  await app.send("Go");
  // A screen's code has to load while the link is up.
  await app.button("Inbox 1").click();
  await expect(app.page.getByRole("list", { name: "Requests" })).toBeVisible();
  await app.row("Go").click();
  await app.button("Allow once").click({ trial: true });
  const place = await app.button("Deny").boundingBox();
  await cut(app, link);
  expect(await app.button("Deny").boundingBox()).toEqual(place);
  await app.button("Allow once").click();

  await app.button("Inbox 1").click();
  await expect(waiting(app)).toHaveText(/Allow once/);
  await expect(app.button("Deny")).toBeDisabled();
  await app.button("Take back").click();
  await app.button("Deny").click();
  link.mend();
  await chat.sessionWhere(({ status }) => status === "done");
  expect(chat.bodies("request")).toMatchObject([{ outcome: { answer: { type: "deny" } } }]);
  expect(world.exists("made")).toBe(false);
});

test("two messages that wait survive a reload, and go once and in order though a second tab has them too", async ({
  app,
  page,
  world,
  link,
}) => {
  const chat = await openChat(app, link);
  const other = new App(await page.context().newPage(), world);
  await other.page.goto(page.url());
  await expect(other.message).toBeVisible();
  await cut(app, link);
  await app.send("One");
  await app.send("Two");
  await expect(waiting(other)).toHaveText([/One/, /Two/]);
  await page.goto("about:blank");
  link.mend();
  await page.goto(link.url(world.host!.link));
  await chat.until(() => chat.bodies("user").length === 2);
  await app.send("Three");
  await chat.until(() => chat.bodies("user").length === 3);
  expect(chat.bodies("user").map(({ message }) => message.text)).toEqual(["One", "Two", "Three"]);
  for (const tab of [app, other]) await expect(tab.message).toHaveValue("");
});

test("a message that is delivered out of sight does not return as a draft", async ({ app, link }) => {
  const chat = await openChat(app, link);
  await app.message.fill("Deploy");
  await chat.until(() => chat.draft === "Deploy");
  await cut(app, link);
  await app.send("Deploy it");
  await newChat(app);
  link.mend();
  await chat.until(() => chat.bodies("user").length && chat.draft === "");
  await app.row("Deploy it").click();
  await expect(app.message).toHaveValue("");
});

test("messages that waited too long are reported elsewhere, and come back in order", async ({
  app,
  page,
  link,
}) => {
  await page.clock.install();
  const chat = await openChat(app, link);
  await cut(app, link);
  await app.send("One");
  await app.send("Two");
  await app.message.fill("Three");
  await newChat(app);
  await page.clock.runFor(31_000);
  await expect(page.getByRole("alert")).toContainText(/Untitled chat: .* was not sent/);
  link.mend();
  // The page may already have tried by itself, and then has no such button.
  await app.button("Try now").evaluateAll((buttons: HTMLElement[]) => buttons.forEach((it) => it.click()));
  await app.row("Untitled chat").click();
  await expect(app.message).toHaveValue("One\nTwo\nThree");
  expect(chat.bodies("user")).toEqual([]);
});

test.describe(() => {
  test.use({ inPlace: false });

  test("one prompt starts one task, across leaving the screen and a reload", async ({
    app,
    page,
    world,
    link,
  }) => {
    commit(world, world.project, { "a.txt": "a" });
    const client = await world.client();
    await client.call("add_project", { path: world.project });
    await page.goto(link.url(world.host!.link));
    const prompt = page.getByRole("textbox", { name: "First prompt" });
    await prompt.fill("Count herons");
    await expect(app.button("Start chat")).toBeEnabled();
    await cut(app, link);
    await app.button("Start chat").click();
    await page.keyboard.press("Control+Shift+Y");
    await expect(prompt).toBeHidden();
    await newChat(app);
    await expect(waiting(app)).toHaveText(/Count herons/);
    await expect(prompt).toHaveValue("");

    await page.goto("about:blank");
    link.mend();
    await page.goto(link.url(world.host!.link));
    await app.button("Open").click();
    await expect(app.transcript).toContainText("Done.");
    expect(await client.call("list_tasks")).toMatchObject([{ name: "count-herons" }]);
    expect(await client.call("list_sessions")).toHaveLength(1);
  });
});

test("a draft follows to a second tab and another device, and neither erases it", async ({
  app,
  page,
  browser,
  world,
  link,
}) => {
  const chat = await openChat(app, link);
  const tab = new App(await page.context().newPage(), world);
  await tab.page.goto(page.url());
  const device = new App(await browser.newPage(), world);
  await device.open();
  await device.row("Untitled chat").click();
  await app.message.fill("Begun here");
  for (const other of [tab, device]) await expect(other.message).toHaveValue("Begun here");
  await tab.page.close();

  await cut(app, link);
  await device.message.fill("A long thought");
  await chat.until(() => chat.draft === "A long thought");
  await app.send("ok");
  await app.message.fill("And this");
  link.mend();
  for (const either of [app, device]) await expect(either.message).toHaveValue("A long thought\nAnd this");
  await chat.until(() => chat.bodies("user").length);
  await device.page.close();
});
