// The review at full width, by mouse, by keyboard and under a thumb.

import { audit } from "../phone/audit.ts";
import { test as onPhone } from "../phone/support.ts";
import { expect, say } from "../support/index.ts";
import { CART, commit, newTask } from "../tasks/support.ts";
import { type App, test as base } from "./app.ts";
import { prices, shop } from "./shop.ts";

const test = base.extend({ viewport: { width: 1440, height: 1100 } });

const diffs = (app: App) => app.page.getByRole("group", { name: "Diffs" });
const listed = (app: App) => app.page.getByRole("treeitem");

async function openReview(app: App, task: string) {
  await app.open();
  await app.page.locator(".task-link", { hasText: task }).click();
  await app.button("Open the review").click();
  await expect(diffs(app)).toBeFocused();
}

test("a review shows words, images and context, and its marks and scopes follow the files", async ({
  app,
  page,
  world,
}) => {
  const { folder } = await shop(world);
  await openReview(app, "sale");
  await expect(app.region("Changes")).toBeHidden();
  await expect(diffs(app).getByRole("figure")).toHaveText(["Before · 192 × 192", "After · 180 × 180"]);
  await expect(diffs(app).locator(".diff-word")).toHaveText([
    " * item.count",
    "list",
    "sale",
    "list",
    "sale",
  ]);
  // Only the whole file shows that this line is in a comment.
  await expect(diffs(app).locator(".hljs-comment", { hasText: "const is no keyword" })).toHaveCount(2);
  await audit(page, "review");
  await app.button("Show lines 67 to 86").click();
  await expect(diffs(app)).toContainText("price67 ");
  await expect(app.button("Show 58 lines")).toBeVisible();

  await page.getByRole("checkbox", { name: "Viewed src/prices.ts" }).check();
  await page.reload();
  await expect(app.region("Review")).toContainText("1 of 4 viewed");
  await expect(diffs(app)).toContainText("const tax");
  await expect(diffs(app)).not.toContainText("price5 ");
  world.write(`${folder}/src/prices.ts`, prices([5, 6]));
  await expect(app.region("Review")).toContainText("0 of 4 viewed");
  await expect(diffs(app)).toContainText('"item-6", sale');

  await page.getByRole("textbox", { name: "Filter the files" }).fill("TAX");
  await expect(listed(app)).toHaveText(["src", /tax\.ts/]);
  await app.pick(app.picker("Show"), "Change src/cart.ts");
  await expect(listed(app)).toHaveText(["src", /cart\.ts/]);
  await expect(diffs(app)).toContainText("item.count");
  await expect(page.getByRole("button", { name: /^Discard/ })).toHaveCount(0);

  // Among the uncommitted changes, a discard goes back to the last commit and no further.
  const committed = world.read(`${folder}/src/cart.ts`);
  await app.pick(app.picker("Show"), "Uncommitted");
  await expect(listed(app)).toHaveCount(4);
  world.write(`${folder}/src/cart.ts`, `${CART}// More\n`);
  await expect(diffs(app)).toContainText("// More");
  await app.button("Discard src/cart.ts").press("Enter");
  await expect(app.button("1 discarded")).toBeVisible();
  await expect(listed(app)).toHaveCount(4);
  expect(world.read(`${folder}/src/cart.ts`)).toBe(committed);
});

test("by keyboard, a hunk is discarded and brought back, and a range's comment follows its lines", async ({
  app,
  page,
  world,
}) => {
  const { folder, id } = await shop(world);
  await world.chat({ agent: "claude", task: id });
  const file = `${folder}/src/prices.ts`;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await openReview(app, "sale");
  await expect(diffs(app)).toContainText("price90 ");
  await press("v", "n", "j", "j");
  await expect(app.region("Review")).toContainText("1 of 4 viewed");
  await expect(app.button("Comment on line 90")).toBeFocused();
  await press("x");
  await expect(diffs(app)).not.toContainText("price90 ");
  expect(world.read(file)).toBe(prices([5]));
  await app.button("Undo").press("Enter");
  await expect(diffs(app)).toContainText("price90 ");
  expect(world.read(file)).toBe(prices([5, 90]));

  await app.button("Comment on line 6").last().focus();
  await press("Shift+ArrowDown", "Shift+ArrowDown", "Enter");
  await page.keyboard.type("Why just these?");
  await press("Escape");
  await app.button("Comment on line 91").last().dragTo(app.button("Comment on line 92").last());
  await page.keyboard.type("And these");
  world.write(file, `// One\n${prices([5, 90])}`);
  await expect(page.getByRole("textbox", { name: "Comment for lines 7-9" })).toHaveValue("Why just these?");
  await expect(page.getByRole("textbox", { name: "Comment for lines 92-93" })).toHaveValue("And these");
  await world.model.script(say("Noted."));
  await app.button("Send 2 comments").click();
  await page.getByRole("tab").first().click();
  await expect(app.transcript).toContainText("Noted.");
  const { prompts } = await world.model.lastRequest();
  expect(prompts.join()).toMatch(
    /src\/prices\.ts:7-9\n> .*price6 .*\n> .*price7 .*\n> .*price8 .*\n\nWhy just these\?/,
  );
});

