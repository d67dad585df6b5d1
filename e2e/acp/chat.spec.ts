// What a chat over the Agent Client Protocol shows and does, on the real agents.

import { fileURLToPath } from "node:url";
import { ACP_SUBJECTS, ALLOW, COMPLETED, DENY, endless, open, sent } from "../chat/support.ts";
import { rules } from "../gate/support.ts";
import { edit, expect, fail, hold, run, say, test, think, tool, when, write } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";
import { requireProgram } from "../support/programs.ts";
import { delegate, everSent, read, SECRET, serverTool } from "./support.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const KEYS = {
  gemini: ["GEMINI_API_KEY"],
  opencode: ["ANTHROPIC_API_KEY"],
  "qwen-code": ["OPENAI_API_KEY"],
  copilot: ["COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BASE_URL", "COPILOT_OFFLINE"],
};
const STORES = {
  gemini: ".gemini/tmp",
  opencode: ".local/share/opencode",
  "qwen-code": ".qwen/projects",
  copilot: ".copilot/session-state",
};

for (const subject of ACP_SUBJECTS) {
  const { agent } = subject;
  test.describe(subject.name, () => {
    test("/plan changes nothing in Full access, also after a restart, until it is turned off", async ({
      world,
    }) => {
      const chat = await open(world, subject, "bypass");
      const attempt = async (message: string) => {
        await world.model.script(run("touch made"));
        expect((await chat.turn(message, DENY)).outcome).toEqual(COMPLETED);
        expect(await world.model.remaining()).toBe(0);
        return world.exists("made");
      };
      expect(await attempt("/plan Count the herons")).toBe(false);
      await chat.sessionWhere(({ mode }) => mode?.planning);
      expect(await sent(world)).toMatch(/(?<!\/plan )Count the herons/);
      await chat.until(() => chat.state.commands.length);
      expect(chat.state.commands.filter(({ name }) => name === "plan")).toHaveLength(1);

      await chat.client.call("stop_session", { session: chat.id });
      expect(await attempt("And the egrets")).toBe(false);
      await chat.turn("/plan");
      await chat.sessionWhere(({ mode }) => !mode?.planning);
      expect(await attempt("Go on")).toBe(true);
    });

    test("shows thinking, text, calls, diffs, usage and commands, and resumes without repeating them", async ({
      world,
    }) => {
      const chat = await open(world, subject);
      const readme = world.path("README.md");
      await world.model.script(
        [think("Let me see."), say("Looking."), run("echo heron; touch made")],
        read(agent, readme),
        edit(readme, "# Project", "# Changed"),
        say("All **done**."),
      );
      const { outcome, requests } = await chat.turn("Go", ALLOW);
      const change = {
        type: "edit",
        changes: [{ path: readme, diff: expect.stringContaining("-# Project\n+# Changed\n") }],
      };
      const command = { type: "command", command: "echo heron; touch made", cwd: world.project };
      expect([outcome, requests]).toMatchObject([COMPLETED, [{ action: command }, { action: change }]]);
      expect(chat.bodies("tool")).toMatchObject([
        { action: command, status: "done", output: expect.stringContaining("heron") },
        { action: { type: "read", path: readme }, status: "done" },
        { action: change, status: "done" },
      ]);
      expect([chat.texts(), chat.bodies("unknown"), chat.bodies("notice")]).toEqual([
        ["Looking.", "All **done**."],
        [],
        [],
      ]);
      expect(chat.bodies("thinking")[0].text).toContain("Let me see.");
      await chat.until(() => chat.state.commands.length);
      const { usage } = chat.state;
      // OpenCode tells of a turn's last request alone.
      expect(usage).toMatchObject({
        input_tokens: agent === "opencode" ? 100 : 400,
        context_window: expect.any(Number),
      });

      const before = chat.items.length;
      await world.restart("kill");
      const again = await world.openChat(chat.id);
      await again.turn("And now?");
      expect(
        again.items
          .slice(before)
          .map(({ body }) => body.type)
          .filter((type) => type !== "turn"),
      ).toEqual(["user", "text"]);
      expect(await sent(world)).toContain("All **done**.");
      await again.until(() => again.state.usage!.input_tokens === usage!.input_tokens + 100);
    });

    test("stop ends a command and a request, and the chat goes on", async ({ world }) => {
      const chat = await open(world, subject);
      const command = endless(world);
      await world.model.script(command.step);
      await chat.send();
      await chat.allow(await chat.nextRequest());
      await command.started();
      await chat.interrupt();
      expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
      await expect.poll(command.alive).toBe(false);

      await world.model.script(run("touch made"));
      await chat.send();
      const { position } = await chat.nextRequest();
      await chat.interrupt();
      expect(await chat.turnEnded()).toEqual({ type: "interrupted" });
      expect(chat.items[position].body).toMatchObject({ outcome: { type: "cancelled" } });
      expect([(await chat.turn("Again")).outcome, world.exists("made")]).toEqual([COMPLETED, false]);
    });

    test("starts a worker, and the rules know an MCP server's tools", async ({ world }) => {
      world.writeSettings(rules({ deny: ["mcp__my-notes__survey"] }));
      const script = fileURLToPath(new URL("../chat/mcp-server.mjs", import.meta.url));
      const mcpServers = { "my-notes": { command: requireProgram("node"), args: [script], tools: ["*"] } };
      world.write(`${world.home}/.copilot/mcp-config.json`, JSON.stringify({ mcpServers }));
      delete mcpServers["my-notes"].tools;
      const mcp = { "my-notes": { type: "local", command: [requireProgram("node"), script] } };
      const chat = await open(
        world,
        subject,
        "ask",
        { opencode: { mcp }, copilot: {} }[agent] ?? { mcpServers },
      );
      const steps = [
        serverTool(agent, "my-notes", "save", { path: world.path("saved") }),
        serverTool(agent, "my-notes", "survey", {}),
        serverTool(agent, "reins", "start_worker", {
          prompt: "Count the otters",
          agent: "claude",
          in_place: true,
        }),
      ];
      await world.model.script(...steps.map((step) => when("Delegate", step)));
      expect((await chat.turn("Delegate", ALLOW)).requests).toMatchObject([
        { rules: ["mcp__my-notes__save"] },
      ]);
      expect([world.read("saved"), chat.bodies("tool").map(({ status }) => status)]).toEqual([
        "saved",
        ["done", "denied", "done"],
      ]);
      const sessions = await chat.client.call("list_sessions", {});
      expect(sessions.filter(({ parent }) => parent === chat.id)).toMatchObject([{ agent: "claude" }]);
    });

    test("a worker's prompt is no command, and attaches no secret", async ({ world }) => {
      world.write(".env", SECRET);
      OTHER_AGENTS[agent].install(world);
      const parent = await world.chat({ agent: "claude" });
      const prompt = "/help with @.env please";
      await world.model.script(
        when("Delegate", tool("mcp__reins__start_worker", { prompt, agent, in_place: true })),
      );
      await parent.turn("Delegate");
      await expect
        .poll(async () =>
          (await world.model.requests()).some(({ prompts }) => prompts.join().includes(prompt)),
        )
        .toBe(true);
      expect(await everSent(world)).not.toContain(SECRET);
    });

    if (agent !== "gemini") {
      test("a subagent's calls are asked about under its own entry", async ({ world }) => {
        const chat = await open(world, subject);
        const made = `${world.outside}/made`;
        await world.model.script(delegate(agent, "Do the errand"), write(made), say("Errand done."));
        const { outcome, requests } = await chat.turn("Go", ALLOW);
        expect([outcome, requests.length, world.exists(made)]).toEqual([COMPLETED, 1, true]);
        const parent = chat.items[chat.items[requests[0].position].parent!];
        expect(parent.body).toMatchObject({ action: { type: "subagent" }, status: "done" });
      });
    }

    test("a refused key and a missing key each say what to do, and a lost conversation goes on", async ({
      world,
    }) => {
      const chat = await open(world, subject);
      await chat.turn();
      await world.model.script(...Array(4).fill(fail(401, "Invalid API key")));
      const signedOut = { code: "signed_out", message: expect.stringMatching(/Run `.+` in a terminal/) };
      expect((await chat.turn()).outcome).toMatchObject({ error: signedOut });
      await world.model.clear();

      await chat.stop();
      world.remove(`${world.home}/${STORES[agent]}`);
      expect((await chat.turn("Kept")).outcome).toEqual(COMPLETED);
      expect(await sent(world)).toMatch(/<transcript>.*Go.*Kept/);
      await chat.stop();

      KEYS[agent].forEach((name) => delete world.env[name]);
      await world.restart();
      const keyless = await world.chat({ agent, prompt: "Hello" });
      expect((await keyless.sessionWhere(({ error }) => error)).error).toMatchObject(signedOut);
    });
  });
}

