import type { Page } from "@playwright/test";
import { type World, expect, test } from "../support/index.ts";
import { button } from "./app.ts";

const SETTINGS = {
  agentDefaultArgs: {
    claude: "--dangerously-skip-permissions",
    codex: "-m o3 --dangerously-bypass-approvals-and-sandbox",
    gemini: "--model 'oops",
  },
  agentDefaultEnv: { claude: { TOKEN: "hunter2" } },
};

function saveOrca(world: World, settings: object = SETTINGS, folder = `${world.home}/.config/orca`) {
  world.write(`${folder}/orca-data.json`, JSON.stringify({ settings }));
}

const row = (page: Page, name: string) =>
  page.getByRole("list", { name: "After the import" }).getByRole("listitem", { name, exact: true });

async function modeOf(world: World, agent: string) {
  return JSON.parse((await world.reins(["explain", agent, "--json"])).stdout).mode;
}

async function openFromSettings(world: World, page: Page) {
  await (await world.client()).call("finish_onboarding", {});
  await page.goto(world.host!.link);
  await button(page, "Settings").click();
  await button(page, "Import from Orca").click();
}

for (const [answer, mode] of [
  ["Ask for approval", "ask"],
  ["Accept edits", "accept-edits"],
]) {
  test(`in onboarding, the answer ${answer} beats Orca's default`, async ({ world, page }) => {
    saveOrca(world);
    await page.goto((await world.serve()).link);
    await expect(page.getByText("Step 1 of 4")).toBeVisible();
    await button(page, "Continue").click();
    await page.getByRole("radio", { name: answer }).click();
    await button(page, "Continue").click();

    await expect(row(page, "Claude")).toContainText(answer);
    await expect(row(page, "Claude")).toContainText("Orca's default: Full access");
    await expect(row(page, "Claude")).toContainText("TOKEN=•••");
    await expect(row(page, "Codex")).toContainText("Full access");
    await expect(page.getByRole("region", { name: "Not imported" })).toContainText("Gemini's arguments");
    expect(await page.content()).not.toContain("hunter2");
    expect(await modeOf(world, "codex")).toBe(mode);

    await button(page, "Import").click();
    await expect(page.getByRole("status").filter({ hasText: "Imported" })).toBeVisible();
    expect([await modeOf(world, "claude"), await modeOf(world, "codex")]).toEqual([mode, "bypass"]);
  });
}

test("onboarding has no such step without a profile", async ({ world, page }) => {
  const answered = new Promise<void>((resolve) =>
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => payload.includes("no Orca profile") && resolve()),
    ),
  );
  await page.goto((await world.serve()).link);
  await answered;
  await button(page, "Continue").click();
  await button(page, "Continue").click();
  await expect(page.getByRole("heading", { name: "Start your first session" })).toBeVisible();
});

test("onboarding says why a profile cannot be read, and goes on", async ({ world, page }) => {
  world.write(`${world.home}/.config/orca/profiles/local-default/profile-state.db.authority`, "");
  await page.goto((await world.serve()).link);
  await expect(page.getByText("Step 1 of 4")).toBeVisible();
  await button(page, "Continue").click();
  await button(page, "Continue").click();
  await expect(page.getByRole("alert").filter({ hasText: "it is missing" })).toBeVisible();
  await button(page, "Continue").click();
  await expect(page.getByRole("heading", { name: "Start your first session" })).toBeVisible();
});

test("Settings imports from a folder elsewhere, and then has nothing to import", async ({ world, page }) => {
  saveOrca(world, SETTINGS, `${world.home}/backup`);
  await openFromSettings(world, page);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("There is no Orca profile");
  for (const outcome of ["Imported", "Nothing to import"]) {
    await dialog.getByLabel("Orca's folder").fill("~/backup");
    await button(page, "Read").click();
    if (outcome === "Imported") await button(page, "Import").click();
    await expect(dialog.getByRole("status")).toHaveText(outcome);
    await button(page, "Close").click();
    await button(page, "Import from Orca").click();
  }
  expect(await modeOf(world, "codex")).toBe("bypass");
});

test("a profile that changed behind the preview is shown again instead of imported", async ({
  world,
  page,
}) => {
  saveOrca(world);
  await openFromSettings(world, page);
  await expect(row(page, "Claude")).toContainText("Ask for approval");
  saveOrca(world, { agentDefaultArgs: { claude: "--permission-mode bypassPermissions" } });
  await button(page, "Import").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Nothing was imported");
  await expect(row(page, "Claude").locator("[data-warning]")).toHaveText("Full access");
  expect(await modeOf(world, "claude")).toBe("ask");
});
