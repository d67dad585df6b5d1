// Floods and keystrokes, in a page beside ttyd and on the command line beside tmux.

import { closeSync, constants, openSync, writeSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { requireProgram } from "../support/programs.ts";
import { KEYS } from "../support/screen.ts";
import type { World } from "../support/world.ts";
import { compare, measure, time } from "./measure.ts";
import { LAST_LINE, logs, SIZE, writeFlood } from "./terminal-output.ts";
import {
  openBrowser,
  peer,
  percentile,
  QUIET,
  reinsPage,
  type ShellPage,
  ttydPage,
} from "./terminal-pages.ts";

const unit = "ms";

async function besideTtyd(world: World, sample: (page: ShellPage) => Promise<number>) {
  const browser = await openBrowser();
  const ours = await reinsPage(world, browser);
  const theirs = await ttydPage(world, browser, ours);
  return { reins: () => sample(ours), floor: () => sample(theirs), cleanUp: () => browser.close() };
}

measure(
  { name: "32 MB of output, in the page", unit, beside: "ttyd", samples: 3, target: 0.5 },
  async (world) => {
    const file = await writeFlood(world);
    return besideTtyd(world, (page) => page.flood(file));
  },
);

measure({ name: "Ctrl-C in a flood, in the page", unit, beside: "ttyd", samples: 3 }, async (world) => {
  const file = world.write(`${world.outside}/logs`, logs(3, 4 << 20));
  return besideTtyd(world, (page) => page.interrupt(file));
});

measure({ name: "Keystroke to echo, in the page", unit, beside: "ttyd", samples: 7, target: 1 }, (world) =>
  besideTtyd(world, async (page) => percentile(await page.echoes(50), 0.5)),
);

/** Starts a shell in the person's own terminal. Each sample runs from Enter until that terminal has drawn all. */
async function floodThrough(world: World, argv: string[], file: string) {
  const terminal = world.inTerminal(argv, { size: SIZE });
  let [mark, parsed] = [0, 0];
  terminal.xterm.onWriteParsed(() => (parsed = performance.now()));
  const shows = (pattern: RegExp) => terminal.until(() => pattern.test(terminal.screen()), `${pattern}`);
  await shows(/^\$/m);
  return async () => {
    await terminal.type(`cat ${file}; echo over-$((${++mark})) #`);
    await shows(/ #$/m);
    const [start, end] = [performance.now(), new RegExp(`${LAST_LINE}\nover-${mark}\n`)];
    await terminal.type(KEYS.enter);
    await expect.poll(() => terminal.screen(), { intervals: [250], timeout: 120_000 }).toMatch(end);
    while (performance.now() - parsed < QUIET) await pause(QUIET);
    expect(terminal.screen()).toMatch(end);
    return parsed - start;
  };
}

const throughCli = { name: "32 MB of output, through `reins term shell`", unit, samples: 3 } as const;

compare(throughCli.name, async ({ world, report, later }) => {
  const file = await writeFlood(world);
  const config = world.write(`${world.outside}/tmux.conf`, "set -g history-limit 10000\nset -g status off\n");
  const tmux = [peer("tmux"), "-u", "-S", `${world.root}/tmux`, "-f", config];
  later(() => world.run([...tmux, "kill-server"]));
  const reins = await floodThrough(world, [world.cli, "term", "shell"], file);
  const floor = await floodThrough(world, [...tmux, "new-session", world.shell], file);
  await report({ ...throughCli, beside: "tmux", target: 0.5 }, { reins, floor });

  const drain = `${requireProgram("script")} --quiet --return --command 'cat ${file}' /dev/null | tail -n 1`;
  const bare = async () => expect((await world.run(["sh", "-c", drain])).stdout).toContain(LAST_LINE);
  await report({ ...throughCli, beside: "a bare PTY" }, { reins, floor: () => time(bare) });
});

const HIDDEN = 25;
const BYTES_A_SECOND = 100_000;

/** Terminals that nobody watches. While the work runs, each prints ten bursts a second, and they take turns. */
async function hiddenTerminals(world: World) {
  const pipes: number[] = [];
  for (let index = 0; index < HIDDEN; index++) {
    const pipe = `${world.outside}/pipe-${index}`;
    await world.run(["mkfifo", pipe]);
    pipes.push(openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK));
    const terminal = await world.terminal({ size: SIZE, prompt: `exec cat ${pipe}` });
    writeSync(pipes[index], "reading\n");
    await terminal.shows("reading");
    await terminal.unwatch();
  }
  const bursts = Array.from({ length: 64 }, (_, seed) => Buffer.from(logs(seed, BYTES_A_SECOND / 10)));

  async function whilePrinting<T>(work: () => Promise<T>) {
    const start = performance.now();
    let [sent, bytes] = [0, 0];
    const timer = setInterval(() => {
      for (; sent < ((performance.now() - start) / 100) * HIDDEN; sent++) {
        try {
          bytes += writeSync(pipes[sent % HIDDEN], bursts[sent % bursts.length]);
        } catch {
          // The pipe is full, which shows in the rate.
        }
      }
    }, 100 / HIDDEN);
    const result = await work().finally(() => clearInterval(timer));
    const rate = bytes / HIDDEN / ((performance.now() - start) / 1000);
    expect(rate, "bytes a second in each terminal").toBeGreaterThan(0.95 * BYTES_A_SECOND);
    return result;
  }
  return { whilePrinting, close: () => pipes.forEach((pipe) => closeSync(pipe)) };
}

const busy = `Keystroke to echo, 99th percentile, with ${HIDDEN} hidden terminals printing 100 KB/s`;

measure({ name: busy, unit, beside: "none printing", samples: 3, target: 3 }, async (world) => {
  const browser = await openBrowser();
  const page = await reinsPage(world, browser);
  const hidden = await hiddenTerminals(world);
  const sample = async () => percentile(await page.echoes(200), 0.99);
  return {
    reins: () => hidden.whilePrinting(sample),
    floor: sample,
    cleanUp: () => browser.close().then(hidden.close),
  };
});

const during = "Another client's call during a flood, 99th percentile";

measure({ name: during, unit, beside: "no flood", samples: 3 }, async (world) => {
  const file = world.write(`${world.outside}/logs`, logs(4, 4 << 20));
  const terminal = await world.terminal({ size: SIZE });
  await terminal.unwatch();
  const printing = () => world.processes().some(({ command }) => command.startsWith("cat "));
  async function sample() {
    const times = [];
    while (times.length < 300)
      times.push(await pause(2).then(() => time(() => terminal.client.call("list_sessions"))));
    return percentile(times, 0.99);
  }
  return {
    async reins() {
      await terminal.type(`yes ${file} | xargs cat\r`);
      await expect.poll(printing).toBe(true);
      const took = await sample();
      expect(printing()).toBe(true);
      await terminal.type(KEYS.ctrlC);
      await expect.poll(printing).toBe(false);
      return took;
    },
    floor: sample,
  };
});
