import { expect, say, write } from "../support/index.ts";
import { test } from "./app.ts";

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

test("an approval draws only the part of a long diff that is in view, and scrolls to its end", async ({
  app,
  world,
}) => {
  await app.openChat();
  await world.model.script(write(world.path("long.txt"), `${numbered(20_000, (line) => `line ${line}`)}\n`));
  await app.send("Go");
  const card = app.region("Write this file?");
  await expect(app.button("Allow once")).toBeInViewport();
  await expect(card.getByText("line 1", { exact: true })).toBeVisible();
  expect(await card.locator(".diff-line").count()).toBeLessThan(500);
  await card.getByRole("group", { name: "Lines" }).press("End");
  await expect(card.getByText("line 20000")).toBeInViewport();
});

test("a message of many code blocks and a long table is drawn as it is read", async ({
  app,
  page,
  world,
}) => {
  const chat = await world.chat({ agent: "claude" });
  const blocks = numbered(300, (block) => `\`\`\`ts\nconst block${block} = 1;\n\`\`\`\n`);
  const table = `| Row | Name |\n| --- | --- |\n${numbered(2000, (row) => `| ${row} | name-${row} |`)}`;
  await world.model.script(say(`${blocks}\n${table}`));
  await chat.turn("Go");
  await app.open();
  await app.row("Go").click();
  await expect(page.getByRole("cell", { name: "name-2000" })).toBeInViewport();
  expect(await page.locator(".code-block").count()).toBeLessThan(50);
  expect(await page.locator("tr").count()).toBeLessThan(500);

  await app.transcript.hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(page.getByText("const block1 =")).toBeInViewport();
  await expect
    .poll(() => page.mouse.wheel(0, 600).then(() => page.getByText("const block100 =").count()), {
      intervals: [50],
    })
    .toBe(1);
});
