import { asking, pair } from "../devices/support.ts";
import { expect, say } from "../support/index.ts";
import { newTask } from "../tasks/support.ts";
import { audit } from "./audit.ts";
import { DESKTOP, PHONE, test } from "./support.ts";

const WORDS = { view: "This device may only view.", approve: "This device may only view and approve." };
const OUT_OF_REACH =
  /^(New|Add a project|Start|Actions for project|Session actions|Changes|Always|Permissions|Model|Task mode|Send|Esc)/;

for (const [size, device] of Object.entries({ phone: PHONE, desk: DESKTOP })) {
  test.describe(() => {
    test.use(device);
    test.slow();

    for (const access of ["view", "approve"] as const) {
      test(`a ${size} that may ${access} is offered nothing else, and makes no call that is refused`, async ({
        phone: app,
        page,
        world,
      }) => {
        const narrow = device === PHONE;
        const { chat } = await asking(world);
        const task = await newTask(world, { name: "fix-login" });
        await world.terminal();
        await world.model.script(say(`${"A line.\n\n".repeat(40)}The last line.`));
        const size = { cols: 160, rows: 60 };
        const terminal = await world.terminal({ agent: "claude", task: task.id, prompt: "Fix it", size });
        const refused: string[] = [];
        page.on("websocket", (socket) =>
          socket.on(
            "framereceived",
            ({ payload }) => payload.includes('"forbidden"') && refused.push(`${payload}`),
          ),
        );
        async function check(name: string) {
          await expect(page.getByRole("button", { name: OUT_OF_REACH })).toHaveCount(0);
          await expect(page.getByRole("alert")).toHaveCount(0);
          await audit(page, `${access}-${name}`);
        }

        // Nobody has been through the first run.
        await (await pair(world, access)).open(page);
        await expect(page).toHaveTitle(/ · Reins$/);
        await check("first");
        if (narrow) {
          await app.go("Sessions");
          await check("sessions");
        }
        await app.row("Shell").click();
        await expect(page.getByText("A shell is not shown here")).toBeVisible();
        if (narrow) await app.back();
        await page.locator(".task-entry .session-link").click();
        await expect(app.screen.getByText("The last line.")).toBeInViewport();
        await expect(page.getByText(WORDS[access])).toBeVisible();
        await page.locator(".terminal-screen").click();
        await page.keyboard.type("typed");
        await check("terminal");
        if (narrow) await app.back();

        await app.row("Tidy up").click();
        await expect(page.locator(".watching")).toContainText(WORDS[access]);
        await expect(page.locator(".watching")).toContainText("Ask for approval");
        await expect(app.message).toHaveCount(0);
        await expect(app.button("Stop")).toHaveCount(access === "view" ? 0 : 1);
        await check("chat");
        if (narrow) await app.back();

        await app.button("Settings").click();
        await expect(page.getByRole("radiogroup", { name: "Theme" })).toBeVisible();
        await check("settings");
        await app.button("Decisions").click();
        await expect(page.locator("button.log-row").first()).toBeVisible();
        await page.getByRole("button", { name: /^Inbox/ }).click();
        const card = app.region("Run this command?");
        if (access === "view") {
          await expect(card).toContainText(WORDS.view);
          await expect(card.getByRole("button")).toHaveCount(0);
        } else {
          await app.button("Allow once").click();
          await chat.turnEnded();
        }
        expect(world.exists("made")).toBe(access === "approve");
        expect(terminal.xterm.cols).toBe(160);
        expect(refused).toEqual([]);
      });
    }
  });
}
