// A virtual X display with a window manager, for the real desktop window.

import { join } from "node:path";
import { type Environment, Program, requireProgram } from "./programs.ts";
import type { World } from "./world.ts";

export class Display {
  private constructor(
    /** What a program needs in order to open its window here. */
    readonly env: Environment,
    /** The screen's pixels, kept current by the server, in the XWD format. */
    readonly framebuffer: string,
    private programs: Program[],
  ) {}

  /** It is no part of the world's processes, so `close` it after the world's windows. */
  static async open(world: World) {
    const folder = world.folder(`${world.root}/display`);
    const apart = { cwd: "/", env: { HOME: "/", XDG_CACHE_HOME: folder, PATH: process.env.PATH } };
    // With no socket file, it cannot take the place of the machine's own display.
    const options = ["-displayfd", "1", "-nolisten", "unix", "-noreset", "-fbdir", folder];
    const server = new Program([requireProgram("Xvfb"), ...options, "-screen", "0", "1440x900x24"], apart);
    const DISPLAY = `:${(await server.prints(/^(\d+)\n/))[1]}`;
    const manager = new Program([requireProgram("openbox"), "--startup", "echo managing"], {
      ...apart,
      env: { ...apart.env, DISPLAY },
    });
    await manager.prints(/managing/);
    // Without XDG_CACHE_HOME, Mesa keeps its shaders in the real user's home, whatever HOME says.
    const env = { DISPLAY, DBUS_SESSION_BUS_ADDRESS: "disabled:", NO_AT_BRIDGE: "1", XDG_CACHE_HOME: folder };
    return new Display(env, join(folder, "Xvfb_screen0"), [manager, server]);
  }

  /** Real input, as from a keyboard or mouse: `display.xdotool("key", "Return")`. */
  async xdotool(...args: string[]) {
    const env = { ...this.env, LANG: "C.UTF-8" };
    const program = new Program([requireProgram("xdotool"), ...args], { cwd: "/", env });
    const { code, stdout } = await program.finished();
    if (code !== 0) throw new Error(program.describe());
    return stdout.trim();
  }

  async close() {
    for (const program of this.programs) await program.stop();
  }
}
