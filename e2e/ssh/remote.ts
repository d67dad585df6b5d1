// A second machine, with a home, a profile and a model of its own, behind a real sshd on loopback.
//
// Both ssh and sshd get their keys, their configuration and their user from here, so that nothing of the real
// machine's is read. The first machine's ssh knows the second as `box`, and as `behind` through a jump host.

import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test as base } from "../support/index.ts";
import { freePort } from "../support/ports.ts";
import { Program, requireProgram } from "../support/programs.ts";
import { World } from "../support/world.ts";
import { Link } from "./link.ts";

export const withRemote = async ({ world }: { world: World }, use: (remote: Remote) => Promise<void>) => {
  base.skip(process.platform !== "linux", "The tests' sshd gets its user from nss_wrapper.");
  const remote = await Remote.open(world);
  await use(remote);
  await remote.close();
};

export const test = base.extend<{ remote: Remote }>({ remote: withRemote });

export class Remote {
  /** What `box` and the jump host are reached through. */
  link!: Link;
  #sshd!: Program;

  private constructor(
    private near: World,
    readonly far: World,
  ) {}

  static async open(near: World) {
    const remote = new Remote(near, await World.create());
    await remote.#start();
    return remote;
  }

  /** Where the far machine has Reins. It is not on the PATH that sshd gives. */
  get installed() {
    return `${this.far.home}/.local/bin/reins`;
  }

  /** The start of a command line for the far machine's project. */
  at(host = "box") {
    return ["--host", host, "--folder", this.far.project];
  }

  /** A command for the far machine, with which one side seems to be of a later version, or an answer is lost. */
  relayOf(kind: "newer-host" | "newer-client" | "alien" | "dropping") {
    return `node ${import.meta.dirname}/stand-in.mjs ${kind} ${this.installed}`;
  }

  /** A file in the near machine's ~/.ssh. */
  file(name: string) {
    return `${this.near.home}/.ssh/${name}`;
  }

  /** Makes a key pair, and gives its public half. */
  makeKey(path: string, passphrase = "") {
    this.near.remove(path);
    execFileSync(
      requireProgram("ssh-keygen"),
      ["-q", "-t", "ed25519", "-N", passphrase, "-C", "", "-f", path],
      {
        env: this.#user(this.near),
      },
    );
    return this.near.read(`${path}.pub`).trim();
  }

  authorize(key: string) {
    this.far.write(`${this.far.root}/authorized`, key);
  }

  /** Puts lines ahead of the rest of the ssh configuration, where they win. */
  configure(lines: string) {
    this.near.write(this.file("config"), `${lines}\n${this.near.read(this.file("config"))}`);
  }

  setLoginShell(shell: string) {
    this.#user(this.far, shell);
  }

  async close() {
    this.link.close();
    await this.#sshd.stop();
    await this.far.close();
  }

  async #start() {
    const { near, far } = this;
    const port = await freePort();
    this.link = await Link.to(port);
    near.folder(this.file(""));
    far.folder(`${far.home}/.local/bin`);
    symlinkSync(far.cli, this.installed);
    this.authorize(this.makeKey(this.file("key")));
    near.write(this.file("known_hosts"), `far ${this.makeKey(`${far.root}/host_key`)}\n`);

    near.write(
      this.file("config"),
      `Host box gate
  Port ${this.link.port}
Host behind
  Port ${port}
  ProxyJump gate
Host *
  HostName 127.0.0.1
  HostKeyAlias far
  IdentityFile ${this.file("key")}
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${this.file("known_hosts")}
  GlobalKnownHostsFile none
`,
    );
    const user = Object.entries(this.#user(near)).map((entry) => entry.join("="));
    const ssh = `${requireProgram("ssh")} -F ${this.file("config")}`;
    // ssh runs a jump host's ssh with SHELL.
    near.writeScript(`${near.bin}/ssh`, `exec env ${user.join(" ")} SHELL=/bin/sh ${ssh} "$@"`);

    const environment = Object.entries(far.env).map(([name, value]) => JSON.stringify(`${name}=${value}`));
    const config = far.write(
      `${far.root}/sshd_config`,
      `ListenAddress 127.0.0.1:${port}
HostKey ${far.root}/host_key
AuthorizedKeysFile ${far.root}/authorized
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
SetEnv ${environment.join(" ")}
`,
    );
    const sshd = [requireProgram("sshd"), "-D", "-e", "-f", config];
    this.#sshd = new Program(sshd, { cwd: "/", env: this.#user(far) });
    await this.#sshd.until(() => this.#sshd.stderr.includes("Server listening"), "sshd to listen");
  }

  /** The variables under which a program finds a machine's user in place of the real one. */
  #user(world: World, shell = world.shell) {
    const [uid, gid] = [process.getuid!(), process.getgid!()];
    return {
      LD_PRELOAD: "libnss_wrapper.so",
      NSS_WRAPPER_PASSWD: world.write(`${world.root}/passwd`, `me:*:${uid}:${gid}::${world.home}:${shell}\n`),
      NSS_WRAPPER_GROUP: world.write(`${world.root}/group`, `me:x:${gid}:\n`),
    };
  }
}