test("in a review of 300 files, the tree goes to any one, and it stays put as others change", async ({
  app,
  page,
  world,
}) => {
  const { folder } = await newTask(world, { name: "many" });
  const name = (at: number) => `part-${Math.floor(at / 100)}/file-${100 + at}.ts`;
  for (let at = 0; at < 300; at++) world.write(`${folder}/${name(at)}`, `// File ${at}\n`.repeat(12));
  await openReview(app, "many");
  await page.keyboard.press("/");
  await page.keyboard.press("Tab");
  for (const key of ["End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  const line = diffs(app).getByText("// File 298").first();
  await expect(line).toBeInViewport();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("file-398.ts");
  expect(await diffs(app).locator(".diff-line").count()).toBeLessThan(100);

  const top = async () => Math.round((await line.boundingBox())?.y ?? 0);
  const before = await top();
  world.remove(`${folder}/part-0`);
  await expect(app.region("Review")).toContainText("0 of 200 viewed");
  await expect.poll(top).toBe(before);
});

test("a review comes back at the line where it was left, and a commit's comment stays in sight", async ({
  app,
  page,
  world,
}) => {
  commit(world, world.project, { "a.ts": CART, "prices.ts": prices() });
  await world.terminal();
  await app.open();
  await app.row("Shell").click();
  await expect(app.screen).toContainText("$");
  await page.keyboard.press("Control+Shift+A");
  await app.pick(app.picker("Show"), "Change a.ts");
  await app.button("Comment on line 2").first().click();
  await page.keyboard.type("Rename it");
  await expect(diffs(app)).toContainText("price4 ");
  await diffs(app).evaluate((rows) => rows.scrollTo(0, 1400));
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("prices.ts");
  const line = diffs(app).getByText('"item-100"');
  await expect(line).toBeInViewport();
  await page.getByRole("tab", { name: "Shell" }).click();
  await page.getByRole("tab", { name: "Review" }).click();
  await expect(line).toBeInViewport();

  await app.pick(app.picker("Show"), "Uncommitted");
  const strays = page.getByRole("group", { name: "Comments on files with no changes" });
  await expect(strays).toContainText("a.ts:2: ");
  commit(world, world.project, { "a.ts": "// Gone\n" });
  await page.reload();
  await expect(strays).toContainText("a.ts:2 has changed");
  await audit(page, "strays");
  await app.button("Delete comment").press("Enter");
  await expect(app.button("Send 1 comment")).toBeHidden();
});

onPhone(
  "a phone reviews, comments on a range, opens a file, and comes back",
  async ({ phone, page, world }) => {
    const { id } = await shop(world);
    await world.terminal({ task: id });
    await phone.pair();
    await phone.openSession("Shell");
    await phone.button("Changes").tap();
    await phone.button("Open the review").tap();
    await phone.button("List the files").tap();
    await page.getByRole("treeitem", { name: /cart\.ts/ }).tap();
    await phone.button("Comment on line 4").first().tap();
    await phone.button("Include the line above").tap();
    await page.getByRole("textbox", { name: "Comment for lines 3-4" }).fill("Round it");
    await audit(page, "phone-review");
    await phone.button("Open src/cart.ts").press("Enter");
    await expect(page.getByRole("group", { name: "Text of src/cart.ts" })).toContainText("item.count");
    await expect(page.getByRole("button", { name: /^Open in/ })).toHaveCount(0);
    await audit(page, "phone-file");
    await phone.back();
    await expect(page.getByRole("textbox", { name: "Comment for lines 3-4" })).toBeInViewport();
  },
);
