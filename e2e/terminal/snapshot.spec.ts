// What the host sends must leave xterm.js as the program's own bytes would have: for a viewer that was there
// all along, for one that joined halfway, and for one that joined at the end.

import xterm from "@xterm/headless";
import type { TerminalSize } from "../../ui/src/generated/host.ts";
import { expect, type Terminal, test, type World } from "../support/index.ts";
import { useAppWidths } from "../support/screen.ts";
import { Output, SCROLLBACK, type Step, visible } from "./output.ts";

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
    this.#follow(this.#first);
    return this;
  }

  async compare(size: TerminalSize, steps: Step[], joinAt: number) {
    const replay = new xterm.Terminal({ ...size, scrollback: SCROLLBACK, allowProposedApi: true });
    useAppWidths(replay);
    await this.#first.resize(size);
    await this.#first.type("\x1bc");
    const viewers = [this.#first];
    for (const [index, step] of steps.entries()) {
      if (index === joinAt) viewers.push(await this.#join(viewers));
      if (typeof step === "string") {
        await Promise.all([this.#first.type(step), new Promise<void>((drawn) => replay.write(step, drawn))]);
      } else {
        await this.#settle(viewers);
        await this.#first.resize(step);
        replay.resize(step.cols, step.rows);
      }
    }
    viewers.push(await this.#join(viewers));
    await this.#settle(viewers);
    const resized = steps.some((step) => typeof step !== "string");
    for (const [index, viewer] of viewers.entries()) {
      const context = `viewer ${index} of ${JSON.stringify({ size, joinAt, steps }).slice(0, 5000)}`;
      expect(visible(viewer.xterm, !resized), context).toEqual(visible(replay, !resized));
    }
    for (const viewer of viewers.slice(1)) await viewer.unwatch();
  }

  /** Joins in the middle of a sequence, which changes nothing once it is complete. */
  async #join(viewers: Terminal[]) {
    await this.#settle(viewers);
    await this.#first.type("\x1b]2;Cut ");
    const viewer = await this.world.openTerminal(this.#first.id);
    this.#follow(viewer);
    await this.#first.type("short\x07");
    return viewer;
  }

  #follow(viewer: Terminal) {
    viewer.xterm.onTitleChange((title) => this.#titles.set(viewer, title));
  }

  async #settle(viewers: Terminal[]) {
    const mark = `Mark ${this.#marks++}`;
    await this.#first.type(`\x1b]2;${mark}\x07`);
    for (const viewer of viewers) await viewer.until(() => this.#titles.get(viewer) === mark, mark);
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
  "history fed through a scroll region": ["\x1b[6;1Hprompt\x1b[1;4r\x1b[4;1H", lines(9), lines(3)],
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
