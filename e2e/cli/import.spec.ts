import { KEYS, type World, expect, run, say, test } from "../support/index.ts";

const SKIP = "--dangerously-skip-permissions";

const SETTINGS = {
  agentDefaultArgs: { claude: `${SKIP} --append-system-prompt "costs $5 #1"`, codex: "-m o3", teams: "" },
  agentDefaultEnv: { claude: { TOKEN: "hunter2" } },
};

function saveOrca(world: World, settings: object = SETTINGS, folder = `${world.home}/.config/orca`) {
  world.write(`${folder}/profiles/local-default/orca-data.json`, JSON.stringify({ settings }));
}

async function json(world: World, ...args: string[]) {
  const result = await world.reins([...args, "--json"]);
  expect(result).toMatchObject({ code: 0 });
  return JSON.parse(result.stdout);
}

test("with no terminal it only previews, and says how to go on", async ({ world }) => {
  saveOrca(world);
  const { code, stdout } = await world.reins(["import", "orca"], { input: "y\n" });
  expect(code).toBe(0);
  expect(stdout).toContain("Claude: Full access\n");
  expect(stdout).toMatch(/Full access \(only because Orca ships with it\):\n +Gemini/);
  expect(stdout).toContain("TOKEN=...");
  expect(stdout).not.toContain("hunter2");
  expect(stdout).toContain('Reins does not know "teams"');
  expect(stdout).toContain("--yes");
  expect(await json(world, "import", "orca")).toMatchObject({ changes: true, imported: false });
  expect(world.exists(world.settingsFile)).toBe(false);
});

test("explain agrees with the preview, and importing again changes nothing", async ({ world }) => {
  saveOrca(world);
  const report = await json(world, "import", "orca", "--yes");
  expect(report).toMatchObject({ imported: true, chats: { mode: "ask" } });
  for (const { id, mode, source } of report.agents)
    expect(await json(world, "explain", id), id).toMatchObject({ mode, source });
  expect(await json(world, "explain", "claude")).toMatchObject({
    mode: "bypass",
    args: ["--append-system-prompt", "costs $5 #1"],
    env: { TOKEN: "hunter2" },
  });

  const saved = world.read(world.settingsFile);
  expect((await world.reins(["import", "orca", "--yes"])).stdout).toContain("Nothing to import");
  expect(world.read(world.settingsFile)).toBe(saved);
});

test("the mode for chats is filled once, even if it is cleared later", async ({ world }) => {
  saveOrca(world);
  await json(world, "import", "orca", "--yes");
  world.writeSettings(world.read(world.settingsFile).replace('chat_mode = "ask"', ""));
  expect(await json(world, "import", "orca", "--yes")).toMatchObject({
    changes: false,
    chats: { mode: null },
  });
});

for (const [answer, saved] of [
  ["y", true],
  ["", false],
] as const) {
  test(`on a terminal, the answer "${answer}" ${saved ? "imports" : "declines"}`, async ({ world }) => {
    saveOrca(world);
    const terminal = world.inTerminal([world.cli, "import", "orca"]);
    await terminal.shows("Import this? [y/N]");
    await terminal.type(answer + KEYS.enter);
    await terminal.shows(saved ? "Imported." : "Nothing was imported.");
    expect(world.exists(world.settingsFile)).toBe(saved);
  });
}

test("a profile that is loosened after the preview is not imported", async ({ world }) => {
  saveOrca(world);
  const terminal = world.inTerminal([world.cli, "import", "orca"]);
  await terminal.shows("Import this? [y/N]");
  saveOrca(world, { agentDefaultArgs: { ...SETTINGS.agentDefaultArgs, codex: "--yolo" } });
  await terminal.type("y" + KEYS.enter);
  await terminal.shows("Nothing was imported: the settings");
  expect(world.exists(world.settingsFile)).toBe(false);
});

test("the folder is the caller's, wherever the host was started", async ({ world }) => {
  const client = await world.client();
  await expect(
    client.call("preview_orca", { request: { folders: [], answered: false } }),
  ).rejects.toMatchObject({
    code: "not_found",
  });
  const missing = await world.reins(["import", "orca"]);
  expect(missing.code).toBe(1);
  expect(missing.stderr).toContain(`There is no Orca profile in ${world.home}/.config/orca`);

  saveOrca(world, SETTINGS, `${world.outside}/Orca`);
  for (const [args, env] of [
    [["Orca"], {}],
    [[], { ORCA_USER_DATA_PATH: `${world.outside}/Orca` }],
    [[], { XDG_CONFIG_HOME: world.outside }],
  ] as const) {
    const { stdout } = await world.reins(["import", "orca", ...args], { cwd: world.outside, env });
    expect(stdout).toContain(`From ${world.outside}/Orca/profiles`);
  }
});

test("a broken settings file is left as it is", async ({ world }) => {
  saveOrca(world);
  world.writeSettings("mode = ");
  const { code, stderr } = await world.reins(["import", "orca", "--yes"]);
  expect([code, world.read(world.settingsFile)]).toEqual([1, "mode = "]);
  expect(stderr).toContain("line 1");
});

for (const answered of [false, true]) {
  const outcome = answered ? "gives way to an answer in onboarding" : "lets the real Claude run unasked";
  test(`Orca's shipped default ${outcome}`, async ({ world }) => {
    saveOrca(world, { agentDefaultArgs: { claude: SKIP } });
    if (answered) await (await world.client()).call("finish_onboarding", {});
    await json(world, "import", "orca", "--yes");
    await world.model.script(run("touch made"), say("Done"));
    expect((await world.reins(["run", "claude", "--", "Go"])).stdout).toContain("Done");
    expect(world.exists("made")).toBe(!answered);
  });
}
