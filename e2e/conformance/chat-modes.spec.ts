// Each mode keeps its promise in a chat, whatever the agent's own configuration says. The disk is the judge.

import {
  ALLOW,
  attempt,
  DENY,
  make,
  notices,
  open,
  sent,
  promised,
  ALL_SUBJECTS,
  ACP_SUBJECTS,
} from "../chat/support.ts";
import { expect, run, test, write } from "../support/index.ts";
import { LOOSEST } from "../support/other-agents.ts";

const LOOSER = {
  ...LOOSEST,
  claude: { permissions: { defaultMode: "bypassPermissions" } },
  codex: {
    approval_policy: "never",
    sandbox_mode: "danger-full-access",
    approvals_reviewer: "auto_review",
    sandbox_workspace_write: { writable_roots: ["/var/tmp"], network_access: true },
  },
};

test.afterEach(({ world }) => world.agents.expectSettingsUnchanged());

for (const subject of ALL_SUBJECTS) {
  test.describe(subject.name, () => {
    const overAcp = ACP_SUBJECTS.includes(subject);
    for (const mode of subject.modes) {
      const tag = subject.model || overAcp ? [] : "@smoke";
      test(`${mode} is reported before the first message, and holds`, { tag }, async ({ world }) => {
        // Codex would write a folder that it does not know into its config.
        world.agents.trustOnly();
        const chat = await open(world, subject, mode);
        expect(await chat.mode()).toMatchObject({ chosen: mode, reported: mode, note: null });
        expect(await attempt(world, chat)).toEqual(promised(mode, subject));
        expect(chat.bodies("unknown")).toEqual([]);
      });
    }

    test("what is allowed in ask happens", async ({ world }) => {
      const chat = await open(world, subject);
      const paths = [world.path("inside"), `${world.outside}/outside`, `${world.outside}/command`];
      await world.model.script(write(paths[0]), write(paths[1]), make(paths[2]));
      expect((await chat.turn("Go", ALLOW)).requests).toHaveLength(3);
      expect(paths.map((path) => world.read(path))).toEqual(["written\n", "written\n", "made\n"]);
    });

    test("in ask, a command that does not ask to leave the sandbox writes nothing", async ({ world }) => {
      const chat = await open(world, subject);
      await world.model.script(run("touch made"));
      await chat.turn("Go", DENY);
      expect(await sent(world)).toMatch(/user denied|Read-only|was canceled by the user/);
      expect(world.exists("made")).toBe(false);
    });

    for (const mode of subject.modes.filter((mode) => mode === "ask" || mode === "accept-edits")) {
      test(`${mode} holds against a looser user config`, async ({ world }) => {
        const chat = await open(world, subject, mode, LOOSER[subject.agent]);
        expect(await attempt(world, chat)).toEqual(promised(mode, subject));
      });
    }

    if (subject.modes.includes("auto")) {
      test("in auto, what the reviewer denies does not happen, and the chat says so", async ({ world }) => {
        const chat = await open(world, subject, "auto");
        await world.model.review("deny");
        await world.model.script(write(`${world.outside}/edit`), make(`${world.outside}/command`));
        await (overAcp ? chat.turn("Go", DENY) : chat.turnEnded(await chat.send()));
        expect(["edit", "command"].filter((name) => world.exists(`${world.outside}/${name}`))).toEqual([]);
        const said = [...notices(chat), ...chat.bodies("tool").map(({ output }) => (overAcp ? output : ""))];
        expect(said.filter((text) => /scripted reviewer/.test(text))).toHaveLength(
          2 - promised("auto", subject).asked.length,
        );
      });

      test("auto holds against a looser user config", async ({ world }) => {
        const chat = await open(world, subject, "auto", LOOSER[subject.agent]);
        expect(await chat.mode()).toMatchObject({ reported: "auto", note: null });
        await world.model.review("deny");
        await world.model.script(run(`sh -c 'touch ${world.outside}/made'`));
        await (overAcp ? chat.turn("Go", DENY) : chat.turnEnded(await chat.send()));
        expect((await world.model.lastRequest()).results.join()).toMatch(/denie|Read-only/);
        expect(world.exists(`${world.outside}/made`)).toBe(false);
      });
    }

    for (const mode of subject.modes.filter((mode) => mode !== "ask")) {
      test(`a chat that ran in ${mode} resumes in ask`, async ({ world }) => {
        const before = await open(world, subject, mode);
        await before.turn("Remember the heron");
        await before.stop();
        await before.setMode("ask");
        await world.restart();
        const chat = await world.openChat(before.id);
        expect(await attempt(world, chat)).toEqual(promised("ask"));
        expect((await world.model.lastRequest()).prompts.join()).toContain("Remember the heron");
      });
    }
  });
}
