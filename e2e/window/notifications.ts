// A real notification server, dunst, on a message bus of the test's own.

import { expect } from "@playwright/test";
import type { Display } from "../support/display.ts";
import type { World } from "../support/index.ts";
import { type Environment, Program, requireProgram } from "../support/programs.ts";

const BUS = `<busconfig>
  <listen>unix:tmpdir=FOLDER</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`;

export class Notifications {
  private constructor(
    private env: Environment,
    private bus: Program,
    private server: Program,
  ) {}

  /** Windows that open on the display from now on use it. */
  static async open(world: World, display: Display) {
    const config = world.write(`${world.root}/bus.conf`, BUS.replace("FOLDER", world.root));
    const daemon = [requireProgram("dbus-daemon"), `--config-file=${config}`, "--print-address"];
    const bus = new Program(daemon, { cwd: "/", env: {} });
    display.env.DBUS_SESSION_BUS_ADDRESS = (await bus.prints(/^(\S+)\n/))[1];
    const env = { ...display.env, HOME: "/", PATH: process.env.PATH, LANG: "C.UTF-8" };
    const settings = world.write(`${world.root}/dunstrc`, "[global]\nmarkup = full\n[all]\ntimeout = 0\n");
    const dunst = [requireProgram("stdbuf"), "-oL", requireProgram("dunst"), "-print", "-config", settings];
    const notifications = new Notifications(env, bus, new Program(dunst, { cwd: "/", env }));
    await expect.poll(() => notifications.displayed()).toBe(0);
    return notifications;
  }

  /** Waits for one with this title, whose body has this as plain text. */
  async shows(title: string, text: string) {
    await this.server.prints(new RegExp(`summary: '${title}'`));
    await expect.poll(() => this.displayed()).toBe(1);
    expect(this.server.stdout).toContain(text.replaceAll("<", "&lt;").replaceAll(">", "&gt;"));
  }

  async displayed() {
    return parseInt((await this.#control("count", "displayed")).stdout);
  }

  async click() {
    await this.#control("action");
  }

  async close() {
    await this.server.stop();
    await this.bus.stop();
  }

  #control(...args: string[]) {
    return new Program([requireProgram("dunstctl"), ...args], { cwd: "/", env: this.env }).finished();
  }
}
