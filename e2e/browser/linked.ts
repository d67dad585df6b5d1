// The app behind a link that a test can cut.

import { expect } from "../support/index.ts";
import { Link } from "../support/link.ts";
import { type App, test as base } from "./app.ts";

export const test = base.extend<{ link: Link }>({
  link: async ({ world, app }, use) => {
    await (await world.client()).call("finish_onboarding");
    const link = await Link.to(world.host!.port);
    await use(link);
    await app.page.close();
    await link.close();
  },
});

export async function openChat(app: App, link: Link, agent = "claude", mode: "ask" | "bypass" = "ask") {
  const chat = await app.world.chat({ agent, mode });
  await app.page.goto(link.url(app.world.host!.link));
  await app.row("Untitled chat").click();
  await chat.mode();
  await expect(app.message).toBeVisible();
  return chat;
}

export const offline = (app: App) => app.page.getByText("Offline.");

export async function cut(app: App, link: Link) {
  link.cut();
  await expect(offline(app)).toBeVisible();
}
