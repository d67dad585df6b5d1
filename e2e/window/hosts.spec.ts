// Another machine's host in the real window, beside the window's own.

import { type Remote, withRemote } from "../ssh/remote.ts";
import { expect, hold, run, say, think, type World } from "../support/index.ts";
import { CART, newTask } from "../tasks/support.ts";
import { type App, test as base } from "./app.ts";
import { Notifications } from "./notifications.ts";

const test = base.extend<{ remote: Remote }>({ remote: withRemote });

const group = (name: string) => `.host-group[aria-label="${name}"]`;
const inGroup = (name: string) => `//section[@aria-label="${name}"]`;

async function open(app: App, world: World) {
  const client = await world.client();
  await client.call("finish_onboarding", {});
  await client.call("add_project", { path: world.project });
  await app.open();
  await app.shows("Starts in");
}

async function asking(world: World, prompt: string, command: string) {
  await world.model.script(run(command));
  const chat = await world.chat({ agent: "claude", mode: "ask", prompt });
  await chat.nextRequest();
  return chat;
}

test("a host is added, and carries a chat, an approval and a terminal across a dropped link", async ({
  app,
  world,
  remote,
}) => {
  const { far, link } = remote;
  await open(app, world);
  await app.click("Settings");
  await app.click("Hosts");
  const suggested = "return [...document.querySelectorAll('datalist option')].map(({ value }) => value)";
  await expect.poll(() => app.evaluate(suggested)).toEqual(["behind", "box", "gate"]);
  await app.click("Name");
  await app.submit("input", "me@behind");
  await app.shows("Connected", ".settings-page");

  await app.click("Add a project on me@behind");
  await expect
    .poll(() => app.evaluate("return document.querySelector('dialog input')?.value"))
    .toContain(far.home);
  await app.press("Escape");
  await app.invoke("add_project", { host: "me@behind", params: { path: far.project } });
  await app.shows("No sessions yet", group("me@behind"));
  await app.press("ctrl+k");
  await app.submit(".finder", "me@behind");
  await app.shows("me@behind", ".title-bar");

  await far.model.script([say("First words."), hold(), run("echo ran >> made")], say("Last words."));
  await app.shows("Starts in");
  await app.submit("textarea", "Make the file");
  await app.shows("First words.");
  link.cut();
  await app.shows("Cannot reach me@behind", group("me@behind"));
  await app.shows("Not connected to me@behind", ".toasts");
  await far.model.release();
  await expect.poll(async () => (await far.reins(["inbox"])).stdout).toContain("echo ran");
  link.mend();
  await app.click("Allow once");
  await app.shows("Last words.");
  const [{ folder }] = JSON.parse((await far.reins(["ls", "--json"])).stdout);
  expect(far.read(`${folder}/made`)).toBe("ran\n");
  expect((await app.text("main")).match(/First words/g)).toHaveLength(1);

  await app.press("ctrl+shift+l");
  await app.click("Start shell");
  await app.shows("$", ".xterm-rows");
  await app.submit(".xterm", "kept=42; echo $REINS_HOME");
  await app.shows(far.reinsHome, ".xterm-rows");

  // Quitting stops nothing there, and a window opens at once though the link has gone silent.
  await app.close();
  await app.exited();
  link.silence();
  await app.open();
  await app.shows("Connecting to me@behind", "main");
  await app.shows("No sessions yet", group("This computer"));
  link.cut();
  await app.shows("Not connected to me@behind", "main");
  link.mend();
  await app.shows(far.reinsHome, ".xterm-rows");
  await app.submit(".xterm", "echo kept $kept");
  await app.shows("kept 42", ".xterm-rows");

  await app.click("Settings");
  await app.click("Hosts");
  await app.click("Remove me@behind");
  await app.shows("Projects", ".sidebar");
  await expect.poll(() => far.processes().filter(({ command }) => command.endsWith(" relay"))).toEqual([]);
  expect(JSON.parse((await far.reins(["ls", "--json"])).stdout)).toMatchObject([
    { running: true },
    { running: true },
  ]);
});