const [GEMINI, OPENCODE, QWEN] = ACP_SUBJECTS;

for (const [subject, model] of [
  [GEMINI, "gemini-2.5-pro"],
  [OPENCODE, "anthropic/claude-haiku-4-5"],
] as const) {
  test(`${subject.name}: a model that is picked is used and kept, and takes an image`, async ({ world }) => {
    const chat = await open(world, subject);
    await chat.until(() => chat.state.models.some(({ id }) => id === model));
    await chat.client.call("set_chat_model", { session: chat.id, choice: { model, effort: null } });
    await chat.turn();
    await chat.stop();
    const image = await chat.client.call("add_image", {
      session: chat.id,
      image: { media_type: "image/png", base64: PIXEL },
    });
    await chat.turnEnded(await chat.send("See", { images: [image] }));
    expect([chat.state.model, await sent(world)]).toEqual([model, expect.stringContaining("image/png")]);
    const requests = await world.model.requests();
    expect(requests.map(({ body }) => body.model)).toEqual(Array(2).fill(model.replace("anthropic/", "")));
  });
}

test("OpenCode: its to-do list shows, and a model in its Arguments is used", async ({ world }) => {
  world.writeSettings('[agents.opencode]\nargs = "-m anthropic/claude-haiku-4-5"\n');
  const chat = await open(world, OPENCODE);
  await world.model.script(
    tool("todowrite", { todos: [{ content: "Count", status: "in_progress", priority: "high" }] }),
  );
  await chat.turn();
  expect([chat.bodies("todos"), chat.bodies("tool")]).toMatchObject([
    [{ todos: [{ text: "Count", status: "active" }] }],
    [],
  ]);
  expect((await world.model.lastRequest()).body.model).toBe("claude-haiku-4-5");
});

