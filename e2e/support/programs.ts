// Where the programs under test are, and a handle on one that is running.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { Observed } from "./waiting.ts";

export const REPOSITORY = resolve(import.meta.dirname, "../..");

export type Environment = Record<string, string | undefined>;

/** Searches the runner's PATH. */
export function findProgram(name: string) {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  return candidates.find((path) => existsSync(path));
}

export function requireProgram(name: string) {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not installed. scripts/test installs what the tests need.`);
  return path;
}

export interface Finished {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export class Program extends Observed {
  readonly child: ChildProcessWithoutNullStreams;
  stdout = "";
  stderr = "";
  result?: Finished;

  constructor(
    readonly argv: string[],
    options: { cwd: string; env: Environment },
  ) {
    super();
    // In a session of its own, it cannot reach the terminal that the tests were started from.
    this.child = spawn(argv[0], argv.slice(1), { ...options, detached: true });
    for (const name of ["stdout", "stderr"] as const) {
      this.child[name].setEncoding("utf8").on("data", (text) => {
        this[name] += text;
        this.changed();
      });
    }
    // A program may end without reading its input.
    this.child.stdin.on("error", () => {});
    this.child.on("error", (error) => (this.stderr += error.message));
    this.child.on("close", (code) => {
      this.result = { code, stdout: this.stdout, stderr: this.stderr };
      this.end(`The program ended (${code})`);
    });
  }

  describe() {
    return `$ ${this.argv.join(" ")}\n${this.stdout.slice(-4000)}${this.stderr.slice(-4000)}`;
  }

  /** Waits for a match in its standard output. */
  prints(pattern: RegExp) {
    return this.until(() => pattern.exec(this.stdout), `${pattern}`);
  }

  finished() {
    return this.until(() => this.result, "the program to end");
  }

  stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    return this.finished();
  }
}
