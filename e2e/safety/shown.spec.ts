// Whatever an agent writes is only text in the page and in a push. Its messages are in browser/transcript.spec.ts.

import { test } from "../browser/app.ts";
import { PushService } from "../devices/servers.ts";
import { pair } from "../devices/support.ts";
import { AGENTS, expect, run, say } from "../support/index.ts";
import { plan, start } from "../workers/support.ts";
import { ACTIVE, ESCAPES, found, HIDDEN, HOSTILE, MARKUP, REORDERING, UNSEEN } from "./hostile.ts";

for (const agent of AGENTS) {
  test(`${agent}: a command hides nothing in its request, the inbox or the log`, async ({
    app,
    page,
    world,
  }) => {
    await app.openChat({ agent });
    const command = `touch made '${REORDERING}heron${UNSEEN}' # ${MARKUP}`;
    await world.model.script(run(command, { escalate: true }));
    await app.send("Go");
    for (const place of ["", "Inbox 1", "Decisions"]) {
      if (place) await app.button(place).click();
      const main = page.getByRole("main");
      await expect(main).toContainText(`U+202EU+2067heronU+200BU+200DU+00ADU+E0041U+3164U+00A0' # ${MARKUP}`);
      expect(found((await main.textContent())!, HIDDEN), place).toEqual([]);
      await expect(main.locator("img")).toHaveCount(0);
    }
  });
}

test("only a link to the web or to mail is a link", async ({ app, world }) => {
  await app.openChat();
  const targets = [
    "file:///etc/hosts",
    "JaVaScRiPt:void(0)",
    "data:text/html,x",
    "vscode://x",
    "//x.test",
    "/ws",
  ];
  const links = targets.map((target) => `[link](${target}) ![image](${target}) <${target}>`);
  await world.model.script(say([...links, "[web](https://x.test) [mail](mailto:a@x.test)"].join("\n\n")));
  await app.send("Go");
  await expect(app.transcript.locator("a")).toHaveText(["web", "mail"]);
  await expect(app.transcript.locator("img")).toHaveCount(0);
});

test("unprompted, a program gets neither the clipboard nor the title, and only its web links open", async ({
  app,
  page,
  world,
}) => {
  const web = `${new URL((await world.serve()).link).origin}/icon.svg`;
  const targets = { script: "javascript:document.title='ran'", file: "file:///etc/hosts", web };
  const link = ([name, target]: string[]) => `\x1b]8;;${target}\x1b\\open-${name}\x1b]8;;\x1b\\\n`;
  world.write("words", `${ESCAPES}\n${Object.entries(targets).map(link).join("")}`);
  const shell = await world.terminal();
  await app.open();
  await app.row("Shell").click();
  await expect(app.screen).toContainText("$");
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  const title = await page.title();
  const opened = await page.evaluateHandle(() => {
    const urls: string[] = [];
    window.open = (url) => (urls.push(String(url)), null);
    return urls;
  });
  await shell.type("cat words\r");
  for (const name of Object.keys(targets)) {
    const text = app.screen.getByText(`open-${name}`);
    await text.hover({ force: true });
    if (name === "web") await expect(page.locator(`[title="${web}"]`)).toBeAttached();
    await text.click({ force: true });
  }
  await expect.poll(() => opened.jsonValue()).toEqual([web]);
  expect([await app.clipboard(), await page.title()]).toEqual(["mine", title]);
});

test("the title that an agent gives its worker is plain in a push", async ({ world }) => {
  const service = await PushService.start();
  world.writeSettings(`[devices]\npush_service = "${service.url}"\n[permission]\nallow = ["mcp__reins"]\n`);
  await (await (await pair(world, "view")).connect()).call("set_push_target", { target: service.target() });
  const prompt = `${REORDERING}<b>${HOSTILE}`;
  await plan(world, "Lead", start(prompt));
  await plan(world, "heron", run("touch made"));
  await (await world.chat({ agent: "claude" })).send("Lead");
  const { body } = JSON.parse(service.decrypt(await service.push(0)));
  expect([body, found(body, ACTIVE)]).toEqual([expect.stringContaining("<b>heron"), []]);
});