test("both hosts share the inbox, the jump key and the palette, and keep their own settings and log", async ({
  app,
  world,
  remote,
}) => {
  const { far } = remote;
  far.writeSettings('[agents.claude]\nargs = "--add-dir $HOME/far-notes"');
  await asking(world, "Tidy the docs", "touch near-file");
  await asking(far, "Train the model", "touch far-file");
  await open(app, world);
  await app.invoke("add_host", { name: "box" });
  await app.shows("Train the model", group("box"));
  await app.shows("2", ".inbox-count");

  const focused = () => app.evaluate("return document.activeElement.closest('.request')?.innerText ?? ''");
  await app.press("ctrl+shift+y");
  await expect.poll(focused).toContain("near-file");
  await app.press("ctrl+shift+y");
  await expect.poll(focused).toContain("far-file");
  await app.shows("box", ".title-bar");

  await app.click("Inbox");
  await app.shows("box", ".inbox li:last-child .host-tag");
  await app.click("Allow once", "//ol/li[2]");
  await expect.poll(() => far.exists("far-file")).toBe(true);
  await app.shows("1 waiting");
  expect([world.exists("near-file"), world.exists("far-file")]).toEqual([false, false]);

  await app.press("ctrl+k");
  await app.shows("box › project", ".finder");
  await app.press("Escape");

  await app.click("Actions for box");
  await app.click("Decisions", "//*[@role='menu']");
  await app.shows("far-file", "main");
  expect(await app.text("main")).not.toContain("near-file");

  await app.click("Actions for box");
  await app.click("Settings", "//*[@role='menu']");
  await app.click("Claude", "//main");
  await app.shows(`${far.home}/far-notes`, "main");
  await app.click("Host", "//header");
  await app.click("This computer", "//*[@role='menu']");
  await app.click("Claude", "//main");
  await app.shows("--permission-mode default", "main");
  expect(await app.text("main")).not.toContain("far-notes");

  await app.close();
  await app.focuses("1 session is still running");
  await app.press("Tab", "Return");
  await app.exited();
  const running = async (world: World) => JSON.parse((await world.reins(["ls", "--json"])).stdout)[0].running;
  expect([await running(world), await running(far)]).toEqual([false, true]);
});

test("a task on another host is reviewed, and its file is edited and opened in an editor", async ({
  app,
  world,
  remote: { far },
}) => {
  world.writeScript(`${world.bin}/xdg-open`, `echo "$1" >> ${world.path("opened")}`);
  const { id, folder } = await newTask(far, { name: "sale" });
  await far.chat({ agent: "claude", task: id });
  far.write(`${folder}/cart.ts`, CART);
  await open(app, world);
  await app.invoke("add_host", { name: "box" });
  await app.click("sale", inGroup("box"));
  await app.click("Open the review");
  await app.shows("item.price", ".review-tab");

  await app.press("ctrl+p");
  await app.shows("cart.ts", ".finder");
  await app.submit(".finder", "cart");
  await app.click("Open in VS Code");
  await expect
    .poll(() => world.exists("opened") && world.read("opened"))
    .toBe(`vscode://vscode-remote/ssh-remote+box${folder}/cart.ts:1:1\n`);
  await app.click("Edit");
  await app.submit(".file-editor", "// On sale");
  await app.press("ctrl+s");
  await expect.poll(() => far.read(`${folder}/cart.ts`)).toBe(`// On sale\n${CART}`);
});

