// Text that the host does not have yet reaches it once: after leaving the screen, and after an upgrade.

import { expect, say } from "../support/index.ts";
import { CART, newTask } from "../tasks/support.ts";
import { cut, openChat, test } from "./linked.ts";

test.use({ viewport: { width: 1440, height: 860 } });

test("comments that are sent offline go once, though the person leaves and comes back", async ({
  app,
  page,
  world,
  link,
}) => {
  const task = await newTask(world, { name: "work" });
  const chat = await world.chat({ agent: "claude", task: task.id });
  world.write(`${task.folder}/cart.ts`, CART);
  await world.model.script(say("Noted."));
  await page.goto(link.url(world.host!.link));
  const openTask = () => page.locator(".task-link", { hasText: "work" }).click();
  const leave = async () => {
    await page.getByRole("button", { name: /^New chat/ }).click();
    await expect(page.getByRole("textbox", { name: "First prompt" })).toBeVisible();
  };
  await openTask();
  await app.button("Comment on line 2").click();
  await page.keyboard.type("Use reduce");
  await cut(app, link);
  await app.button("Send 1 comment").click();

  await leave();
  await openTask();
  await expect(page.getByText("Waiting for the link")).toContainText("Use reduce");
  await expect(app.button("Send 1 comment").and(page.locator(":enabled"))).toBeHidden();
  await leave();
  link.mend();
  await expect(page.getByText("Sent 1 comment.")).toBeVisible();
  await chat.sessionWhere(({ status }) => status === "done");

  await openTask();
  await expect(app.button("Comment on line 2")).toBeAttached();
  await expect(app.button("Send 1 comment")).toBeHidden();
  expect(chat.bodies("user")).toMatchObject([{ message: { text: expect.stringContaining("Use reduce") } }]);
});

test("a draft that version 0.1 kept on the device reaches the host, once", async ({ app, page, link }) => {
  const chat = await openChat(app, link);
  await page.evaluate((id) => localStorage.setItem(`reins.draft.${id}`, "Typed offline"), chat.id);
  await page.reload();
  await expect(app.message).toHaveValue("Typed offline");
  await chat.until(() => chat.draft === "Typed offline");
  await app.message.fill("");
  await chat.until(() => chat.draft === "");
  await page.reload();
  await expect(app.message).toHaveValue("");
});
