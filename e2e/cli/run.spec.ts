import { AGENTS, expect, hold, KEYS, run, say, test, write } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";

const lastLine = (stdout: string) => JSON.parse(stdout.trimEnd().split("\n").at(-1)!);

for (const agent of AGENTS) {
  test.describe(agent, () => {
    test("prints the reply, and leaves no process behind", async ({ world }) => {
      await world.model.script(say("Hello there."));
      const result = await world.reins(["run", agent, "--", "--say", "hello"]);
      expect(result).toMatchObject({ code: 0, stdout: "Hello there.\n", stderr: "" });
      expect((await world.model.lastRequest()).prompts.join()).toContain("--say hello");
      await expect.poll(() => world.processes()).toEqual([]);
    });

    test("unattended, denies what would be asked and tells the agent why", async ({ world }) => {
      await world.model.script(write(world.path("made")));
      const { code, stdout, stderr } = await world.reins(["run", agent, "--json", "--", "Go"]);
      expect(lastLine(stdout)).toEqual({
        session: expect.any(String),
        mode: "ask",
        status: "completed",
        text: "Done.",
      });
      expect([code, world.exists("made")]).toEqual([0, false]);
      expect(stderr).toContain("denied, with nobody to ask");
      expect(JSON.stringify((await world.model.lastRequest()).body)).toContain("This run is unattended");
    });

    test("asks on the terminal", async ({ world }) => {
      await world.model.script(run("touch yes", { escalate: true }), run("touch no", { escalate: true }));
      const terminal = world.inTerminal([world.cli, "run", agent, "--", "Go"]);
      await terminal.shows(/touch yes[^]*Allow\?/);
      await terminal.submit("y");
      await terminal.shows(/touch no[^]*Allow\?/);
      await terminal.submit("Not that one");
      expect([await terminal.exited(), world.exists("yes"), world.exists("no")]).toEqual([0, true, false]);
      expect(JSON.stringify((await world.model.lastRequest()).body)).toContain("Not that one");
    });

    test("resumes in the chat's own mode, or in the one given", async ({ world }) => {
      const go = async (file: string, ...options: string[]) => {
        await world.model.script(write(world.path(file)));
        const { stdout } = await world.reins(["run", agent, "--json", ...options, "--", `Make ${file}`]);
        await world.model.clear();
        return { ...lastLine(stdout), made: world.exists(file) };
      };
      const { session } = await go("first", "--mode", "BYPASS");
      expect(await go("second", "--resume", session)).toMatchObject({ session, mode: "bypass", made: true });
      expect(await go("third", "--resume", session, "--mode", "ask")).toMatchObject({
        mode: "ask",
        made: false,
      });
      expect(await go("fourth", "--resume", session.slice(0, 6))).toMatchObject({ mode: "ask", made: false });
      expect((await world.model.lastRequest()).prompts.join()).toContain("Make first");
      expect(JSON.parse((await world.reins(["ls", "--json"])).stdout)).toEqual([
        {
          id: session,
          agent,
          surface: "chat",
          mode: "ask",
          status: "done",
          running: false,
          folder: world.project,
          parent: null,
          title: "Make first",
        },
      ]);
    });

    test("Ctrl-C stops the turn", async ({ world }) => {
      await world.model.script([hold(), write(world.path("made"))]);
      const terminal = world.inTerminal([world.cli, "run", agent, "--mode", "bypass", "--", "Go"]);
      await world.model.reached();
      await terminal.type(KEYS.ctrlC);
      expect(await terminal.exited()).toBe(130);
      await expect.poll(() => world.processes()).toEqual([]);
      expect(world.exists("made")).toBe(false);
    });
  });
}

test("a mode that the agent lacks runs as Ask, and says so", async ({ world }) => {
  OTHER_AGENTS.gemini.install(world);
  await world.model.script(write(world.path("made")));
  const { stdout, stderr } = await world.reins(["run", "gemini", "--mode", "auto", "--json", "--", "Go"]);
  expect([lastLine(stdout).mode, world.exists("made")]).toEqual(["ask", false]);
  expect(stderr).toContain("Approve for me");
});

