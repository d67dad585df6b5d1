// What the host sends must leave xterm.js as the program's own bytes would have: for a viewer that was there
// all along, for one that joined halfway, for one that joined at the end, and for one that fell behind.

import xterm from "@xterm/headless";
import type { TerminalSize } from "../../ui/src/generated/host.ts";
import { expect, type Terminal, test, type World } from "../support/index.ts";
import { useAppWidths } from "../support/screen.ts";
import { keepScrolledRows, Output, SCROLLBACK, type Step, visible } from "./output.ts";

interface Trials {
  cuts?: Output;
  stall?: boolean;
}

/** A terminal that prints whatever is typed into it. */
class Echo {
  #marks = 0;
  #titles = new Map<Terminal, string>();
  #first!: Terminal;

  constructor(private world: World) {}

  async start() {
    const prompt = "stty raw -echo; echo $((6 * 7)); exec cat";
    this.#first = await this.world.terminal({ prompt });
    await this.#first.shows(/42$/m);
    this.#first.xterm.options.scrollback = SCROLLBACK;
    this.#follow(this.#first);
    return this;
  }

  /** With `cuts`, each step reaches the host in two reads. With `stall`, one more viewer takes nothing until the end. */
  async compare(size: TerminalSize, steps: Step[], joinAt: number, { cuts, stall }: Trials = {}) {
    const replay = new xterm.Terminal({ ...size, scrollback: SCROLLBACK, allowProposedApi: true });
    useAppWidths(replay);
    keepScrolledRows(replay);
    await this.#first.resize(size);
    await this.#first.type("\x1bc");
    const viewers = [this.#first];
    const stalled = stall ? await this.#join(viewers) : undefined;
    stalled?.pauseAcks();
    for (const [index, step] of steps.entries()) {
      if (index === joinAt) viewers.push(await this.#join(viewers));
      if (typeof step === "string") {
        await (cuts ? this.#typeCut(Buffer.from(step), cuts) : this.#first.type(step));
        await new Promise<void>((drawn) => replay.write(step, drawn));
      } else {
        await this.#settle(viewers);
        await this.#first.resize(step);
        replay.resize(step.cols, step.rows);
      }
    }
    viewers.push(await this.#join(viewers));
    if (stalled) {
      stalled.resumeAcks();
      viewers.push(stalled);
    }
    await this.#settle(viewers);
    if (stalled) expect(stalled.events.filter(({ type }) => type === "snapshot").length).toBeGreaterThan(1);
    const empty = steps.some((step) => typeof step !== "string") ? "plain" : "coloured";
    for (const [index, viewer] of viewers.entries()) {
      const context = `viewer ${index} of ${JSON.stringify({ size, joinAt, steps }).slice(0, 5000)}`;
      expect(visible(viewer.xterm, empty), context).toEqual(visible(replay, empty));
    }
    for (const viewer of viewers.slice(1)) await viewer.unwatch();
  }

  /** Joins in the middle of a sequence, which changes nothing once it is complete. */
  async #join(viewers: Terminal[]) {
    await this.#settle(viewers);
    await this.#first.type("\x1b]2;Cut ");
    const viewer = await this.world.openTerminal(this.#first.id, SCROLLBACK);
    this.#follow(viewer);
    await this.#first.type("short\x07");
    return viewer;
  }

  /** The mark goes ahead of the first part in one write, so the host has read both once it shows. */
  async #typeCut(bytes: Buffer, cuts: Output) {
    const send = (data: number[]) =>
      this.#first.client.call("write_terminal", { session: this.#first.id, data });
    const [mark, at] = [`Mark ${this.#marks++}`, cuts.below(bytes.length)];
    await send([...Buffer.from(`\x1b]2;${mark}\x07`), ...bytes.subarray(0, at)]);
    await this.#first.until(() => this.#titles.get(this.#first) === mark, mark);
    await send([...bytes.subarray(at)]);
  }

  #follow(viewer: Terminal) {
    viewer.xterm.onTitleChange((title) => this.#titles.set(viewer, title));
  }

  /** After a flood, the first mark may come with a picture that has no scrollback yet. */
  async #settle(viewers: Terminal[]) {
    for (const mark of [`Mark ${this.#marks++}`, `Mark ${this.#marks++}`]) {
      await this.#first.type(`\x1b]2;${mark}\x07`);
      for (const viewer of viewers) await viewer.until(() => this.#titles.get(viewer) === mark, mark);
    }
  }
}

for (const first of [0, 50]) {
  test(`random output from seed ${first} on`, async ({ world }) => {
    const echo = await new Echo(world).start();
    for (let seed = first; seed < first + 50; seed++) {
      const output = new Output(seed);
      const steps = output.steps(40);
      await echo.compare(output.size(), steps, output.below(steps.length));
    }
  });
}

test("random output that is cut anywhere between reads", async ({ world }) => {
  const echo = await new Echo(world).start();
  for (let seed = 100; seed < 120; seed++) {
    const output = new Output(seed);
    const steps = output.steps(30);
    await echo.compare(output.size(), steps, output.below(steps.length), { cuts: output });
  }
});

test("a viewer that fell behind in a flood ends as a full replay does", async ({ world }) => {
  const echo = await new Echo(world).start();
  const output = new Output(200);
  const some = (length: number, step: () => string) => Array.from({ length }, step).join("");
  const flood = some(150_000, () => output.log());
  const drawing = some(300, () => output.drawing().replace("\x1b[3J", ""));
  for (const ending of [
    [drawing],
    ["\x1b[?1049h", drawing],
    ["\r\n$ ", { cols: 30, rows: 9 }, output.text()],
  ]) {
    await echo.compare({ cols: 30, rows: 6 }, [flood, ...ending], 1, { stall: true });
  }
});

const lines = (count: number) =>
  Array.from({ length: count }, (_, n) => `line ${n} 漢字 and more\r\n`).join("");

const CASES: Record<string, Step[]> = {
  "a full scrollback": [lines(SCROLLBACK + 100), "$ "],
  "a resize behind the alternate screen": [
    lines(20),
    "$ vi\r\n\x1b[?1049h\x1b[Hediting",
    { cols: 12, rows: 9 },
    "\x1b[2J\x1b[Hredrawn",
    "\x1b[?1049l$ ",
  ],
  "resizes of the alternate screen, with what it shows": [
    `\x1b[?1049h${lines(4)}$ `,
    { cols: 40, rows: 3 },
    "taller next",
    { cols: 24, rows: 8 },
    "\r\nend",
  ],
  "history fed through a scroll region": ["\x1b[6;1Hprompt\x1b[1;4r\x1b[4;1H", lines(9), lines(3)],
  "rows scrolled out of a region at the top": ["L1\r\nL2\r\nL3\r\nL4\r\nL5\r\nbox", "\x1b[1;5r\x1b[2S\x1b[r"],
  "a cursor that is about to wrap": ["x".repeat(28) + "漢", "next"],
  "wrapping turned off": ["\x1b[?7l", "0123456789".repeat(4)],
  "origin mode and tab stops": ["\x1b[3g\x1b[5G\x1bH\x1b[2;5r\x1b[?6h", "\x1b[2;1Ha\tb\x1b[9;1Hc\x1b[?6l"],
};

for (const [name, steps] of Object.entries(CASES)) {
  test(name, async ({ world }) => {
    const echo = await new Echo(world).start();
    await echo.compare({ cols: 30, rows: 6 }, steps, steps.length - 1);
  });
}
