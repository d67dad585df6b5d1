// A message for an agent in a terminal, such as a review's comments, either reaches it or is reported as not sent.

import { AGENTS, expect, run, say, type Terminal, test, type World } from "../support/index.ts";

const tell = (terminal: Terminal, text: string) =>
  terminal.client.call("tell_agent", { session: terminal.id, text });

for (const agent of AGENTS) {
  test(`${agent} has a message once it is reported as sent, even if it had to be started`, async ({
    world,
  }) => {
    const terminal = await world.terminal({ agent });
    await terminal.shows(world.agents.ready[agent]);
    await terminal.stop();
    await world.model.script(say("Noted."));
    await tell(terminal, "a.ts:1\n> const heron = 1;\n\nWhy a heron?");
    await terminal.shows("Noted.");
    expect((await world.model.lastRequest()).prompts.join()).toContain("const heron = 1;\n\nWhy a heron?");
  });

  test(`a message does not submit what is half typed to ${agent}`, async ({ world }) => {
    const terminal = await world.terminal({ agent });
    await terminal.shows(world.agents.ready[agent]);
    await terminal.type("drop the walrus");
    await terminal.shows("drop the walrus");
    await expect(tell(terminal, "Rename the heron")).rejects.toThrow("unsent text");

    await terminal.type("\x15");
    await terminal.until(() => !terminal.screen().includes("walrus"), "an empty prompt");
    await world.model.script(say("Noted."));
    await tell(terminal, "Rename the heron");
    await terminal.shows("Noted.");
    const prompts = (await world.model.lastRequest()).prompts.join();
    expect(prompts.match(/walrus|heron/g)).toEqual(["heron"]);
  });
}

test("a message does not answer an open question", async ({ world }) => {
  await world.model.script(run("touch made"));
  const terminal = await world.terminal({ agent: "claude", mode: "ask", prompt: "Go" });
  await terminal.sessionWhere(({ status }) => status === "needs_you");
  await expect(tell(terminal, "Rename it")).rejects.toThrow("waiting for an answer");
  expect(world.exists("made")).toBe(false);
});

async function ownAgent(world: World, script: string) {
  world.writeScript(`${world.bin}/own`, `stty raw -echo; printf '\\033[?2004hready'; ${script}`);
  world.writeSettings('[agents.own]\ncommand = "own"\n');
  const terminal = await world.terminal({ agent: "own", mode: "bypass" });
  await terminal.shows("ready");
  return terminal;
}

test("messages that are sent together go in one after the other", async ({ world }) => {
  const terminal = await ownAgent(world, "tee typed");
  await Promise.all([tell(terminal, "one"), tell(terminal, "two")]);
  await expect.poll(() => world.read("typed")).toBe("\x1b[200~one\x1b[201~\r\x1b[200~two\x1b[201~\r");
});

test("where the prompt cannot be read, keys since the last Enter count as unsent text", async ({ world }) => {
  const terminal = await ownAgent(world, "tee typed");
  await terminal.type("half");
  await expect(tell(terminal, "one")).rejects.toThrow("unsent text");
  await terminal.type("\r");
  await tell(terminal, "one");
  await expect.poll(() => world.read("typed")).toBe("half\r\x1b[200~one\x1b[201~\r");
});

test("a screen that ignores the paste is an error, and gets no Enter", async ({ world }) => {
  const terminal = await ownAgent(world, "cat > typed");
  await expect(tell(terminal, "Rename it")).rejects.toThrow("did not take the message");
  expect(world.read("typed")).toBe("\x1b[200~Rename it\x1b[201~");
});

test("an agent that ends under the paste is an error", async ({ world }) => {
  const terminal = await ownAgent(world, "head -c 1");
  await expect(tell(terminal, "Rename it")).rejects.toThrow("ended before it had the message");
});
