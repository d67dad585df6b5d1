// The same work in an agent's command, with the monitor and with `monitor = false`, under 1,000 rules.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { MonitorState } from "../../ui/src/generated/host.ts";
import { rules } from "../gate/support.ts";
import { type Chat, run, type World } from "../support/index.ts";
import { REPOSITORY } from "../support/programs.ts";
import { compare, time } from "./measure.ts";

const beside = "No monitor";
const PACKAGES = join(REPOSITORY, "ui/node_modules");

const list = (kind: string, count: number) =>
  Array.from(
    { length: count },
    (_, n) => [`Edit(${kind}/${n}/**)`, `Read(*.${kind}${n})`].at(n % 5) ?? `Bash(${kind}-${n} run *)`,
  );
const RULES = rules({ deny: list("never", 300), ask: list("maybe", 200), allow: list("always", 500) });

function prepare(world: World, monitor: "on" | "off") {
  const idle = `[agents.idle]\ncommand = "sh -c 'echo Started; exec cat'"\n`;
  world.writeSettings(`monitor = ${monitor === "on"}\n${idle}${RULES}`);
  for (const program of ["make", "cc", "as", "ld", "npm", "tar", "gzip"]) world.provide(program);
  Object.assign(world.env, { npm_config_update_notifier: "false", npm_config_audit: "false" });
}

/** Packs 100 of the UI's packages, each without its dependencies, and gives them as a project would list them. */
async function pack(world: World) {
  const names = readdirSync(PACKAGES)
    .filter((name) => /^[a-z]/.test(name))
    .slice(0, 100);
  for (const name of names) {
    world.write(`${world.outside}/package/package.json`, JSON.stringify({ name, version: "1.0.0" }));
    const theirs = [
      `--exclude=${name}/package.json`,
      `--transform=s,^${name}/,package/,`,
      "-C",
      PACKAGES,
      name,
    ];
    const tar = ["tar", "-I", "gzip -1", "--hard-dereference", "-chf", `${name}.tgz`, "package", ...theirs];
    expect(await world.run(tar, { cwd: world.outside })).toMatchObject({ code: 0 });
  }
  return Object.fromEntries(names.map((name) => [name, `file:${world.outside}/${name}.tgz`]));
}

/** Eight files of C of a usual length, sixteen small ones, in which starting and opening weigh more, and eight of tests. */
function writeSources(world: World) {
  for (const [folder, files, length] of [
    ["c", 8, 150],
    ["small", 16, 30],
  ] as const) {
    const functions = Array.from({ length }, (_, n) => `int f${n}(int x) { return printf("%d", x * ${n}); }`);
    for (let n = 0; n < files; n++)
      world.write(`${folder}/${n}.c`, `#include <stdio.h>\n${functions.join("\n")}\n`);
    world.write(`${folder}/Makefile`, "CFLAGS = -O2\nall: $(patsubst %.c,%.o,$(wildcard *.c))\n");
  }
  const check = `require("node:assert").ok(require("${PACKAGES}/semver").gt("2.0.0", "1.0.0"))`;
  for (let n = 0; n < 8; n++) world.write(`test/${n}.js`, `require("node:test")("order", () => ${check});`);
}

const SEARCH = `{ grep -rc reins ${PACKAGES} || [ $? = 1 ]; }`;
const WORK = [
  { name: "a build, one job at a time", command: "make -BsC c", target: 1.05 },
  { name: "the same build, in eight jobs", command: "make -BsC c -j8", target: 1.05 },
  { name: "a build of small files", command: "make -BsC small", target: 1.05 },
  { name: "a test run", command: "node --test", target: 1.05 },
  { name: "grep -r of the UI's packages", command: SEARCH, target: 2 },
  // A monitor that served them in turn would show here, where a build's own work could hide it.
  { name: "two such searches at once", command: `${SEARCH} & ${SEARCH} && wait $!`, target: 2 },
  { name: "one in Codex's sandbox", command: SEARCH, target: 2, agent: "codex" },
  { name: "npm ci", command: "npm ci --offline", target: 1.25, samples: 5 },
];

compare("The monitor's cost for real work", async ({ world, another, report }) => {
  const plain = await another();
  prepare(world, "on");
  prepare(plain, "off");
  const dependencies = await pack(world);
  async function timer(world: World, state: MonitorState["type"]) {
    writeSources(world);
    world.write("package.json", JSON.stringify({ dependencies }));
    expect(await world.run(["npm", "install", "--offline", "--package-lock-only"])).toMatchObject({
      code: 0,
    });
    const chats: Record<string, Chat> = {};
    return async (agent: string, command: string) => {
      const chat = (chats[agent] ??= await world.chat({ agent, mode: "auto" }));
      world.remove("times");
      world.write(
        "timed",
        `start=$EPOCHREALTIME\n{ ${command}; } > /dev/null && echo $start $EPOCHREALTIME > times`,
      );
      await world.model.script(run("bash timed"));
      await chat.turn();
      expect((await chat.mode()).monitor.type).toBe(state);
      const [start, end] = world.read("times").split(" ").map(Number);
      return (end - start) * 1000;
    };
  }
  const [monitored, unmonitored] = await Promise.all([timer(world, "rules"), timer(plain, "off")]);
  for (const { name, command, target, agent = "claude", samples = 9 } of WORK) {
    const pair = { reins: () => monitored(agent, command), floor: () => unmonitored(agent, command) };
    await report({ name: `Monitored: ${name}`, unit: "ms", beside, samples, target }, pair);
  }
});

compare("The monitor's cost for a session's start", async ({ world, another, report }) => {
  const plain = await another();
  prepare(world, "on");
  prepare(plain, "off");
  async function session(world: World) {
    const terminal = await world.terminal({ agent: "idle", mode: "bypass" });
    await terminal.shows("Started");
    return terminal;
  }
  async function start(world: World) {
    let stop = async () => {};
    const taken = await time(async () => {
      const terminal = await session(world);
      stop = () => terminal.stop();
    });
    await stop();
    return taken;
  }
  /** What the supervisor shares with no other process. */
  async function memory(world: World) {
    const terminal = await session(world);
    const { pid } = world.processes().find(({ command }) => command.startsWith("reins-session"))!;
    const kilobytes = /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
    await terminal.stop();
    return Number(kilobytes) / 1024;
  }
  const [timed, weighed] = [start, memory].map((of) => ({ reins: () => of(world), floor: () => of(plain) }));
  await report({ name: "Monitored: a session's start", unit: "ms", beside, samples: 41, margin: 5 }, timed);
  await report({ name: "Monitored: its supervisor", unit: "MB", beside, samples: 5, margin: 2 }, weighed);
});
