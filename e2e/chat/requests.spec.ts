// Approvals, questions and plan reviews: what is asked, and what each answer does.

import { type Chat, expect, hold, say, test, tool, when, write } from "../support/index.ts";
import { addMcpServer, ALLOW, CLAUDE, CODEX, delegate, DENY, make, open, sent, SUBJECTS } from "./support.ts";

const SESSION = { type: "allow_session" } as const;
const idle = (chat: Chat, text: string) => chat.until(() => chat.texts().includes(text));

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

for (const subject of SUBJECTS) {
  test.describe(subject.name, () => {
    test("allowing once covers one call", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(make("made"), make("made"));
      const { requests } = await chat.turn("Go", ALLOW);
      const request = { type: "approval", action: { type: "command", command: "sh -c 'echo made > made'" } };
      expect(requests).toMatchObject([request, request]);
    });

    test("allowing a command for the session covers it and nothing else", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(make("a*"));
      await chat.turn("Go", SESSION);
      world.remove("a*");
      await world.model.script(make("a*"), make("ab"), write(world.path("edit")));
      expect((await chat.turn("Go", DENY)).requests).toHaveLength(2);
      expect(["a*", "ab", "edit"].filter((name) => world.exists(name))).toEqual(["a*"]);
    });

    test("allowing an edit for the session covers that file, and keeps the mode", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(write(world.path("a"), "first\n"));
      const { requests } = await chat.turn("Go", SESSION);
      expect(requests).toMatchObject([{ action: { changes: [{ diff: "@@ -0,0 +1,1 @@\n+first\n" }] } }]);
      await world.model.script(write(world.path("a"), "second\n"), write(world.path("b")));
      expect((await chat.turn("Go", DENY)).requests).toHaveLength(1);
      expect([world.read("a"), world.exists("b")]).toEqual(["second\n", false]);
      expect(await chat.mode()).toMatchObject({ reported: "ask" });
    });

    test("a denial's note is in the model's very next request", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(make("made"));
      await chat.turn("Go", { type: "deny", note: "Use the blue one" });
      const requests = await world.model.requests();
      expect(requests.map(({ body }) => JSON.stringify(body).includes("Use the blue one"))).toEqual([
        false,
        true,
      ]);
      expect(chat.bodies("tool")).toMatchObject([{ status: "denied" }]);
    });

    test("stopping the turn cancels its request", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(make("made"));
      await chat.send();
      const request = await chat.nextRequest();
      await chat.interrupt();
      expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
      await chat.until(() => chat.bodies("request")[0].outcome?.type === "cancelled");
      await expect(chat.allow(request)).rejects.toMatchObject({ code: "already_answered" });
      await chat.turn();
      expect(world.exists("made")).toBe(false);
    });
  });
}

for (const subject of [CLAUDE, CODEX]) {
  test(`${subject.name}: an MCP tool asks, and the session's answer covers later calls`, async ({
    world,
  }) => {
    addMcpServer(world, subject.agent);
    const chat = await open(world, subject);
    const save = (name: string) => tool("mcp__notes__save", { path: world.path(name) });
    await world.model.script(save("denied"));
    const action = { name: "mcp__notes__save", fields: [{ name: "path", value: world.path("denied") }] };
    expect((await chat.turn("Go", DENY)).requests).toMatchObject([{ action }]);
    await world.model.script(save("first"), save("second"));
    expect((await chat.turn("Go", SESSION)).requests).toHaveLength(1);
    expect(["denied", "first", "second"].filter((name) => world.exists(name))).toEqual(["first", "second"]);
    expect(chat.bodies("tool").at(-1)).toMatchObject({ status: "done", output: "Saved." });
  });

  test(`${subject.name}: an MCP server's form is asked as a question`, async ({ world }) => {
    addMcpServer(world, subject.agent);
    const chat = await open(world, subject);
    await world.model.script(tool("mcp__notes__survey"));
    await chat.send();
    await chat.allow(await chat.nextRequest());
    const form = await chat.nextRequest();
    expect(form).toMatchObject({ questions: [{ header: "notes", text: "One question\nHappy?" }] });
    await chat.answer(form, { type: "replies", replies: [["Yes"]] });
    await chat.turnEnded();
    expect(chat.bodies("tool")).toMatchObject([{ output: 'The form came back as {"happy":true}' }]);
  });
}

