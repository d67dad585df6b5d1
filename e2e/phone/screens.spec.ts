import { pair } from "../devices/support.ts";
import { expect } from "../support/index.ts";
import { audit } from "./audit.ts";
import { seedScreens } from "./seed.ts";
import { DESKTOP, PHONE, test } from "./support.ts";

for (const [size, device] of Object.entries({ phone: PHONE, desk: DESKTOP })) {
  test.describe(`on a ${size}, nothing overflows, is too small or is inaccessible`, () => {
    test.use({ ...device, inPlace: false });
    test.slow();
    const narrow = device === PHONE;

    test("in the inbox, sessions, changes and decisions", async ({ phone: app, page, world }) => {
      const go = (name: string) => page.getByRole("button", { name: new RegExp(`^${name}`) }).click();
      const close = async () => {
        await page.keyboard.press("Escape");
        await expect(page.getByRole("dialog").or(page.getByRole("menu"))).toHaveCount(0);
      };
      await seedScreens(world);
      await app.open();
      await go("Inbox");
      await expect(app.button("Allow once")).toBeEnabled();
      await audit(page, "inbox");
      if (narrow) {
        await app.go("Sessions");
        await audit(page, "sessions");
      }

      await app.row("Count quantities").click();
      await expect(app.transcript.locator(".hljs-keyword").first()).toBeVisible();
      await audit(page, "chat");
      await app.picker("Permissions").click();
      await expect(page.getByText("Full access for 30 minutes")).toBeVisible();
      await audit(page, "modes");
      await page.getByText("Full access for another time…").click();
      await audit(page, "duration");
      await close();
      if (narrow) {
        await app.picker("Model").click();
        await audit(page, "models");
        await close();
        await go("Run this command");
        await expect(app.button("Allow once")).toBeEnabled();
        await audit(page, "approval");
      }
      await app.button("Always…").click();
      await audit(page, "always");
      if (narrow) {
        await close();
        await app.button("Changes").click();
      }

      await page.getByRole("option", { name: /cart\.ts/ }).click();
      await app.button("Comment on line 3").click();
      await page.keyboard.type("It is called quantity");
      await audit(page, "changes");
      await app.button("Commit…").click();
      await audit(page, "commit");
      await close();
      if (narrow) {
        await app.back();
        await expect(app.message).toBeVisible();
        await app.back();
      }

      await app.row("Shell").click();
      await expect(app.screen).toContainText("Change src/cart.ts");
      await audit(page, "terminal");
      if (narrow) await app.back();
      await app.button("Search and commands").click();
      await audit(page, "palette");
      await close();
      await go("Decisions");
      await audit(page, "decisions");
      await page.locator("button.log-row").first().click();
      await audit(page, "decision");
    });

    test("in the first run, starting and settings", async ({ phone: app, page, world }) => {
      world.write(".claude/settings.json", '{ "permissions": { "allow": ["Bash(npm run *)"] } }');
      await (await world.client()).call("add_project", { path: world.project });
      await (await world.client()).agents();
      await page.goto(world.host!.link);
      for (const step of ["welcome", "permissions"]) {
        await expect(app.button("Continue")).toBeVisible();
        await audit(page, step);
        await app.button("Continue").click();
      }
      await audit(page, "first-session");
      await app.button("Skip for now").click();
      if (narrow) {
        await expect(page.getByText("Nothing needs you")).toBeVisible();
        await audit(page, "empty-inbox");
        await app.go("New");
      }
      await expect(app.button("Start chat")).toBeEnabled();
      await audit(page, "start");
      await app.picker("Folder").click();
      await page.getByText("Another folder…").click();
      await audit(page, "folders");
      await page.keyboard.press("Escape");
      await app.button("Review…").click();
      await expect(app.button("Trust project")).toBeVisible();
      await audit(page, "trust");
      await page.keyboard.press("Escape");

      await pair(world, "approve", "Kitchen tablet");
      await app.button("Settings").click();
      const pages = page.getByRole("navigation", { name: "Settings" }).getByRole("button");
      await expect(pages.first()).toBeVisible();
      for (const entry of await pages.all()) {
        await entry.click();
        await audit(page, `settings-${(await entry.innerText()).toLowerCase().replace(" ", "-")}`);
      }
      await pages.first().click();
      await app.button("Import from Orca").click();
      await audit(page, "import");
      await page.keyboard.press("Escape");
      await page
        .getByRole("button", { name: /^Claude/, expanded: false })
        .first()
        .click();
      await page.getByRole("textbox", { name: "Arguments" }).scrollIntoViewIfNeeded();
      await audit(page, "settings-claude");

      await app.button("Devices").click();
      await app.button("Pair a device").click();
      await audit(page, "pairing");
      await app.button("Show a code").click();
      await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
      await audit(page, "code");
      await app.scan();
      await audit(page, "pair");
    });
  });
}
