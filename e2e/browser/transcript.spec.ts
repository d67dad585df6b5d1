import { AGENTS, expect, fail, run, say, think, tool, write } from "../support/index.ts";
import { test } from "./app.ts";

for (const agent of AGENTS) {
  test(`${agent}: thinking, tool calls, diffs and markdown are shown`, async ({ app, world }) => {
    await app.openChat({ agent, mode: "bypass" });
    await world.model.script(
      [think("Colour first."), run(String.raw`printf '\033[31mred\033[0m text\n'`)],
      write(world.path("sum.rs"), "fn sum() {}\n"),
      say("It is **bold** now.\n\n```rust\nfn main() {}\n```\n\nStill **arriving", { hold: "text" }),
    );
    await app.send("Go");
    await expect(app.transcript.locator("strong")).toHaveText(["bold", "arriving"]);
    await world.model.release("text");
    await expect(app.row("Go")).toContainText("Done");
    await expect(app.transcript.locator(".hljs-keyword")).toHaveText("fn");
    await app.button("Copy code").click();
    expect(await app.clipboard()).toBe("fn main() {}");

    await expect(app.fold(/^Thought/)).toContainText("Colour first.");
    await app.fold(/^Run .*printf/).click();
    await expect(app.transcript.getByRole("group", { name: "Output" })).toHaveText("red text");
    await app.fold(/^Write sum.rs/).click();
    await expect(app.transcript.locator('[data-kind="added"] code')).toHaveText("fn sum() {}");
    await app.picker("Usage").click();
    await expect(app.page.getByRole("dialog", { name: "Usage" })).toContainText(/Tokens out[1-9]/);
  });
}

test("output that looks like a page stays text, and nothing is fetched for it", async ({
  app,
  page,
  world,
}) => {
  await app.openChat({ mode: "bypass" });
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const { origin } = new URL(page.url());
  const html = `<img src="${origin}/planted" onerror="document.title='ran'"><script>document.title='ran'</script>`;
  world.write("page.html", html);
  await world.model.script(
    run("cat page.html"),
    say(
      `${html}\n\nA Vec<T> ![picture](${origin}/planted) [script](javascript:document.title='ran') [docs](${origin}/icon.svg)`,
    ),
  );
  await app.send("<b>Go</b>");
  await expect(app.transcript).toContainText("A Vec<T>");
  await app.fold(/^Run cat/).click();

  await expect(app.transcript.getByText(html, { exact: false })).toHaveCount(2);
  await expect(app.transcript.locator("img, script, b")).toHaveCount(0);
  await expect(app.transcript.getByRole("link")).toHaveText(["page.html", "[image: picture]", "docs"]);
  await expect(page).toHaveTitle("<b>Go</b> · Reins");
  expect(fetched.filter((url) => url.includes("planted"))).toEqual([]);

  const opened = page.context().waitForEvent("page");
  await app.transcript.getByRole("link", { name: "docs" }).click();
  await expect(await opened).toHaveURL(`${origin}/icon.svg`);
  await expect(app.message).toBeVisible();
});

test("a clipped output is fetched whole on request", async ({ app, world }) => {
  await app.openChat({ mode: "bypass" });
  await world.model.script(run("seq 5800"));
  await app.send("Go");
  await expect(app.row("Go")).toContainText("Done");
  await app.fold(/^Run seq/).click();
  const output = app.transcript.getByRole("group", { name: "Output" });
  await expect(output).not.toContainText("2999 3000 3001");
  await app.button("Show the whole output").click();
  await expect(output).toContainText("2999 3000 3001");
});

test("a long chat opens at its end, and pages back to its start", async ({ app, page, world }) => {
  const chat = await app.openChat();
  await world.model.script(Array.from({ length: 260 }, (_, index) => say(`Paragraph ${index}.`)));
  await chat.turn("The very first message");
  await page.reload();
  await expect(app.transcript.getByText("Paragraph 259.")).toBeInViewport();
  expect(await app.transcript.getByText("Paragraph").count()).toBeLessThan(60);

  await app.transcript.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -4000);
    await expect(app.transcript.getByText("The very first message")).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await app.button("Latest").click();
  await expect(app.transcript.getByText("Paragraph 259.")).toBeInViewport();
});

test("the stream is followed until the person scrolls up", async ({ app, page, world }) => {
  await app.openChat();
  const lines = (name: string) => Array.from({ length: 60 }, (_, index) => `${name} ${index}.\n\n`).join("");
  await world.model.script([say(lines("Early"), { hold: "text" }), say(lines("Late"))]);
  await app.send("Go");
  await expect(app.transcript.getByText("Early 59.")).toBeInViewport();

  await app.transcript.hover();
  await page.mouse.wheel(0, -10_000);
  await expect(app.transcript.getByText("Early 0.")).toBeInViewport();
  await world.model.release("text");
  await expect(app.row("Go")).toContainText("Done");
  await expect(app.transcript.getByText("Late 59.")).toBeAttached();
  await expect(app.transcript.getByText("Early 0.")).toBeInViewport();
  await app.button("Latest").click();
  await expect(app.transcript.getByText("Late 59.")).toBeInViewport();
});

test("rows of very different heights, and markdown that is slow to parse, never lose the end", async ({
  app,
  world,
}) => {
  const chat = await app.openChat();
  for (const [round, tall] of [
    "Some **words**.\n\n".repeat(200),
    "[a](".repeat(5000),
    ">".repeat(5000),
  ].entries()) {
    await world.model.script(
      say(`${tall}\n\nEnd ${round}.`),
      Array.from({ length: 30 }, () => say("Short.")),
    );
    await chat.turn();
    await expect(app.transcript.getByText(`End ${round}.`)).toBeInViewport();
    await chat.turn();
  }
  await expect(app.button("Latest")).toBeHidden();
});

test("a to-do list shows how far the work is", async ({ app, world }) => {
  world.agents.configure("codex", { tools: { update_plan: { enabled: true } } });
  await app.openChat({ agent: "codex" });
  const plan = [
    { step: "Dig", status: "completed" },
    { step: "Plant", status: "in_progress" },
  ];
  await world.model.script(tool("update_plan", { plan }));
  await app.send("Go");
  await expect(app.region("To-do list")).toContainText("1 of 2 done");
  await expect(app.region("To-do list").getByRole("listitem").last().getByRole("img")).toHaveAccessibleName(
    "In progress",
  );
});

test("a failed turn says why, and the chat goes on", async ({ app, page, world }) => {
  await app.openChat({ agent: "codex" });
  await world.model.script(fail(400, "No such luck"), say("Better now."));
  await app.send("Go");
  await expect(page.getByRole("alert")).toContainText("No such luck");
  await expect(app.row("Go")).toContainText("Failed");
  await app.send("Again");
  await expect(app.transcript).toContainText("Better now.");
  await expect(page.getByRole("alert")).toBeHidden();
});
