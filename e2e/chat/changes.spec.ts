// What a request shows of a change, and that what is allowed then happens.

import { Driver, named, PLACES, rules } from "../gate/support.ts";
import { expect, run, test, tool, write } from "../support/index.ts";
import { ALLOW, CODEX, DENY, open, SUBJECTS } from "./support.ts";

for (const place of PLACES) {
  test(`${named(place)}: a request to overwrite shows what is lost, unless that is guarded`, async ({
    world,
  }) => {
    const paths = [world.path("notes.txt"), world.path(".env"), `${world.outside}/far.txt`];
    for (const path of paths) world.write(path, "kept\nheron\n");
    const driver = await Driver.start(world, place, "ask");
    // Claude Code writes over a file only once it has read it.
    const reads = place.agent === "claude" ? paths.map((file_path) => tool("Read", { file_path })) : [];
    const steps = [
      ...reads,
      ...[...paths, world.path("new.txt")].map((path) => write(path, "kept\negret\n")),
    ];
    const asked = await driver.turn(steps, ({ request }) =>
      request.type === "approval" && request.action.type === "read" ? ALLOW : DENY,
    );
    const [plain, guarded, outside, fresh] = asked.slice(-4);
    expect(plain).toMatchObject({
      action: { changes: [{ kind: "update", diff: "@@ -1,2 +1,2 @@\n kept\n-heron\n+egret\n" }] },
      reason: expect.stringContaining("notes.txt exists"),
    });
    for (const hidden of [guarded, outside]) {
      expect(hidden).toMatchObject({ reason: expect.stringContaining("2 lines, not shown") });
      expect(JSON.stringify(hidden)).not.toContain("heron");
    }
    expect(JSON.stringify(fresh)).not.toContain("exists");
    expect(paths.map((path) => world.read(path))).toEqual(paths.map(() => "kept\nheron\n"));
  });

  if (place.agent !== "codex") continue;

  test(`${named(place)}: an allowed patch makes its folders, and a denied one none`, async ({ world }) => {
    world.writeSettings(rules({ allow: ["Edit(./ruled/**)"], ask: ["Edit(./held/**)"] }));
    const driver = await Driver.start(world, place, "ask");
    const paths = ["asked", "ruled", "held", "denied"].map((folder) => world.path(`${folder}/deep/file`));
    await driver.turn(
      paths.map((path) => write(path)),
      (item) => (JSON.stringify(item.request).includes("denied/deep") ? DENY : ALLOW),
    );
    expect(paths.map((path) => world.exists(path))).toEqual([true, true, true, false]);
    expect(world.exists("denied")).toBe(false);
  });

  test(`${named(place)}: a deletion, and a move onto a file, show what is lost`, async ({ world }) => {
    for (const name of ["gone", "from", "onto"]) world.write(name, `${name}\n`);
    const driver = await Driver.start(world, place, "ask");
    const patch = "*** Delete File: gone\n*** Update File: from\n*** Move to: onto\n@@\n-from\n+moved\n";
    const asked = await driver.turn([tool("apply_patch", `*** Begin Patch\n${patch}*** End Patch\n`)], DENY);
    for (const line of ["-gone", "-onto"]) expect(JSON.stringify(asked)).toContain(line);
  });
}

for (const subject of SUBJECTS.filter(({ agent }) => agent === "codex")) {
  test(`${subject.name}: a command that the sandbox blocks has a row`, async ({ world }) => {
    const chat = await open(world, subject);
    const patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: patched\n+x\n*** End Patch\nEND";
    await world.model.script(run("touch blocked"), run(patch), run("true"));
    await chat.turn("Go", ALLOW);
    // On a busy machine it fails late, and Codex then reports it.
    const output = expect.stringMatching(/sandbox|Read-only file system/);
    expect(chat.bodies("tool")).toMatchObject([
      { action: { command: "touch blocked" }, status: "failed", output },
      { action: { type: "edit" }, status: "done" },
      { action: { command: "true" }, status: "done" },
    ]);
  });

  test(`${subject.name}: an answer holds for one retry of a command that failed in the sandbox`, async ({
    world,
  }) => {
    world.writeSettings(rules({ ask: ["Bash(echo *)"] }));
    const chat = await open(world, subject);
    const asks = async (...steps: ReturnType<typeof run>[]) => {
      await world.model.script(...steps);
      return (await chat.turn("Go", ALLOW)).requests.length;
    };
    const escalated = (command: string) => run(command, { escalate: true });
    // Codex reports a command that fails late, and not one that fails at once.
    for (const command of ["echo x >> count", "sleep 1; echo x >> count"]) {
      expect(await asks(run(command), escalated(command))).toBe(1);
    }
    expect(world.read("count")).toBe("x\nx\n");

    const failing = "echo x >> other; false";
    expect(await asks(escalated(failing), escalated(failing))).toBe(2);
    expect(await asks(run("echo fine"), escalated("echo fine"))).toBe(2);
    expect(await asks(run(failing), run(failing), escalated(failing))).toBe(2);
    expect(await asks(run(failing), escalated("echo y >> other"))).toBe(2);
    expect((await asks(run(failing))) + (await asks(escalated(failing)))).toBe(2);
  });
}

test("Codex: a command is shown without its shell, wherever that is installed", async ({ world }) => {
  const chat = await open(world, CODEX);
  await world.model.script(tool("exec_command", { cmd: "echo 'a b'", shell: "sh", login: false }));
  await chat.turn();
  expect(chat.bodies("tool")).toMatchObject([{ action: { command: "echo 'a b'" }, status: "done" }]);
});