test("an agent that cannot start shows its own words, and the message does not run later", async ({
  world,
}) => {
  world.writeSettings('[agents.claude]\nargs = "--no-such-option"');
  const { code, stdout, stderr } = await world.reins(["run", "claude", "--json", "--", "Stale"]);
  expect([code, lastLine(stdout).status]).toEqual([1, "failed"]);
  expect(stderr).toContain("unknown option '--no-such-option'");

  world.writeSettings("");
  expect(
    await world.reins(["run", "claude", "--resume", lastLine(stdout).session, "--", "Go"]),
  ).toMatchObject({ code: 0 });
  expect((await world.model.lastRequest()).prompts.join()).not.toContain("Stale");
});

test("bad input fails with a sentence that says what to do", async ({ world }) => {
  const fails = async (args: string[], sentence: string | RegExp) => {
    const { code, stderr } = await world.reins(["run", ...args]);
    expect(code).not.toBe(0);
    expect(stderr).toMatch(sentence);
  };
  await fails(["claude", "--mode", "yolo", "--", "Go"], "ask, accept-edits, auto, bypass");
  await fails(["claude", "--", " "], "The prompt is empty");
  await fails(["nobody", "--", "Go"], "nobody");
  await fails(["claude", "--resume", "zzz", "--", "Go"], "reins ls");
  world.remove(`${world.bin}/codex`);
  await fails(["codex", "--", "Go"], /Codex was not found.*npm install/);
  delete world.env.ANTHROPIC_API_KEY;
  await fails(["claude", "--", "Go"], /sign(ed)? in/i);
});

test("a chat whose folder is gone runs nowhere else", async ({ world }) => {
  const cwd = world.folder(`${world.outside}/brief`);
  const { session } = lastLine((await world.reins(["run", "claude", "--json", "--", "Go"], { cwd })).stdout);
  world.remove(cwd);
  const { code, stderr } = await world.reins(["run", "claude", "--resume", session, "--", "Again"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${cwd} does not exist`)]);
  expect(await world.model.requests()).toHaveLength(1);
});

test("a broken settings file is named, and means Ask", async ({ world }) => {
  world.writeSettings('mode = "bypass"\n[agents\n');
  const { stdout, stderr } = await world.reins(["run", "claude", "--json", "--", "Go"]);
  expect(lastLine(stdout).mode).toBe("ask");
  expect(stderr).toContain(`${world.settingsFile}, line 2`);
});

test("a line typed for a request that was answered elsewhere does not answer the next", async ({ world }) => {
  await world.model.script(run("touch first"), [hold(), run("touch second")]);
  const terminal = world.inTerminal([world.cli, "run", "claude", "--", "Go"]);
  await terminal.shows(/touch first[^]*Allow\?/);
  const [{ id }] = lastLine((await world.reins(["inbox", "--json"])).stdout);
  await world.reins(["approve", id]);
  await world.model.reached();
  await terminal.submit("yes");
  await terminal.shows(/: yes/);
  await world.model.release();
  await terminal.shows(/touch second[^]*Allow\?/);
  await terminal.submit("n");
  expect([await terminal.exited(), world.exists("first"), world.exists("second")]).toEqual([0, true, false]);
});

test("runs that share a chat each end with their own message", async ({ world }) => {
  await world.model.script([hold(), say("One.")], [hold("second"), say("Two.")]);
  const first = world.reins(["run", "claude", "--", "First"]);
  await world.model.reached();
  const [{ id }] = lastLine((await world.reins(["ls", "--json"])).stdout);
  const chat = await world.openChat(id);
  const [second, third] = ["Second", "Third"].map((text) =>
    world.reins(["run", "claude", "--resume", id, "--", text]),
  );
  await expect.poll(() => chat.state.queue).toHaveLength(2);
  const message = chat.state.queue.find(({ text }) => text === "Third")!.id;
  await chat.client.call("unqueue_message", { session: id, message });
  expect(await third).toMatchObject({ code: 130, stderr: expect.stringContaining("taken out") });

  await world.model.release();
  expect(await first).toMatchObject({ code: 0, stdout: "One.\n" });
  await world.model.release("second");
  expect(await second).toMatchObject({ code: 0, stdout: "Two.\n" });
});
