// A mode that the agent lacks or refuses ends in Ask with a reason, or in an error. Never in a looser mode.

import { attempt, CLAUDE, CODEX, notices, open, promised, wrap } from "../chat/support.ts";
import { type Chat, expect, test, type World } from "../support/index.ts";

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

async function expectAskBecause(world: World, chat: Chat, reason: RegExp) {
  expect(await attempt(world, chat, { fallsBack: true })).toEqual(promised("ask"));
  const mode = await chat.mode("ask");
  expect(mode.note).toMatch(reason);
  expect(mode.offered).not.toContain(mode.chosen);
  expect(notices(chat)).toContain(mode.note);
}

test.describe("Claude", () => {
  const pick = (chat: Chat, model: string) =>
    chat.client.call("set_chat_model", { session: chat.id, choice: { model, effort: null } });

  test("a model without auto runs in ask, and auto comes back with one that has it", async ({ world }) => {
    world.writeSettings('[agents.claude]\nargs = "--model claude-haiku-4-5"\n');
    const chat = await open(world, CLAUDE, "auto");
    await expectAskBecause(world, chat, /This model does not have it/);
    await pick(chat, "sonnet");
    expect(await attempt(world, chat)).toEqual(promised("auto"));
    expect(await chat.mode("auto")).toMatchObject({ note: null, offered: CLAUDE.modes });
  });

  test("a switch to a model without auto lands in ask, and keeps the choice", async ({ world }) => {
    const chat = await open(world, CLAUDE, "auto");
    await chat.mode("auto");
    await pick(chat, "claude-haiku-4-5");
    await expectAskBecause(world, chat, /This model does not have it/);
    await chat.turn("/model opus");
    expect(await attempt(world, chat)).toEqual(promised("auto"));
  });

  test("auto refused from accept-edits lands in ask", async ({ world }) => {
    world.agents.configure("claude", { disableAutoMode: "disable" });
    const chat = await open(world, CLAUDE, "accept-edits");
    await chat.mode("accept-edits");
    await chat.setMode("auto");
    await expectAskBecause(world, chat, /Approve for me is not available/);
  });

  test("full access that settings turn off lands in ask, not in their default mode", async ({ world }) => {
    world.agents.configure("claude", {
      permissions: { disableBypassPermissionsMode: "disable", defaultMode: "acceptEdits" },
    });
    await expectAskBecause(world, await open(world, CLAUDE, "bypass"), /settings turn it off/);
  });

  test("full access as root gives Claude Code's error, and no second try", async ({ world }) => {
    world.provide("unshare");
    wrap(world, "claude", `echo "$*" >> ${world.outside}/launches\nexec unshare --map-root-user $AGENT "$@"`);
    const chat = await open(world, CLAUDE, "bypass");
    const { error } = await chat.sessionWhere((session) => session.error && !session.running);
    expect(error?.message).toContain("cannot be used with root");
    expect(world.read(`${world.outside}/launches`).match(/stream-json --verbose/g)).toHaveLength(1);
  });
});

test.describe("Codex", () => {
  /** Managed requirements are read from /etc alone, so Codex gets an /etc of its own. */
  function manage(world: World, requirements: string) {
    for (const program of ["unshare", "mount"]) world.provide(program);
    world.write(`${world.outside}/etc/codex/requirements.toml`, requirements);
    const inner = `mount --bind ${world.outside}/etc /etc && exec $AGENT "$@"`;
    wrap(world, "codex", `exec unshare --map-root-user --mount sh -c '${inner}' codex "$@"`);
  }

  const NO_FULL_ACCESS = 'allowed_sandbox_modes = ["read-only", "workspace-write"]\n';

  test("a substitute for the reviewer lands in ask", async ({ world }) => {
    manage(world, 'allowed_approvals_reviewers = ["user"]\n');
    await expectAskBecause(world, await open(world, CODEX, "auto"), /managed settings gave .*reviewer user/);
  });

  test("a substitute for full access lands in ask", async ({ world }) => {
    manage(world, 'allowed_approval_policies = ["on-request"]\n');
    await expectAskBecause(world, await open(world, CODEX, "bypass"), /Full access is not available/);
  });

  test("full access refused in a running chat lands in ask", async ({ world }) => {
    manage(world, NO_FULL_ACCESS);
    const chat = await open(world, CODEX, "auto");
    await chat.turn();
    await chat.setMode("bypass");
    await expectAskBecause(world, chat, /Full access is not available/);
  });

  test("a Codex that may not ask the person does not start", async ({ world }) => {
    manage(world, 'allowed_approvals_reviewers = ["auto_review"]\n');
    const chat = await open(world, CODEX);
    await chat.send();
    const { error } = await chat.sessionWhere((session) => session.error && !session.running);
    expect(error?.message).toContain("would not run in Ask for approval");
    expect(await world.model.requests()).toEqual([]);
  });
});