test.describe("Claude", () => {
  test("a question reaches the person even in full access", async ({ world }) => {
    const chat = await open(world, CLAUDE, "bypass");
    const options = ["Red", "Blue", "Green"].map((label) => ({ label, description: `${label} paint` }));
    const question = { question: "Which colours?", header: "Paint", multiSelect: true, options };
    await world.model.script(tool("AskUserQuestion", { questions: [question] }));
    const { requests } = await chat.turn("Go", { type: "replies", replies: [["Red", "mauve"]] });
    expect(requests).toMatchObject([
      { questions: [{ header: "Paint", text: "Which colours?", multiple: true, options }] },
    ]);
    expect((await world.model.lastRequest()).results.join()).toContain("Red, mauve");
  });

  test("a plan is reviewed, and approving it returns to the chosen mode", async ({ world }) => {
    const chat = await open(world, CLAUDE, "accept-edits");
    await world.model.script(tool("EnterPlanMode"));
    await chat.turn();
    await chat.sessionWhere(({ mode }) => mode?.planning && mode.reported === "accept-edits");
    const [file] = /\/[^\s"\\]+\/plans\/[\w-]+\.md/.exec(await sent(world))!;
    await world.model.script(write(file, "# Dig\n"), tool("ExitPlanMode"));
    const first = await chat.turn("Go", { type: "deny", note: "Dig deeper" });
    expect(first.requests).toMatchObject([{ type: "plan_review", plan: "# Dig\n" }]);
    expect(await sent(world)).toContain("Dig deeper");
    await world.model.script(tool("ExitPlanMode"), write(world.path("hole")));
    expect((await chat.turn("Go", ALLOW)).requests).toHaveLength(1);
    expect(world.exists("hole")).toBe(true);
    await chat.sessionWhere(({ mode }) => !mode?.planning && mode?.reported === "accept-edits");
  });
});

test.describe("Codex", () => {
  const ask = tool("request_user_input_async", {
    questions: [{ title: "Which colour?", options: ["Red", "Blue"] }],
  });
  const BLUE = { type: "replies" as const, replies: [["Blue"]] };

  test("a question that it does not wait for is answered within the turn", async ({ world }) => {
    const chat = await open(world, CODEX);
    await world.model.script(ask, [hold(), say("Meanwhile.")], when("Blue", say("Blue it is.")));
    await chat.send();
    const request = await chat.nextRequest();
    expect(request).toMatchObject({
      questions: [{ text: "Which colour?", options: [{ label: "Red" }, {}] }],
    });
    await world.model.reached();
    await chat.answer(request, BLUE);
    await world.model.release();
    await idle(chat, "Blue it is.");
  });

  test("answered after the turn, it begins a new one", async ({ world }) => {
    const chat = await open(world, CODEX);
    await world.model.script(ask, when("Blue", say("Blue it is.")));
    await chat.turnEnded(await chat.send());
    await chat.answer(await chat.nextRequest(), BLUE);
    await idle(chat, "Blue it is.");
    await chat.sessionWhere(({ status }) => status === "done");
  });

  test("a new message takes the place of its answer", async ({ world }) => {
    const chat = await open(world, CODEX);
    await world.model.script(ask);
    await chat.turnEnded(await chat.send());
    await chat.turnEnded(await chat.send("Never mind"));
    expect(chat.bodies("request")).toMatchObject([{ outcome: { type: "cancelled" } }]);
  });

  test("/plan asks its questions, has its plan reviewed, and then works in the mode picked meanwhile", async ({
    world,
  }) => {
    const chat = await open(world, CODEX);
    const options = ["Red", "Blue"].map((label) => ({ label, description: `${label} paint` }));
    await world.model.script(
      tool("functions.request_user_input", {
        questions: [{ id: "c", header: "Paint", question: "Which?", options }],
      }),
      say("<proposed_plan>\n# Paint\n</proposed_plan>"),
    );
    await chat.send("/plan the fence");
    await chat.answer(await chat.nextRequest(), BLUE);
    const plan = await chat.nextRequest();
    expect(plan).toMatchObject({ type: "plan_review", plan: "# Paint\n" });
    expect((await world.model.lastRequest()).results.join()).toContain("Blue");
    await chat.sessionWhere(({ mode }) => mode?.planning);
    await world.model.script(write(world.path("fence")), say("Painted."));
    await chat.setMode("auto");
    await chat.allow(plan);
    await idle(chat, "Painted.");
    expect(world.exists("fence")).toBe(true);
    await chat.sessionWhere(({ mode }) => !mode?.planning && mode?.reported === "auto");
  });

  test("a note on a subagent's request reaches the agent that directs it", async ({ world }) => {
    const chat = await open(world, CODEX);
    await world.model.script(
      when("Delegate", delegate(CODEX)),
      when("Delegate", say("Started.")),
      make("errand"),
    );
    await chat.turnEnded(await chat.send("Delegate"));
    await chat.deny(await chat.nextRequest(), "Use the blue one");
    await idle(chat, "Done.");
    await chat.turn("And now?");
    expect(await sent(world)).toContain("Use the blue one");
    expect(world.exists("errand")).toBe(false);
  });
});
