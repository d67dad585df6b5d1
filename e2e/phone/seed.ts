// Realistic content for the screens, made by the real agents.

import { edit, fail, run, say, think, tool, when, write, type World } from "../support/index.ts";
import { CART, commit, newTask } from "../tasks/support.ts";

const ANSWER = `The total ignored **quantities**. It now multiplies by \`item.count\`:

\`\`\`ts
for (const item of items) sum += item.price * item.count; // in cents, so nothing is rounded
\`\`\`

| Case | Before | After |
| --- | --- | --- |
| Two of one item | 4.50 | 9.00 |
| An empty cart | 0.00 | 0.00 |`;

const QUESTION = {
  question: "Which database should the orders go in?",
  header: "Storage",
  multiSelect: false,
  options: [
    { label: "SQLite", description: "One file, and nothing to run" },
    { label: "Postgres", description: "The server that the shop already has" },
  ],
};

/** A task with changes and an open approval, a chat with a question, and a shell. */
export async function seedScreens(world: World) {
  commit(world, world.project, { "src/cart.ts": CART });
  const task = await newTask(world, { name: "count-quantities" });
  const chat = await world.chat({ agent: "claude", task: task.id, mode: "bypass" });
  await world.model.script(
    [
      think("The loop adds each price once."),
      run("sed -i 's/item.price/item.price * item.count/' src/cart.ts"),
    ],
    write(
      `${task.folder}/src/cart.test.ts`,
      'test("two of one item", () => expect(total(two)).toBe(900));\n',
    ),
    say(ANSWER),
  );
  await chat.turn("Count quantities in the cart's total");
  await chat.setMode("ask");
  await chat.mode("ask");
  await world.model.script(run("npm test -- --coverage && git push --set-upstream origin count-quantities"));
  await chat.send("Test it and push");
  await chat.nextRequest();

  const other = await world.chat({ agent: "claude" });
  await world.model.script(when("order history", tool("AskUserQuestion", { questions: [QUESTION] })));
  await other.send("Keep an order history");
  await other.nextRequest();
  await (await world.terminal()).type("git log --oneline --color | cat; ls --color\r");
}

const REPORT = `## What I did

1. Renamed \`sum\` in **one** file.
2. Ran the tests, as [the guide](https://example.com/testing) says.

> The lint script is missing.

- [x] Rename
- [ ] Lint`;

/** A chat with each kind of call, allowed and denied, that now waits with a plan; and one that has failed. */
export async function seedCallKinds(world: World) {
  commit(world, world.project, { "src/cart.ts": CART });
  const chat = await world.chat({ agent: "claude", mode: "accept-edits" });
  const file = world.path("src/cart.ts");
  await world.model.script(
    [think("The name says **nothing**."), tool("Read", { file_path: file })],
    edit(file, "  let sum = 0;", "  let cents = 0;"),
    run("ls src missing"),
    run("node --test"),
    say(REPORT),
  );
  await chat.turn("Rename the sum", { type: "deny", note: "Not now" });
  await world.model.script(tool("EnterPlanMode"));
  await chat.turn("Plan the checkout");
  const [plan] = /\/[^\s"\\]+\/plans\/[\w-]+\.md/.exec(
    JSON.stringify((await world.model.lastRequest()).body),
  )!;
  await world.model.script(
    write(plan, "# Checkout\n\n1. Add a form.\n2. Charge the card.\n"),
    tool("ExitPlanMode"),
  );
  await chat.send("Show me the plan");
  await chat.nextRequest();

  world.agents.configure("codex", { tools: { update_plan: { enabled: true } } });
  const failed = await world.chat({ agent: "codex" });
  const steps = {
    "Read the guide": "completed",
    "Raise the versions": "in_progress",
    "Run the tests": "pending",
  };
  await world.model.script(
    tool("update_plan", { plan: Object.entries(steps).map(([step, status]) => ({ step, status })) }),
    fail(400, "The model is not available on this plan."),
  );
  await failed.turn("Upgrade React");
  return chat;
}
