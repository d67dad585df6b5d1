// What the agents say and do reaches the transcript, in our terms.

import { edit, expect, hold, run, say, test, think, tool, when, write } from "../support/index.ts";
import { CLAUDE, CODEX, delegate, make, open, sent, SUBJECTS } from "./support.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

for (const subject of SUBJECTS) {
  test.describe(subject.name, () => {
    test("thinking and text are shown as they stream, and once", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script([think("Let me see now."), say("Here is the answer.\n", { hold: "end" })]);
      await chat.send();
      await chat.until(() => chat.texts()[0]?.startsWith("Here is the"));
      await world.model.release("end");
      await chat.turnEnded();
      expect(chat.items.slice(1).map((item) => item.body)).toEqual([
        { type: "thinking", text: "Let me see now." },
        { type: "text", text: "Here is the answer.\n" },
      ]);
    });

    test("commands show their output and how they ended", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      await world.model.script(run("echo 'one two'"), run("echo broken; exit 3"));
      await chat.turn();
      expect(chat.bodies("tool")).toMatchObject([
        { action: { command: "echo 'one two'" }, status: "done", output: expect.stringContaining("one two") },
        {
          action: { command: "echo broken; exit 3" },
          status: "failed",
          output: expect.stringContaining("broken"),
        },
      ]);
    });

    test("edits show their diffs", async ({ world }) => {
      const chat = await open(world, subject, "bypass");
      const path = world.path("list");
      await world.model.script(write(path, "a\nb\nc\n"), edit(path, "b", "B"));
      await chat.turn();
      const done = (kind: string, diff: string) => ({
        type: "tool",
        action: { type: "edit", changes: [{ path, kind, moved_to: null, diff }] },
        status: "done",
        output: "",
      });
      expect(chat.bodies("tool")).toEqual([
        done("write", "@@ -0,0 +1,3 @@\n+a\n+b\n+c\n"),
        done("update", "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"),
      ]);
    });

    test("an image reaches the model, with or without words", async ({ world }) => {
      const chat = await open(world, subject);
      const image = { media_type: "image/png", base64: PIXEL };
      const images = [await chat.client.call("add_image", { session: chat.id, image })];
      for (const text of ["What is this?", ""]) await chat.turnEnded(await chat.send(text, { images }));
      expect((await sent(world)).match(/"type":"(input_)?image"/g)).toHaveLength(2);
    });

    test("usage adds up across a resume", async ({ world }) => {
      const chat = await open(world, subject);
      await chat.turn();
      const first = chat.state.usage!;
      expect(first).toMatchObject({ input_tokens: 100, output_tokens: 20 });
      expect(first.context_tokens).toBeGreaterThanOrEqual(100);
      expect(first.context_window).toBeGreaterThan(100_000);
      await chat.stop();
      await chat.turn();
      await chat.turn();
      expect(chat.state.usage).toMatchObject({ input_tokens: 300, output_tokens: 60 });
      expect(chat.bodies("unknown")).toEqual([]);
    });

    test("a subagent's work and requests are nested under its call, even after the turn", async ({
      world,
    }) => {
      const chat = await open(world, subject);
      await world.model.script(
        when("Delegate", delegate(subject)),
        when("Delegate", say("Started.")),
        [hold(), make("errand")],
        say("Errand done."),
      );
      await chat.turn("Delegate");
      await world.model.release();
      await chat.allow(await chat.nextRequest());
      const call = await chat.until(() =>
        chat.items.find(({ body }) => body.type === "tool" && body.output === "Errand done."),
      );
      expect(call.body).toMatchObject({ action: { type: "subagent" }, status: "done" });
      const nested = chat.items.filter((item) => item.parent === call.position);
      expect(nested.map((item) => item.body.type)).toEqual(["tool", "request", "text"]);
      expect(world.exists("errand")).toBe(true);
      expect(chat.bodies("unknown")).toEqual([]);
    });
  });
}

const TODOS = [
  {
    type: "todos",
    todos: [
      { text: "Dig", status: "done" },
      { text: "Plant", status: "active" },
    ],
  },
];

test("Claude's tasks are one to-do list, kept current", async ({ world }) => {
  // The newest models are not given these tools unless the user asks for them.
  world.agents.configure("claude", { model: "claude-haiku-4-5" });
  const chat = await open(world, CLAUDE);
  await world.model.script(
    ...["Dig", "Plant", "Rest"].map((subject) => tool("TaskCreate", { subject, description: subject })),
    tool("TaskUpdate", { taskId: "1", status: "completed" }),
    tool("TaskUpdate", { taskId: "2", status: "in_progress" }),
    tool("TaskUpdate", { taskId: "3", status: "deleted" }),
  );
  await chat.turn();
  expect(chat.bodies("todos")).toEqual(TODOS);
  expect(chat.bodies("tool")).toEqual([]);
});

test("Codex's plan is one to-do list, kept current", async ({ world }) => {
  world.agents.configure("codex", { tools: { update_plan: { enabled: true } } });
  const chat = await open(world, CODEX);
  const plan = (...statuses: string[]) =>
    tool("update_plan", { plan: ["Dig", "Plant"].map((step, index) => ({ step, status: statuses[index] })) });
  await world.model.script(plan("in_progress", "pending"), plan("completed", "in_progress"));
  await chat.turn();
  expect(chat.bodies("todos")).toEqual(TODOS);
});
