// The same work in an agent's command, with the monitor and with `monitor = false`, under 1,000 rules.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { rules } from "../gate/support.ts";
import { run, type World } from "../support/index.ts";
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

/** Sixteen files of C to build, and a project that depends on 100 of the UI's packages. */
async function project(world: World) {
  const functions = Array.from(
    { length: 150 },
    (_, n) => `int f${n}(int x) { return printf("%d", x * ${n}); }`,
  );
  for (let n = 0; n < 16; n++) world.write(`c/${n}.c`, `#include <stdio.h>\n${functions.join("\n")}\n`);
  world.write("c/Makefile", "CFLAGS = -O2\nall: $(patsubst %.c,%.o,$(wildcard *.c))\n");
  const names = readdirSync(PACKAGES)
    .filter((name) => /^[a-z]/.test(name))
    .slice(0, 100);
  for (const name of names) {
    await world.run(["cp", "-rL", join(PACKAGES, name), `${world.outside}/package`]);
    world.write(`${world.outside}/package/package.json`, JSON.stringify({ name, version: "1.0.0" }));
    await world.run(["tar", "czf", `${name}.tgz`, "package"], { cwd: world.outside });
    world.remove(`${world.outside}/package`);
  }
  const dependencies = Object.fromEntries(names.map((name) => [name, `file:${world.outside}/${name}.tgz`]));
  world.write("package.json", JSON.stringify({ dependencies }));
  expect(await world.run(["npm", "install", "--offline"])).toMatchObject({ code: 0 });
}

const WORK = [
  { name: "Monitored: a build, one job at a time", command: "make -BsC c", target: 1.05 },
  { name: "Monitored: the same build, in eight jobs", command: "make -BsC c -j8", target: 1.05 },
  { name: "Monitored: npm ci", command: "npm ci --offline", target: 1.25 },
  {
    name: "Monitored: grep -r of the UI's packages",
    command: `grep -rc reins ${PACKAGES} || true`,
    target: 2,
  },
];

compare("The monitor's cost for real work", async ({ world, another, report }) => {
  async function timer(world: World, monitor: "on" | "off") {
    prepare(world, monitor);
    await project(world);
    const chat = await world.chat({ agent: "claude", mode: "auto" });
    expect((await chat.mode()).monitor.type).toBe(monitor === "on" ? "rules" : "off");
    return async (command: string) => {
      world.remove("times");
      world.write(
        "timed",
        `start=$EPOCHREALTIME\n{ ${command}; } > /dev/null && echo $start $EPOCHREALTIME > times`,
      );
      await world.model.script(run("bash timed"));
      await chat.turn();
      const [start, end] = world.read("times").split(" ").map(Number);
      return (end - start) * 1000;
    };
  }
  const [monitored, plain] = [await timer(world, "on"), await timer(await another(), "off")];
  for (const { name, command, target } of WORK) {
    const pair = { reins: () => monitored(command), floor: () => plain(command) };
    await report({ name, unit: "ms", beside, samples: 7, target }, pair);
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
  await report(
    { name: "Monitored: a session's start (target: 5 ms more)", unit: "ms", beside, samples: 21 },
    timed,
  );
  await report(
    { name: "Monitored: its supervisor (target: 2 MB more)", unit: "MB", beside, samples: 5 },
    weighed,
  );
});
