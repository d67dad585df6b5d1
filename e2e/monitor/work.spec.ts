// Everyday tools work under the monitor, beside everyday rules, and raise no request.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { ALLOW, Driver, named, rules, TWO_PLACES } from "../gate/support.ts";
import { type Remote, withRemote } from "../ssh/remote.ts";
import { expect, run, type World } from "../support/index.ts";
import { findProgram, REPOSITORY, requireProgram } from "../support/programs.ts";
import { test as base } from "./support.ts";

const test = base.extend<{ remote: Remote }>({ remote: withRemote });

const PACKAGES = join(REPOSITORY, "ui/node_modules");
const RULES = rules({
  deny: ["Bash(git reset --hard *)", "Bash(npm publish *)", "Read(~/.aws/**)", "Edit(config/prod.yml)"],
  ask: ["Bash(git push --force *)", "Bash(curl *)", "Edit(migrations/**)", "Read(*.sqlite)"],
});

/** Each prepares the project, and gives a command and something that it prints if it works. */
const WORK: Record<string, (world: World, remote: Remote) => Promise<[string, string]>> = {
  async "npm install"(world) {
    cpSync(join(PACKAGES, "semver"), `${world.outside}/package`, { recursive: true });
    const scripts = { postinstall: "node bin/semver.js -i minor 1.2.3" };
    world.write(
      `${world.outside}/package/package.json`,
      JSON.stringify({ name: "a", version: "1.0.0", scripts }),
    );
    await world.run(["tar", "czf", world.path("a.tgz"), "package"], { cwd: world.outside });
    world.write("package.json", JSON.stringify({ dependencies: { a: "file:a.tgz" } }));
    world.write(`${world.home}/.npmrc`, "audit=false\nforeground-scripts=true\n");
    return ["npm install --offline", "1.3.0"];
  },
  async "a dev server that watches its files"(world) {
    world.write("main.js", "console.log('first')");
    world.write(
      "serve.mjs",
      `import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createServer } from "${PACKAGES}/vite/dist/node/index.js";
const server = await (await createServer({ server: { port: 0, host: "127.0.0.1" } })).listen();
const page = async () => (await fetch(server.resolvedUrls.local[0] + "main.js")).text();
await page();
// It serves the first version until its watcher has seen a change.
while (!(await page()).includes("second")) {
  writeFileSync("main.js", "console.log('second')");
  await setTimeout(200);
}
console.log("Served anew");
await server.close();`,
    );
    return ["node serve.mjs", "Served anew"];
  },
  async "git rebase, and a push over ssh"(world, { far }) {
    far.provide("git-receive-pack");
    far.git("init", "--bare", `${far.outside}/remote`);
    world.git("remote", "add", "box", `box:${far.outside}/remote`);
    world.git("config", "ssh.variant", "ssh");
    for (const [branch, file] of [
      ["side", "migrations/1.sql"],
      ["base", "config/prod.yml"],
    ]) {
      world.git("switch", "--create", branch, "main");
      world.git("add", world.write(file, "one\n"));
      world.git("commit", "--message", branch);
    }
    world.write("README.md", "# Not yet committed\n");
    return ["git rebase --autostash base side && git push box side", "side -> side"];
  },
  async "headless Chromium, in its sandbox"(world) {
    const browser = findProgram("chromium") ?? requireProgram("google-chrome");
    world.write("page.html", "<body><script>document.body.append(6 * 7, ' rendered')</script>");
    world.writeScript(
      "render",
      `PATH=/usr/bin:/bin exec ${browser} --headless --dump-dom page.html 2> browser.log`,
    );
    return ["./render", "42 rendered"];
  },
  async gdb(world) {
    for (const program of ["cc", "as", "ld", "gdb"]) world.provide(program);
    world.write("a.c", "int twice(int n) { return 2 * n; }\nint main(void) { return twice(21); }\n");
    return ["cc -g a.c && SHELL=/bin/sh gdb -batch -ex 'break twice' -ex run -ex finish a.out", "= 42"];
  },
};

for (const place of TWO_PLACES) {
  test(`${named(place)}: ${Object.keys(WORK).join("; ")}`, async ({ world, remote }) => {
    world.writeSettings(RULES);
    world.provide("gzip");
    const work = [];
    for (const prepare of Object.values(WORK)) work.push(await prepare(world, remote));
    const driver = await Driver.start(world, place, "auto");
    for (const [index, [command, printed]] of work.entries()) {
      // Codex stops waiting for a slow command, so its output is read from the disk.
      const output = world.write(`${index}.log`, "");
      await driver.turn([run(`(${command}) > ${index}.log 2>&1`, { escalate: true })], ALLOW);
      await expect.poll(() => world.read(output)).toContain(printed);
    }
    expect(driver.inbox.asked).toEqual([]);
    expect((await driver.log()).filter((entry) => entry.startsWith("denied"))).toEqual([]);
  });
}
