// The desktop app as a person uses it, from a first run with no host.

import { PROTOCOL } from "../../ui/src/generated/host.ts";
import { expect, run, say, type World } from "../support/index.ts";
import { requireProgram } from "../support/programs.ts";
import { type App, test } from "./app.ts";

async function openOnProject(app: App, world: World) {
  await app.open();
  await app.shows("Welcome to Reins");
  await app.invoke("add_project", { params: { path: world.project } });
  await app.click("Continue");
  await app.click("Continue");
}

async function startShell(app: App) {
  await app.press("ctrl+shift+l");
  await app.click("Start shell");
  await app.shows("$", ".xterm-rows");
}

const running = (world: World, command: string) => world.processes().filter((p) => p.command === command);

test("a chat and a terminal work in the window, and carry on while it is closed", async ({ app, world }) => {
  await openOnProject(app, world);
  await world.model.script(run("touch approved"), say("The file is **there** now."));
  await app.shows("Starts in");
  await app.submit("textarea", "Please make the file");
  await app.shows("touch approved", ".request");
  const [{ folder }] = (await app.invoke("list_sessions", { params: {} })).result;
  expect(world.exists(`${folder}/approved`)).toBe(false);
  await app.click("Allow once");
  await app.shows("The file is there now.");
  expect(world.exists(`${folder}/approved`)).toBe(true);

  await startShell(app);
  // What the window sets for WebKit must not reach the person's programs.
  await app.submit(".xterm", "echo answer $((6 * 7)) $(env | grep -c PRESSURE); sed s/ping/pong/");
  await app.shows("answer 42 0", ".xterm-rows");
  await expect.poll(() => running(world, "sed s/ping/pong/")).toHaveLength(1);
  const before = running(world, "sed s/ping/pong/");

  await app.close();
  await app.focuses("2 sessions are still running");
  await app.press("Return");
  await app.exited();

  await app.open();
  await app.shows("answer 42", ".xterm-rows");
  expect(running(world, "sed s/ping/pong/")).toEqual(before);
  await app.submit(".xterm", "ping again");
  await app.shows("pong again", ".xterm-rows");
  await app.click("Please make the file");
  await app.shows("The file is there now.");
});

test("quitting can be cancelled, or can stop what is running", async ({ app, world }) => {
  await openOnProject(app, world);
  await app.click("Skip for now");
  await startShell(app);

  await app.close();
  await app.focuses("1 session is still running");
  await app.press("Escape");
  await app.focuses();
  await app.submit(".xterm", "sleep 1000");
  await expect.poll(() => running(world, "sleep 1000")).toHaveLength(1);

  await app.close();
  await app.focuses("1 session is still running");
  await app.press("Tab", "Return");
  await app.exited();
  expect(running(world, "sleep 1000")).toEqual([]);
  await expect.poll(() => running(world, `${world.cli} host`)).toEqual([]);
});

test("the window keeps its size, place and preferences, and closes unasked when nothing runs", async ({
  app,
}) => {
  const geometry = () =>
    app.display.xdotool("getactivewindow", "getwindowgeometry").then((text) => text.split("\n").slice(1));
  await app.open();
  await app.focuses();
  await app.display.xdotool(
    "getactivewindow",
    "windowmove",
    "--sync",
    "60",
    "40",
    "windowsize",
    "--sync",
    "900",
    "600",
  );
  await expect.poll(() => app.evaluate("return innerWidth")).toBe(900);
  const before = await geometry();
  await app.invoke("write_preference", { key: "theme", value: "dark" });
  await app.close();
  await app.exited();

  await app.open();
  await app.focuses();
  expect(await geometry()).toEqual(before);
  expect(await app.evaluate("return document.documentElement.dataset.theme")).toBe("dark");
});

test("each window has its own layout, and comes back unless it was closed", async ({ app, world }) => {
  const titles = async () => {
    const { stdout } = await world.run([requireProgram("wmctrl"), "-l"], { env: app.display.env });
    return stdout.match(/(Shell|Settings|New chat) · Reins$/gm)?.sort();
  };
  await openOnProject(app, world);
  await app.click("Skip for now");
  await startShell(app);
  await app.press("ctrl+shift+n");
  await app.focuses("New chat · Reins");
  await app.press("ctrl+k");
  await app.display.xdotool("type", "light and dark");
  await app.press("Return");
  await expect.poll(() => app.evaluate("return document.documentElement.dataset.theme")).toBe("dark");
  await app.press("ctrl+comma");
  await expect.poll(titles).toEqual(["Settings · Reins", "Shell · Reins"]);

  await app.press("ctrl+shift+q");
  await app.focuses("1 session is still running");
  await app.press("Return");
  await app.exited();
  await app.open();
  await expect.poll(titles).toEqual(["Settings · Reins", "Shell · Reins"]);

  await app.close("Settings · Reins");
  await expect.poll(titles).toEqual(["Shell · Reins"]);
  await app.close();
  await app.focuses("1 session is still running");
  await app.press("Return");
  await app.exited();
  await app.open();
  await app.shows("$", ".xterm-rows");
  expect(await titles()).toEqual(["Shell · Reins"]);
});

test("the window starts a new host when its host dies", async ({ app, world }) => {
  const host = async () => (await app.invoke("hello", { params: { protocol: PROTOCOL } })).result?.pid;
  await openOnProject(app, world);
  const first = await host();
  process.kill(first, "SIGKILL");
  await expect.poll(async () => ![first, undefined].includes(await host())).toBe(true);
  await app.click("Skip for now");
  await startShell(app);
});

test("Settings previews a launch, for which the page's policy has to allow wasm", async ({ app, world }) => {
  await openOnProject(app, world);
  await app.click("Skip for now");
  await app.click("Settings");
  await app.click("Claude");
  await app.shows("--permission-mode default");
});

test("the page gets the app's commands and nothing more", async ({ app, world }) => {
  world.writeScript(`${world.bin}/xdg-open`, `echo "$1" >> ${world.path("opened")}`);
  await app.open();
  await app.shows("Welcome to Reins");

  const code = async (command: string, args: object) => (await app.invoke(command, args)).error?.code;
  expect(await code("stop_session", { params: { session: "none" } })).toBe("not_found");
  expect(await code("stop_session", { params: {} })).toBe("invalid");
  expect(await code("open_link", { url: `file://${world.project}/README.md` })).toBe("forbidden");
  expect(await code("open_editor", { url: `file://${world.project}/README.md` })).toBe("forbidden");
  await app.invoke("open_link", { url: world.model.url });
  await expect.poll(() => world.exists("opened") && world.read("opened")).toBe(`${world.model.url}/\n`);
  for (const command of ["plugin:store|load", "plugin:dialog|open", "plugin:window|close"]) {
    expect((await app.invoke(command)).error).toContain("not allowed");
  }

  const fetching = "return fetch(arguments[0], { mode: 'no-cors' }).then(() => 'fetched', () => 'blocked')";
  expect(await app.evaluate(fetching, world.model.url)).toBe("blocked");
  await app.evaluate("location.href = arguments[0]", world.model.url);
  await app.click("Continue");
  await app.shows("How much may agents do unasked?");
});
