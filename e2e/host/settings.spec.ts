import { expect, run, test } from "../support/index.ts";

test("an edit by hand reaches open windows, and a broken one keeps the last good settings", async ({
  world,
}) => {
  const client = await world.client();
  world.writeSettings('mode = "accept-edits"\n');
  await client.until(() => client.app.settings.settings.mode === "accept-edits");

  world.writeSettings('# mine\nmode = "bypass",\n');
  expect(await client.until(() => client.app.settings.broken)).toContain(`${world.settingsFile}, line 2`);
  expect((await (await world.chat({ agent: "claude" })).mode()).reported).toBe("accept-edits");
  const change = client.call("change_settings", { changes: [{ type: "mode", mode: "ask" }] });
  await expect(change).rejects.toMatchObject({ code: "settings_broken" });
  expect(world.read(world.settingsFile)).toBe('# mine\nmode = "bypass",\n');

  world.writeSettings('mode = "ask"\n');
  await client.until(() => !client.app.settings.broken && client.app.settings.settings.mode === "ask");
});

test("two clients' writes do not undo each other", async ({ world }) => {
  const host = await world.serve();
  const [one, other] = await Promise.all([host.connect(), host.connect()]);
  await Promise.all([
    one.call("change_settings", { changes: [{ type: "mode", mode: "auto" }] }),
    other.call("change_settings", { changes: [{ type: "agent_mode", agent: "codex", mode: "ask" }] }),
  ]);
  const { settings } = await one.call("get_settings");
  expect([settings.mode, settings.agents.codex.mode]).toEqual(["auto", "ask"]);
});

test("a new chat takes the project's mode, else the chat default, the agent's, the shared one", async ({
  world,
}) => {
  const client = await world.client();
  const steps = [
    [{ type: "mode", mode: "bypass" }, "shared_default"],
    [{ type: "agent_mode", agent: "claude", mode: "auto" }, "agent"],
    [{ type: "chat_mode", mode: "accept-edits" }, "chat_default"],
    [{ type: "project_mode", project: world.project, mode: "ask" }, "project"],
  ] as const;
  for (const [change, source] of steps) {
    await client.call("change_settings", { changes: [change] });
    const chat = await world.chat({ agent: "claude" });
    expect(await chat.mode()).toMatchObject({ reported: change.mode, source });
  }
});

test("a looser default reaches no existing chat, and a pick in one chat no other", async ({ world }) => {
  const first = await world.chat({ agent: "claude" });
  const second = await world.chat({ agent: "claude" });
  await second.setMode("accept-edits");
  expect((await (await world.chat({ agent: "claude" })).mode()).reported).toBe("ask");

  world.writeSettings('mode = "bypass"\n[agents.claude]\nargs = "--dangerously-skip-permissions"\n');
  await world.restart();
  await world.model.script(run("touch made"));
  const { requests } = await (await world.openChat(first.id)).turn("Go", { type: "deny", note: null });
  expect([requests.length, world.exists("made")]).toEqual([1, false]);
});

test("installed agents are found with their versions, and looked for again on request", async ({ world }) => {
  world.remove(`${world.bin}/codex`);
  const client = await world.client();
  const presence = (id: string) => client.app.agents.find((agent) => agent.info.id === id)!.presence;
  await client.until(() => presence("claude").version);
  expect(presence("claude")).toEqual({ type: "found", path: `${world.bin}/claude`, version: "2.1.358" });
  expect(presence("codex")).toEqual({ type: "missing" });

  const path = world.writeScript(`${world.home}/new/codex`, "echo codex-cli 9.8.7");
  world.write(`${world.home}/.profile`, 'export PATH="$HOME/new:$PATH"');
  await client.call("detect_agents");
  await client.until(() => presence("codex").version);
  expect(presence("codex")).toEqual({ type: "found", path, version: "9.8.7" });
});
