// Seeded random terminal output, and all that can be seen of an xterm.js terminal, for comparing two.

import type { IBuffer, IBufferCell, Terminal } from "@xterm/headless";
import type { TerminalSize } from "../../ui/src/generated/host.ts";

export const SCROLLBACK = 10_000;

export type Step = string | TerminalSize;

export class Output {
  #state;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  below(limit: number) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick<T>(...choices: T[]) {
    return choices[this.below(choices.length)];
  }

  size(): TerminalSize {
    return { cols: 6 + this.below(20), rows: 3 + this.below(7) };
  }

  text() {
    const word = () => this.pick("a", "word", " ", "0123456789", "é", "e\u0301", "漢", "字字字", "🙂", "─");
    return Array.from({ length: 1 + this.below(8) }, word).join("");
  }

  style() {
    const attribute = this.pick(0, 0, 0, 1, 2, 3, 4, 7, 9, 22, 24, 27, 53, "4:3", "1;31", "");
    const colour = this.pick(32, 44, 95, 103, 39, 49, "38;5;200", "48;2;1;2;3", "38:2::9:8:7");
    return `\x1b[${this.pick(attribute, colour)}m`;
  }

  /** As a build or a shell prints. */
  log() {
    return this.pick(this.text(), this.text(), this.style(), "\r\n", "\r\n", "\t", "\r", "\b", "\x1b[K");
  }

  /** As a full-screen program draws. */
  drawing() {
    const number = () => this.pick("", 0, 1, 2, 3, this.below(30));
    const mode = this.pick(1, 25, 66, 1000, 1002, 1003, 1004, 1006, 2004);
    return this.pick(
      this.log(),
      this.log(),
      this.text(),
      `\x1b[${number()}${this.pick(..."@ABCDEFGLMPSTXIZ`ade")}`,
      `\x1b[${number()}${this.pick(..."@ABCDEFGLMPSTXIZ`ade")}`,
      `\x1b[${number()};${number()}${this.pick("H", "H", "r")}`,
      this.pick("\n", "\x1bM", "\x1bD", "\x1bE", "\x1b[J", "\x1b[2J", "\x1b[1K", "\x1b[2K", "\r\x1b[1J"),
      this.pick(`\x1b[?${mode}`, `\x1b[?${mode}`, "\x1b[4") + this.pick("h", "l"),
      this.pick("\x1b(0lqk\x1b(B", "x\x1b[3b", "\x1b]2;A title\x07", "\x1b7\x1b[Hz\x1b8", "\x1b[3J"),
    );
  }

  /** One of: a log, a log with resizes, a full-screen program, and one on the alternate screen that stays or ends. */
  steps(length: number): Step[] {
    const some = (step: () => string) => Array.from({ length }, step);
    const prompt = "$ ".repeat(this.below(15));
    return this.pick<() => Step[]>(
      () => some(() => this.log()),
      // Narrowing cuts the cursor's line, where xterm.js would keep half of a wide character.
      () =>
        some(() => this.log()).flatMap<Step>((log) =>
          this.below(12) ? [log] : [`\r\n${prompt}`, this.size()],
        ),
      () => some(() => this.drawing()),
      () => [...some(() => this.log()), "\x1b[?1049h", ...some(() => this.drawing())],
      () => [
        ...some(() => this.log()),
        "\x1b[?1049h",
        ...some(() => this.drawing()),
        "\x1b[?1049l",
        this.text(),
      ],
    )();
  }
}

interface Core {
  buffer: { x: number; scrollTop: number; scrollBottom: number };
  _inputHandler: { _eraseAttrData(): unknown };
  scroll(blank: unknown): void;
}

/** Where the host differs on purpose: xterm.js drops the rows that Scroll Up takes off the top of the screen. */
export function keepScrolledRows(terminal: Terminal) {
  const core = (terminal as unknown as { _core: Core })._core;
  terminal.parser.registerCsiHandler({ final: "S" }, ([count]) => {
    const { buffer } = core;
    if (terminal.buffer.active.type !== "normal" || buffer.scrollTop > 0) return false;
    buffer.x = Math.min(buffer.x, terminal.cols - 1);
    for (let left = Math.min(Number(count) || 1, buffer.scrollBottom + 1); left > 0; left--)
      core.scroll(core._inputHandler._eraseAttrData());
    return true;
  });
}

/** Rewrapping does not keep the colour of empty cells in any set way. */
type EmptyCells = "coloured" | "plain";

export function visible(terminal: Terminal, empty: EmptyCells = "coloured") {
  const { active, normal } = terminal.buffer;
  return {
    cursor: [active.cursorX, active.cursorY],
    modes: { ...terminal.modes },
    normal: rows(normal, terminal.cols, empty),
    alternate: active.type === "alternate" && rows(active, terminal.cols, empty),
  };
}

function rows(buffer: IBuffer, cols: number, empty: EmptyCells) {
  // xterm.js lets rows gather above an alternate screen that was hidden when the terminal shrank.
  const first = Math.max(0, buffer.baseY - (buffer.type === "normal" ? SCROLLBACK : 0));
  return Array.from({ length: buffer.length - first }, (_, y) => {
    const line = buffer.getLine(first + y)!;
    const cells = Array.from({ length: cols }, (_, x) => {
      const cell = line.getCell(x)!;
      // xterm.js can keep a wide character that has lost its second cell. No sequence draws that.
      const isHalf = cell.getWidth() === 2 && line.getCell(x + 1)?.getWidth() !== 0;
      return describe(cell, isHalf ? "" : cell.getChars(), empty);
    });
    return `${y && line.isWrapped ? "↳" : " "}${cells.join("")}`;
  });
}

function describe(cell: IBufferCell, text: string, empty: EmptyCells) {
  if (!cell.getWidth()) return "";
  const background = cell.isBgDefault() ? "" : `on${cell.getBgColor()}`;
  if (!text.trim()) return background && empty === "coloured" ? `·<${background}>` : "·";
  const flags = (
    ["Bold", "Dim", "Italic", "Underline", "Inverse", "Strikethrough", "Overline"] as const
  ).filter((flag) => cell[`is${flag}`]());
  const style = [cell.isFgDefault() ? "" : cell.getFgColor(), background, ...flags].join("");
  return text + (style && `<${style}>`);
}
