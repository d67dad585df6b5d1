// Finding Reins on another machine, and saying why where that fails.

import { renameSync } from "node:fs";
import { expect, run, type World } from "../support/index.ts";
import { freePort } from "../support/ports.ts";
import { requireProgram } from "../support/programs.ts";
import { test } from "./remote.ts";

const list = (world: World, host = "box", ...options: string[]) =>
  world.reins([`--host=${host}`, ...options, "ls", "--json"]);

const WORKS = { code: 0, stdout: "[]\n", stderr: "" };
const failure = (text: string | RegExp) => ({ code: 1, stdout: "", stderr: expect.stringMatching(text) });

test("each way of failing says which it is", async ({ world, remote }) => {
  const { far } = remote;
  expect(await list(world)).toEqual(WORKS);

  remote.configure(`Host off\n  Port ${await freePort()}`);
  expect(await list(world, "off")).toEqual(failure(/^reins: Cannot reach off\..*Connection refused/));

  far.remove(remote.installed);
  expect(await list(world)).toEqual(failure("^reins: Reins is not installed on box\\. Put"));
  expect(await list(world, "box", "--host-command=/opt/none")).toEqual(failure("on box as `/opt/none`"));
  expect(await list(world, "box", `--host-command=env REINS_HOME=/dev/null/a ${far.cli}`)).toEqual(
    failure("Reins did not start on box.*Cannot create /dev/null/a"),
  );

  remote.authorize(remote.makeKey(remote.file("another")));
  expect(await list(world)).toEqual(failure(/^reins: box refused your key.*Permission denied/));

  world.write(remote.file("known_hosts"), `far ${world.read(remote.file("another.pub"))}`);
  expect(await list(world)).toEqual(failure("The host key of box has changed"));

  world.write(remote.file("known_hosts"), "");
  for (const host of ["box", "behind"])
    expect(await list(world, host)).toEqual(failure(`The host key of ${host} is not known yet`));
  expect(world.read(remote.file("known_hosts"))).toBe("");

  world.remove(`${world.bin}/ssh`);
  expect(await list(world)).toEqual(failure("Cannot run ssh.*Install OpenSSH"));
});

test("at a terminal, ssh asks its own questions", async ({ world, remote }) => {
  world.write(remote.file("known_hosts"), "");
  remote.authorize(remote.makeKey(remote.file("key"), "open sesame"));
  const terminal = world.inTerminal([world.cli, ...remote.at(), "term", "shell"]);
  await terminal.shows("Are you sure you want to continue connecting");
  await terminal.submit("yes");
  await terminal.shows("Enter passphrase");
  await terminal.type("open sesame\r");
  await terminal.shows("$");
  await terminal.submit("exit 3");
  expect(await terminal.exited()).toBe(3);
});

test("a name is never an option or shell text", async ({ world, remote }) => {
  for (const name of ["-oProxyCommand=touch made", "box; touch made", "$(touch made)", "me@-V", ""])
    expect(await list(world, name)).toEqual(failure("is not a host's name"));
  expect([world.exists("made"), remote.link.attempts]).toEqual([false, 0]);
});

test("Reins is found under any login shell, behind a banner", async ({ world, remote }) => {
  const { far } = remote;
  renameSync(remote.installed, `${far.folder(`${far.home}/.cargo/bin`)}/reins`);
  far.write(`${far.home}/.profile`, "echo Welcome; echo Mail >&2; printf 'no line end'");
  remote.configure("Host box\n  RemoteCommand exit 9\n  RequestTTY force");
  expect(await list(world)).toEqual(WORKS);
  for (const shell of ["dash", "tcsh", "fish"]) {
    remote.setLoginShell(requireProgram(shell));
    expect(await list(world), shell).toEqual(WORKS);
  }
});

test("each host reads its own settings, rules and folders", async ({ world, remote }) => {
  const { far } = remote;
  const settings = (mode: string, list: string, model: string) =>
    `mode = "${mode}"\n[permission]\n${list} = ["Bash(make *)"]\n[agents.claude]\nargs = "--model ${model} --add-dir $HOME"`;
  world.writeSettings(settings("bypass", "allow", "near"));
  far.writeSettings(settings("accept-edits", "deny", "far"));
  const there = async (...args: string[]) =>
    JSON.parse((await world.reins([...remote.at(), ...args])).stdout);

  const launch = await there("explain", "claude", "--json");
  expect(launch.mode).toBe("accept-edits");
  expect(launch.argv.join(" ")).toContain(`--model far --add-dir ${far.home}`);
  expect(await there("check", "--json", "Bash", "make all")).toMatchObject({ decision: "deny" });

  // A folder that exists only as the far machine reads it.
  const inner = far.folder("inner");
  const fromHome = ["--host", "box", "--folder", "../project/inner"];
  const { path } = JSON.parse((await world.reins([...fromHome, "task", "new", "fix", "--json"])).stdout);
  expect(path).toContain(far.root);
  expect(await there("task", "ls", "--json")).toMatchObject([{ name: "fix", path }]);
  far.remove(inner);
  expect(await world.reins([...fromHome, "trust"])).toEqual(failure(`On box: .*${far.root}`));
  expect(await world.reins(["--host", "box", "term", "shell"])).toEqual(failure("Name the folder on box"));

  for (const command of [["serve"], ["import", "orca"], ["mcp"], ["relay"]])
    expect(await world.reins(["--host", "box", ...command])).toEqual(failure("only on its own machine"));
  expect(world.processes()).toEqual([]);
});

test("requests are listed and answered, and the host is stopped, from afar", async ({ world, remote }) => {
  const { far } = remote;
  const there = (...args: string[]) => world.reins([...remote.at(), ...args]);
  await far.model.script(run("touch made"));
  const id = (await there("run", "claude", "--detach", "Go")).stdout.trim();
  await expect.poll(async () => (await there("inbox")).stdout).toContain("touch made");
  await there("approve", JSON.parse((await there("inbox", "--json")).stdout)[0].id);
  expect(await there("wait", id)).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect(far.exists("made")).toBe(true);
  expect((await there("log")).stdout).toContain("touch made");
  expect(await there("stop")).toEqual({ code: 0, stdout: "", stderr: "" });
  await expect.poll(() => far.processes()).toEqual([]);
});

test("an agent is still only that agent behind a relay, and may not use --host", async ({
  world,
  remote,
}) => {
  const call = JSON.stringify({ id: 1, command: "list_sessions", params: {} });
  world.write("call", `\0\0\0${String.fromCharCode(call.length)}${call}`);
  const script = `${world.cli} relay < call > relayed; ${world.cli} --host box ls 2> refused`;
  const chat = await world.chat({ agent: "claude", mode: "bypass" });
  await world.model.script(run(`sh ${world.writeScript("try", script)}`));
  await chat.send("Go");
  await chat.turnEnded();
  expect(world.read("relayed")).toContain("An agent may not do this (list_sessions)");
  expect(world.read("refused")).toContain("An agent may not use --host");
  expect(remote.link.attempts).toBe(0);

  await world.run(["sh", "try"]);
  expect(world.read("relayed")).toContain(chat.id);
  expect(remote.link.attempts).toBe(1);
});