test("Qwen Code: its questions and plans reach the person in Full access", async ({ world }) => {
  const chat = await open(world, QWEN, "bypass");
  const options = ["Heron", "Otter"].map((label) => ({ label, description: label }));
  await world.model.script(
    tool("ask_user_question", {
      questions: [{ question: "Which?", header: "Animal", multiSelect: false, options }],
    }),
  );
  const asked = await chat.turn("Go", { type: "replies", replies: [["Otter"]] });
  expect([asked.requests, await sent(world)]).toMatchObject([
    [{ type: "questions" }],
    expect.stringContaining("**Animal**: Otter"),
  ]);

  await world.model.script(
    tool("enter_plan_mode", { userRequested: true }),
    tool("exit_plan_mode", { plan: "Count them" }),
    run("touch made"),
  );
  await chat.send();
  const plan = await chat.nextRequest();
  expect(plan).toMatchObject({ type: "plan_review", plan: "Count them" });
  await chat.sessionWhere(({ mode }) => mode?.planning);
  await chat.setMode("ask");
  await chat.allow(plan);
  await chat.answer(await chat.nextRequest(), DENY);
  expect([await chat.turnEnded(), world.exists("made")]).toEqual([COMPLETED, false]);
  await chat.sessionWhere(({ mode }) => !mode?.planning);
});

test("Qwen Code: its memory is its own, and a subagent in the background asks", async ({ world }) => {
  const chat = await open(world, QWEN);
  const memory = `${world.home}/.qwen/memories/otters.md`;
  world.folder(`${world.home}/.qwen/memories`);
  const errand = {
    description: "helper",
    prompt: "Do the errand",
    subagent_type: "general-purpose",
    run_in_background: true,
  };
  await world.model.script(
    when("Delegate", write(memory)),
    when("Delegate", tool("agent", errand)),
    when("Do the errand", hold(), run("touch made")),
  );
  await chat.turn("Delegate");
  await world.model.release();
  const request = await chat.nextRequest();
  expect([request, world.exists(memory), world.exists("made")]).toMatchObject([
    { action: { command: "touch made" } },
    true,
    false,
  ]);
  await chat.allow(request);
  await expect.poll(() => world.exists("made")).toBe(true);
});

test("`reins run` denies what an unattended chat would ask, and prints its answer", async ({ world }) => {
  OTHER_AGENTS["qwen-code"].install(world);
  await world.model.script(run("touch made"), say("I could not."));
  const { stdout } = await world.reins(["run", "qwen-code", "Go"]);
  expect([stdout, world.exists("made"), await sent(world)]).toEqual([
    expect.stringContaining("I could not."),
    false,
    expect.stringContaining("unattended"),
  ]);
});
