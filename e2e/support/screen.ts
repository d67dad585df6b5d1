// A terminal as a person would see it, drawn by xterm.js.

import unicode from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import type { TerminalSize } from "../../ui/src/generated/host.ts";
import type { Program } from "./programs.ts";
import { holds, Observed } from "./waiting.ts";

export const KEYS = {
  enter: "\r",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  shiftTab: "\x1b[Z",
  ctrlC: "\x03",
  ctrlD: "\x04",
};

/** Gives characters the widths that they have in the app. */
export function useAppWidths(terminal: xterm.Terminal) {
  terminal.loadAddon(new unicode.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
}

export abstract class Screen extends Observed {
  readonly xterm;

  constructor(size?: TerminalSize) {
    super();
    this.xterm = new xterm.Terminal({ ...size, scrollback: 100_000, allowProposedApi: true });
    useAppWidths(this.xterm);
  }

  /** Sends keys as they are. */
  abstract type(keys: string): Promise<void>;

  /** Enters a line. It is pasted where the program allows, since agents take a fast Enter for a new line. */
  async submit(line: string) {
    await this.type(this.xterm.modes.bracketedPasteMode ? `\x1b[200~${line}\x1b[201~` : line);
    const tail = line.replace(/\s/g, "").slice(-20);
    await this.until(() => this.screen().replace(/\s/g, "").includes(tail), `the echo of ${line}`);
    await this.type(KEYS.enter);
  }

  /** The visible rows, with wrapped ones joined. */
  screen() {
    return this.#textFrom(this.xterm.buffer.active.baseY);
  }

  /** The scrollback and the screen. */
  text() {
    return this.#textFrom(0);
  }

  /** Waits until the screen or scrollback holds this. */
  async shows(wanted: string | RegExp) {
    await this.until(() => holds(this.text(), wanted), `the terminal to show ${wanted}`);
  }

  protected describe() {
    return this.screen();
  }

  #textFrom(first: number) {
    const buffer = this.xterm.buffer.active;
    let text = "";
    for (let row = first; row < buffer.length; row++) {
      const line = buffer.getLine(row)?.translateToString(true) ?? "";
      text += buffer.getLine(row + 1)?.isWrapped ? line : `${line.trimEnd()}\n`;
    }
    return text.trimEnd();
  }
}

/** A program in a terminal of the test's own, as when a person runs it from their shell. */
export class LocalTerminal extends Screen {
  constructor(
    readonly program: Program,
    size: TerminalSize,
  ) {
    super(size);
    program.child.stdout.on("data", (text) => this.xterm.write(text, () => this.changed()));
    program.child.on("close", () => this.xterm.write("", () => this.end("The program ended")));
    this.xterm.onData((reply) => program.child.stdin.write(reply));
  }

  async type(keys: string) {
    this.program.child.stdin.write(keys);
  }

  /** Waits for the program to end and its output to be drawn, and gives its exit code. */
  async exited() {
    const { code } = await this.program.finished();
    await new Promise<void>((drawn) => this.xterm.write("", drawn));
    return code;
  }
}
