// All that one test runs in: a machine, a scripted model, the agents set up for it, and Reins.

import { join } from "node:path";
import { expect } from "@playwright/test";
import { type CreateSession, SHELL, type TerminalSize } from "../../ui/src/generated/host.ts";
import { Agents } from "./agents.ts";
import { Chat } from "./chat.ts";
import { Host } from "./host.ts";
import { Machine } from "./machine.ts";
import { Model } from "./model.ts";
import { processesUnder } from "./processes.ts";
import { type Environment, Program, REPOSITORY, requireProgram } from "./programs.ts";
import { LocalTerminal } from "./screen.ts";
import { Terminal } from "./terminal.ts";

interface Options {
  /** The project, if not given. */
  cwd?: string;
  /** Laid over `world.env`. */
  env?: Environment;
}

export class World extends Machine {
  model!: Model;
  agents!: Agents;
  /** The newest `reins serve`. */
  host?: Host;
  #modelProgram!: Program;
  #programs: Program[] = [];
  #hosts: Host[] = [];

  /** `build` is the folder that holds the programs. */
  private constructor(public build: string) {
    super();
  }

  static async create(profile: "debug" | "release" = "debug") {
    const world = new World(join(REPOSITORY, "target", profile));
    world.#modelProgram = new Program([join(world.build, "reins-scripted-model")], { cwd: "/", env: {} });
    world.model = await Model.of(world.#modelProgram);
    world.agents = new Agents(world.home, world.project, world.model.url);
    Object.assign(world.env, world.agents.environment());
    return world;
  }

  /** The `reins` program. */
  get cli() {
    return join(this.build, "reins");
  }

  override write(path: string, text: string) {
    this.agents.wrote(this.path(path), text);
    return super.write(path, text);
  }

  get settingsFile() {
    return join(this.reinsHome, "settings.toml");
  }

  writeSettings(toml: string) {
    this.write(this.settingsFile, toml);
  }

  /** Starts a program, which is stopped with the world. A bare name is looked for on the world's PATH. */
  start(argv: string[], { cwd = ".", env }: Options = {}) {
    const program = new Program(argv, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.#programs.push(program);
    return program;
  }

  /** Runs a program to its end, with no terminal. */
  run(argv: string[], options: Options & { input?: string } = {}) {
    const program = this.start(argv, options);
    program.child.stdin.end(options.input);
    return program.finished();
  }

  reins(args: string[], options?: Options & { input?: string }) {
    return this.run([this.cli, ...args], options);
  }

  /** Starts a program as from a person's own terminal: `world.inTerminal([world.cli, "term", "shell"])`. */
  inTerminal(
    argv: string[],
    { size = { cols: 100, rows: 30 }, ...options }: Options & { size?: TerminalSize } = {},
  ) {
    const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
    const env: Environment = { TERM: "xterm-256color", ...this.env, ...options.env };
    // `script` runs its command with SHELL, which should not read the profile an extra time.
    const words = ["env", `SHELL=${env.SHELL}`, ...argv].map(quote).join(" ");
    const command = `stty cols ${size.cols} rows ${size.rows}; exec ${words}`;
    const script = [requireProgram("script"), "--quiet", "--return", "--command", command, "/dev/null"];
    return new LocalTerminal(this.start(script, { ...options, env: { ...env, SHELL: "/bin/sh" } }), size);
  }

  /** Runs `reins serve`, and waits for its link. */
  async serve(port = 0, program = this.cli) {
    this.host = await Host.of(this.start([program, "serve", "--port", `${port}`]));
    this.#hosts.push(this.host);
    return this.host;
  }

  /** Runs `reins stop`, and waits for the host to end. */
  async stop() {
    expect(await this.reins(["stop"])).toMatchObject({ code: 0 });
    await this.host?.program.finished();
  }

  /** Serves again on the same port, after a stop or a kill. Watch sessions anew with `openChat` and the like. */
  async restart(how: "stop" | "kill" = "stop") {
    if (this.host?.running) await (how === "stop" ? this.stop() : this.host.kill());
    return this.serve(this.host?.port);
  }

  /** The shared connection. This and the helpers below serve first if need be. */
  async client() {
    return (this.host?.running ? this.host : await this.serve()).client();
  }

  /** A new chat, in the project unless told otherwise. */
  async chat(session: Partial<CreateSession> & { agent: string }) {
    return this.openChat(await this.#create({ surface: "chat", ...session }));
  }

  /** A new terminal: a plain shell in the project unless told otherwise. */
  async terminal(session: Partial<CreateSession> = {}) {
    return this.openTerminal(await this.#create(session));
  }

  async openChat(id: string) {
    return Chat.watch(await this.client(), id);
  }

  async openTerminal(id: string, scrollback?: number) {
    return Terminal.watch(await this.client(), id, scrollback);
  }

  /** Every live process of this world but the model. */
  processes() {
    return processesUnder(this.root);
  }

  /** What its programs have printed. */
  output() {
    return this.#programs.map((program) => program.describe()).join("\n");
  }

  /** Stops everything, and fails if a process outlives the host. */
  async close() {
    try {
      for (const host of this.#hosts) host.disconnect();
      const hosts = this.#hosts.map((host) => host.program);
      await Promise.all(this.#programs.filter((p) => !hosts.includes(p)).map((program) => program.stop()));
      // A command or a window may have started a host too.
      if (this.processes().length && this.exists(this.cli)) await this.reins(["stop"], { cwd: this.home });
      await expect.poll(() => this.processes(), { message: "processes left", timeout: 10_000 }).toEqual([]);
    } finally {
      for (const { pid } of this.processes()) kill(pid);
      await this.#modelProgram.stop();
      this.remove(this.root);
    }
  }

  async #create(session: Partial<CreateSession>) {
    const defaults = { folder: this.project, agent: SHELL, surface: "terminal" } as const;
    return (await (await this.client()).call("create_session", { ...defaults, ...session })).id;
  }
}

function kill(pid: number) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It ended with its parent.
  }
}
