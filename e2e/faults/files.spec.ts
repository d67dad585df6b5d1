// settings.toml and .reins/rules.toml, as people save them. What the gate would decide is the judge.

import { chmodSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, type World } from "../support/index.ts";
import { standIn } from "./support.ts";

const CLEAN = '[permission]\ndeny = [\n  "Bash(git push *)",\n]\nask = ["Bash(npm publish *)"]\n';
const IN_FORCE = ["deny", "ask", "agent"];

const WHOLE: Record<string, string> = {
  "a BOM": `\ufeff${CLEAN}`,
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  "both, and no last line ending": `\ufeff${CLEAN.trim().replaceAll("\n", "\r\n")}`,
  "other letter case": CLEAN.replace("permission", "Permission")
    .replace("deny", "DENY")
    .replace("Bash", "bash"),
  comments: `# Größe\n\n${CLEAN.replaceAll("\n", "\t# deny = []\n")}`,
  "single quotes and no heading": CLEAN.replaceAll('"', "'").replace("[permission]\n", ""),
};

const BROKEN: Record<string, [string | Buffer, RegExp]> = {
  "cut off in a rule": [CLEAN.slice(0, 30), /line 3: /],
  "cut off in a list": [CLEAN.slice(0, CLEAN.indexOf("]\nask")), /line [34]: /],
  "zero-filled": [Buffer.alloc(CLEAN.length), /line 1: it holds zero bytes/],
  "zero-filled at the end": [Buffer.from(CLEAN).fill(0, 45), /line 4: it holds zero bytes/],
  "UTF-16": [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /line 1 is not UTF-8/],
  "Windows-1252": [Buffer.from(`${CLEAN}# Größe\n`, "latin1"), /line 6 is not UTF-8/],
  "curly quotes": [CLEAN.replace('"Bash(git push *)"', "“Bash(git push *)”"), /line 3: /],
  "a merge conflict": [`<<<<<<< HEAD\n${CLEAN}=======\n>>>>>>> other\n`, /line 1: /],
  "a misspelt list": ['denied = ["Bash(rm *)"]\n', /line 1: `denied` is not deny, ask or allow/],
};

async function open(world: World, name: string) {
  standIn(world);
  const folder = world.project;
  const file = name === "settings.toml" ? world.settingsFile : world.path(name);
  world.folder(dirname(file));
  const check = async (subject: string) =>
    (await world.client()).call("check_call", { folder, mode: "bypass", tool: "Bash", subject });
  return {
    file,
    async decisions() {
      const decisions = [];
      for (const command of ["git push", "npm publish", "ls"])
        decisions.push((await check(command)).verdict.decision);
      return decisions;
    },
    problems: async () => (await check("ls")).problems,
    async add(rule = "Bash(make *)") {
      const [client, change] = [await world.client(), { type: "add", kind: "deny", rule } as const];
      if (file !== world.settingsFile)
        await client.call("change_project_rules", { folder, changes: [change] });
      else await client.call("change_settings", { changes: [{ type: "rule", change }] });
    },
  };
}

for (const name of ["settings.toml", ".reins/rules.toml"]) {
  test.describe(name, () => {
    test("reads the same however it was saved, and a write adds only its own line", async ({ world }) => {
      const { file, decisions, problems, add } = await open(world, name);
      for (const [how, text] of Object.entries(WHOLE)) {
        writeFileSync(file, text);
        expect([await decisions(), await problems()], how).toEqual([IN_FORCE, []]);
        await add();
        expect(
          world
            .read(file)
            .replace(/ {2}"Bash\(make \*\)",\r?\n/, "")
            .trimEnd(),
          how,
        ).toBe(text.trimEnd());
      }
    });

    test("when broken, names its line, keeps its last good rules and is not written", async ({ world }) => {
      const { file, decisions, problems, add } = await open(world, name);
      writeFileSync(file, CLEAN);
      await decisions();
      for (const [how, [content, cause]] of Object.entries(BROKEN)) {
        writeFileSync(file, content);
        expect([await decisions(), await problems()], how).toEqual([
          IN_FORCE,
          [expect.stringMatching(cause)],
        ]);
        await expect(add(), how).rejects.toThrow("Nothing was saved.");
        expect(readFileSync(file), how).toEqual(Buffer.from(content));
      }
      await world.restart("kill");
      expect(await decisions()).toEqual(IN_FORCE);
    });

    test("when empty, has no rules, and is nothing to fall back on", async ({ world }) => {
      const { file, decisions, problems } = await open(world, name);
      writeFileSync(file, "");
      expect([await decisions(), await problems()]).toEqual([["agent", "agent", "agent"], []]);
      writeFileSync(file, Buffer.alloc(100));
      expect(await decisions()).toEqual(["ask", "ask", "ask"]);
    });

    test("is not written while it is read-only", async ({ world }) => {
      const { file, add } = await open(world, name);
      chmodSync(world.write(file, CLEAN), 0o444);
      await expect(add()).rejects.toThrow(`Cannot write ${file}: it is read-only`);
      expect(world.read(file)).toBe(CLEAN);
    });

    test("can be a link into dotfiles, whose rules hold while they are out of reach", async ({ world }) => {
      const { file, decisions, problems, add } = await open(world, name);
      const target = world.write(`${world.home}/dotfiles/reins.toml`, CLEAN);
      symlinkSync(target, file);
      expect(await decisions()).toEqual(IN_FORCE);
      // A cloned repository's link could lead a write anywhere.
      if (file === world.settingsFile) await add();
      else await expect(add()).rejects.toThrow("is behind a link");
      expect(world.read(target).includes("make")).toBe(file === world.settingsFile);

      world.remove(dirname(target));
      expect([await decisions(), await problems()]).toEqual([
        IN_FORCE,
        [expect.stringContaining("leads nowhere")],
      ]);
      await expect(add("Edit")).rejects.toMatchObject({ code: "settings_broken" });
      expect(lstatSync(file).isSymbolicLink()).toBe(true);
    });
  });
}

test("a key that would have been stricter is never passed over in silence", async ({ world }) => {
  const lines = [
    'chat-mode = "ask"',
    "[agent.claude]",
    '[projects."~/webshop"]',
    "[permission]",
    'mode = "ask"',
  ];
  world.writeSettings(`mode = "bypass"\n${lines.join("\n")}\n`);
  expect((await world.client()).app.settings.warnings.map((text) => text.split(".toml, ")[1])).toEqual([
    "line 2: the file has no key `chat-mode`, so it is ignored.",
    "line 3: the file has no key `agent`, so it is ignored.",
    'line 4: the project "~/webshop" is not a full path, so it is ignored.',
    "line 6: [permission] has no key `mode`, so it is ignored.",
  ]);
});
