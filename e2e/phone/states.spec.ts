// The audit of screens.spec.ts, for what is seen less often: each kind of item, dialogs, and things going wrong.

import type { Page } from "@playwright/test";
import { rules } from "../gate/support.ts";
import { expect } from "../support/index.ts";
import { audit } from "./audit.ts";
import { seedCallKinds } from "./seed.ts";
import { DESKTOP, PHONE, test } from "./support.ts";

async function auditAndClose(page: Page, name: string) {
  const overlay = page.getByRole("dialog").or(page.getByRole("menu"));
  await expect(overlay).toHaveCount(1);
  await audit(page, name);
  await page.keyboard.press("Escape");
  await expect(overlay).toHaveCount(0);
}

for (const [size, device] of Object.entries({ phone: PHONE, desk: DESKTOP })) {
  test.describe(`on a ${size}, nothing overflows, is too small or is inaccessible`, () => {
    test.use(device);
    test.slow();
    const narrow = device === PHONE;

    test("in each kind of item, in search and in a session's dialogs", async ({
      phone: app,
      page,
      world,
    }) => {
      const chat = await seedCallKinds(world);
      await chat.send("Then write the tests");
      await app.open();
      if (narrow) await app.go("Sessions");
      await app.row("Upgrade React").click();
      await expect(page.getByRole("alert")).toContainText("could not finish: The model is not available");
      await audit(page, "failed");
      await app.button("Session actions").click();
      await auditAndClose(page, "session-menu");
      for (const action of ["Rename", "Remove"]) {
        await app.button("Session actions").click();
        await page.getByText(`${action}…`).click();
        await auditAndClose(page, action.toLowerCase());
      }

      if (narrow) await app.back();
      await app.row("Rename the sum").click();
      await expect(app.region("Queued messages")).toBeVisible();
      await audit(page, "plan");
      await app.message.fill("See @car");
      await expect(page.getByRole("option", { name: /cart/ })).toBeVisible();
      await audit(page, "mention");
      await app.message.clear();

      await page.keyboard.press("Control+Shift+F");
      await page.keyboard.type("missing");
      await expect(page.getByRole("option").first()).toBeVisible();
      await audit(page, "search");
      await page.getByRole("option", { name: /ls src/ }).click();
      await app.fold(/^Edit/).click();
      await audit(page, "items");
      if (narrow) return;

      await page.keyboard.press("Control+Shift+D");
      await audit(page, "split");
      await page.keyboard.press("Control+/");
      await auditAndClose(page, "shortcuts");
    });

    test("in what is empty, refused, broken or offline", async ({ phone: app, page, world }) => {
      const saved = '[actions."Fix checks"]\nagent = "claude"\nprompt = "Fix the failing checks"\n';
      world.writeSettings(`${rules({ deny: ["Bash(git push *)"], allow: ["Bash(npm test *)"] })}${saved}`);
      await app.open();
      await app.button("Decisions").click();
      await expect(page.getByText("No decisions yet")).toBeVisible();
      await audit(page, "empty-log");

      await app.button("Settings").click();
      await app.button("Add an agent").click();
      await auditAndClose(page, "new-agent");
      await app.button("Rules").click();
      await page.getByRole("textbox", { name: "New rule" }).fill("Bsah(ls)");
      await app.region("Try a call").getByRole("textbox").fill("npm test && git push origin main");
      await expect(app.region("Try a call")).toContainText("Denied");
      await audit(page, "rule-tester");
      await app.button("Projects").click();
      await app.button("Task set-up for project").click();
      await auditAndClose(page, "task-set-up");
      await app.button("Saved actions").click();
      await app.button("Edit Fix checks").click();
      await page.getByRole("textbox", { name: "Arguments" }).fill("--model 'opus");
      await audit(page, "action");

      await app.button("Chat").click();
      world.writeSettings("mode = ,\n");
      await expect(page.getByText("The settings file is broken.")).toBeVisible();
      await app.picker("Permissions for new chats").click();
      await page.getByText("Accept edits", { exact: true }).click();
      await expect(page.getByText("Nothing was saved.")).toBeVisible();
      await world.stop();
      await expect(page.getByText("Offline.")).toBeVisible();
      await audit(page, "trouble");
    });
  });
}
