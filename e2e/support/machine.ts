// A small machine in a fresh folder: a home, a git project, a login shell and a PATH.
//
// PATH holds only the pinned agents and links to everyday tools, so an agent that is installed on the real
// machine is never found.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AGENTS, pinned } from "./agents.ts";
import { type Environment, findProgram, requireProgram } from "./programs.ts";

const TOOLS =
  `awk base64 basename bash cat chmod clear cmp cp cut date dd diff dirname echo env false find git
  grep head id kill ln ls mkdir mkfifo mktemp mv node nohup od pgrep printenv printf ps pwd readlink realpath rm
  rmdir sed seq setsid sh sleep sort stat stty tail tee test timeout touch tput tr true tty uname uniq wc which
  xargs yes`.split(/\s+/);

export class Machine {
  // Not under /tmp, which Codex's sandbox may write.
  readonly root = fs.realpathSync(fs.mkdtempSync("/var/tmp/reins-"));
  readonly home = this.folder(`${this.root}/home`);
  /** A git repository with one commit, of README.md. Relative paths start here. */
  readonly project = this.folder(`${this.root}/project`);
  /** Outside the project and every sandbox. */
  readonly outside = this.folder(`${this.root}/outside`);
  readonly reinsHome = this.folder(`${this.root}/reins`);
  /** First on PATH. It holds `claude` and `codex`. */
  readonly bin = this.folder(`${this.root}/bin`);
  /** Bash with the prompt "$ ". It reads ~/.profile, and none of the real machine's files. */
  readonly shell = `${this.root}/shell/bash`;
  /** What programs are started with. Change it before they start. */
  readonly env: Environment = {
    HOME: this.home,
    LANG: "C.UTF-8",
    PATH: `${this.bin}:${this.root}/tools`,
    REINS_HOME: this.reinsHome,
    SHELL: this.shell,
    TMPDIR: this.folder(`${this.root}/tmp`),
  };

  constructor() {
    for (const agent of AGENTS) fs.symlinkSync(pinned(agent), join(this.bin, agent));
    const tools = this.folder(`${this.root}/tools`);
    for (const name of TOOLS) {
      const path = findProgram(name);
      if (path) fs.symlinkSync(path, join(tools, name));
    }
    this.writeScript(
      this.shell,
      `[ -f "$HOME/.profile" ] && . "$HOME/.profile"
export PS1='$ '
exec ${requireProgram("bash")} --noprofile --norc "$@"`,
    );
    this.#put(`${this.home}/.gitconfig`, "[user]\nname = Test\nemail = test@example.com\n");
    this.#put("README.md", "# Project\n");
    this.git("init", "--initial-branch=main");
    this.git("add", ".");
    this.git("commit", "--message=Start");
  }

  /** An absolute path. Here and below, a relative one is in the project. */
  path(path: string) {
    return resolve(this.root, "project", path);
  }

  /** Makes a folder, and gives its absolute path. */
  folder(path: string) {
    fs.mkdirSync(this.path(path), { recursive: true });
    return this.path(path);
  }

  exists(path: string) {
    return fs.existsSync(this.path(path));
  }

  read(path: string) {
    return fs.readFileSync(this.path(path), "utf8");
  }

  /** Makes the folders above it too, and gives its absolute path. */
  write(path: string, text: string) {
    return this.#put(path, text);
  }

  remove(path: string) {
    fs.rmSync(this.path(path), { recursive: true, force: true });
  }

  /** Writes an executable shell script, and gives its absolute path. */
  writeScript(path: string, body: string) {
    fs.chmodSync(this.#put(path, `#!/bin/sh\n${body}\n`), 0o755);
    return this.path(path);
  }

  /** Puts one more of the real machine's programs on PATH. */
  provide(name: string) {
    fs.symlinkSync(requireProgram(name), join(this.bin, name));
  }

  git(...args: string[]) {
    const options = { cwd: this.project, env: this.env, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync(requireProgram("git"), args, options);
  }

  #put(path: string, text: string) {
    const file = this.path(path);
    // Writing through a link out of the world would overwrite a pinned agent or one of the machine's tools.
    const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
    if (isLink && !fs.realpathSync(file).startsWith(this.root)) fs.rmSync(file);
    this.folder(dirname(file));
    fs.writeFileSync(file, text);
    return file;
  }
}
