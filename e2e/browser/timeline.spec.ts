// Closing lines, rewinds and forks, at the desk and under a thumb.

import { audit } from "../phone/audit.ts";
import { test as onPhone } from "../phone/support.ts";
import { expect, run, say } from "../support/index.ts";
import { chatWith, contents, heard } from "../timeline/support.ts";
import { test } from "./app.ts";

const TWO = [
  "echo heron > birds.txt",
  "echo egret >> birds.txt; mkdir src; echo 'let a = 1;' > src/count.ts",
];

test("a turn's review names what its checkpoint left out", async ({ app, page, world }) => {
  await chatWith(world, "claude", "dd if=/dev/zero of=huge bs=1 count=1 seek=1G");
  await app.open();
  await app.row("Question 1").click();
  await page
    .locator(".turn-line")
    .getByRole("button", { name: /1 left out/ })
    .click();
  await expect(app.region("Review")).toContainText(/Left out of checkpoints: huge.*No other changes/);
});

test("a turn's line opens its diff, and a rewind is previewed, done once, and undone", async ({
  app,
  page,
  world,
}) => {
  await chatWith(world, "claude", ...TWO);
  await app.open();
  await app.row("Question 1").click();
  const [lines, dialog] = [page.locator(".turn-line"), page.getByRole("dialog")];
  await expect(lines).toHaveText([/^1 file\+1\d+ s · <?\$/, /^2 files\+2\d+ s/]);
  await lines.last().getByRole("button").click();
  const added = app.region("Review").locator('.diff-line[data-kind="added"] code');
  await expect(added).toHaveText(["egret", "let a = 1;"]);
  await expect(app.picker("Show")).toContainText("Turn 2");
  await page.getByRole("tab", { name: "Question 1" }).click();

  await app.message.fill("Half a thought");
  await app.button("Rewind or fork").last().click();
  await page.getByRole("menuitem", { name: /^Rewind/ }).press("Enter");
  await expect(dialog.getByRole("listitem")).toHaveText([/Revertbirds.txt/, /Deletesrc\/count.ts/]);
  await audit(page, "rewind");
  await app.button("Rewind", dialog).dblclick();
  await expect(app.message).toHaveValue("Question 2\nHalf a thought");
  await expect(app.transcript).not.toContainText("Answer 2");
  await expect(lines).toHaveCount(1);
  expect([world.exists("src"), ...contents(world, "birds.txt")]).toEqual([false, "heron"]);

  await page.reload();
  await expect(page.getByText("Rewound to before message 2.")).toBeVisible();
  await audit(page, "rewound");
  await app.button("Undo…").click();
  await expect(dialog).toContainText("Brings back 1 message.");
  await app.button("Undo", dialog).click();
  await expect(app.transcript).toContainText("Answer 2");
  await expect(app.message).toHaveValue("Half a thought");
  await expect(app.button("Undo…")).toBeHidden();
  expect(contents(world, "src/count.ts")).toEqual(["let a = 1;"]);
});

test("a terminal lists its turns, and rewinds their files", async ({ app, page, world }) => {
  await world.model.script(run("echo 1 > a"), say("Answer 1"));
  const { id, client } = await world.terminal({ agent: "claude", mode: "bypass", prompt: "Question 1" });
  await client.sessionWhere(id, ({ status }) => status === "done");
  await app.open();
  await app.row("Question 1").click();
  await app.button("Session actions").click();
  await page.getByRole("menuitem", { name: "Turns and rewind…" }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Turn 11 file");
  await audit(page, "turns");
  await app.button("Rewind the files to before turn 1").click();
  await app.button("Rewind").click();
  await expect(page.getByRole("dialog")).toContainText("Rewound the files to before turn 1.");
  expect(world.exists("a")).toBe(false);
});

onPhone("a phone rewinds the files, and hands the chat over", async ({ phone, page, world }) => {
  await chatWith(world, "claude", ...TWO);
  await phone.pair();
  await phone.openSession("Question 1");
  await expect(page.locator(".turn-line")).toHaveCount(2);
  await audit(page, "phone-lines");
  await phone.button("Rewind or fork").last().tap();
  await phone.button("Rewind to before this…").tap();
  await phone.drawer.getByRole("radio", { name: "Files" }).tap();
  await expect(phone.drawer.getByRole("status")).toHaveText(/^Changes 2 files/);
  await audit(page, "phone-rewind");
  await phone.button("Rewind").tap();
  await expect(page.getByText("Rewound the files to before message 2.")).toBeVisible();
  expect(contents(world, "birds.txt")).toEqual(["heron"]);

  await phone.button("Rewind or fork").last().tap();
  await phone.button("Fork from before this…").tap();
  await phone.drawer.getByRole("radio", { name: "Codex" }).tap();
  await audit(page, "phone-fork");
  await phone.button("Hand over").tap();
  await expect(phone.transcript).toContainText("Forked from “Question 1”.");
  await expect(phone.message).toHaveValue("Question 2");
  await world.model.script(say("Taken over."));
  await phone.button("Send").tap();
  await expect(phone.transcript).toContainText("Taken over.");
  expect(await heard(world)).toBe("Q1 A1 Q2");
});