test("a host that cannot be used says why, and is tried again when asked", async ({ app, world, remote }) => {
  const knownHosts = world.read(remote.file("known_hosts"));
  const asked = world.path("asked");
  world.env.SSH_ASKPASS = world.writeScript("askpass", `touch ${asked}; echo yes`);
  world.write(remote.file("known_hosts"), "");
  await open(app, world);
  expect((await app.invoke("add_host", { name: "-oProxyCommand=x" })).error.code).toBe("invalid");
  await app.invoke("add_host", { name: "behind" });
  expect((await app.invoke("add_host", { name: "Behind" })).error.message).toContain("already");
  await app.shows("The host key of behind is not known yet", group("behind"));
  expect([world.exists(asked), world.read(remote.file("known_hosts"))]).toEqual([false, ""]);

  const after = async (text: string) => {
    await app.click("Try again", inGroup("behind"));
    await app.shows(text, group("behind"));
  };
  world.write(remote.file("known_hosts"), knownHosts);
  remote.authorize(remote.makeKey(remote.file("key"), "locked"));
  await after("behind refused your key");
  remote.authorize(remote.makeKey(remote.file("key")));
  remote.far.remove(remote.installed);
  await after("Reins is not installed on behind");
  remote.far.writeScript(remote.installed, `exec ${remote.far.cli} "$@"`);
  await after("Folders that you work in appear here");
  expect([remote.link.attempts, world.exists(asked)]).toEqual([4, false]);
});

test("of a newer host, the window shows what it knows, and Ask for a mode that it does not", async ({
  app,
  world,
  remote,
}) => {
  const { far } = remote;
  far.writeSettings('mode = "accept-edits"');
  await far.model.script([think("Hmm."), say("From the future.")]);
  await (await far.chat({ agent: "claude", mode: "accept-edits" })).turn("Say something");
  await open(app, world);
  await app.invoke("add_host", { name: "box", command: remote.relayOf("newer-host") });
  await app.shows("Ask for approval", group("box"));
  expect(await app.text(group("box"))).not.toContain("A call");

  await app.click("Say something");
  await app.shows("From the future.");
  await app.shows("Unrecognised message");
  await far.model.script(run("node -e 1"));
  await app.submit("textarea", "Go on");
  await app.click("Deny");

  await app.click("Actions for box");
  await app.shows("Settings", "[role=menu]");
  expect(await app.text("[role=menu]")).not.toContain("Decisions");
  await app.click("Settings", "//*[@role='menu']");
  await app.shows("Ask for approval", ".settings-page");
  expect(await app.text(".sidebar")).not.toContain("Decisions");
  expect(far.read(far.settingsFile)).toBe('mode = "accept-edits"');
  await app.click("Agent Permissions: ");
  await app.click("Ask for approval", "//*[@role='menu']");
  await expect.poll(() => far.read(far.settingsFile).trim()).toBe('mode = "ask"');

  await app.invoke("add_host", { name: "behind", command: remote.relayOf("alien") });
  await app.shows("another version of Reins", group("behind"));
  await app.shows("Cannot connect", group("behind"));
});

test("requests on either host and finished turns are announced, and a click leads there", async ({
  app,
  world,
  remote,
}) => {
  const notifications = await Notifications.open(world, app.display);
  try {
    await open(app, world);
    await app.invoke("add_host", { name: "box" });
    await app.shows("Folders that you work in appear here", group("box"));

    const near = await asking(world, "Tidy the docs", "echo '<b>near</b>' > file");
    await notifications.shows("Claude needs you: Tidy the docs", "<b>near</b>");
    await world.model.script([hold(), say("Left as it was.")]);
    await near.deny((await near.client.call("list_inbox", {}))[0]);
    await expect.poll(() => notifications.displayed()).toBe(0);

    await world.model.release();
    await notifications.shows("Claude has finished: Tidy the docs", "Ready to review.");
    await notifications.click();
    await app.shows("Left as it was.", "main");
    await expect.poll(() => notifications.displayed()).toBe(0);

    await asking(remote.far, "Train the model", "touch far-file");
    await notifications.shows("box · Claude needs you: Train the model", "touch far-file");
    await notifications.click();
    await app.shows("touch far-file", "main .request");
    await app.shows("box", ".title-bar");
  } finally {
    await notifications.close();
  }
});
