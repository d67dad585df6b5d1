import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client, expect, test } from "../support/index.ts";

const listeningPorts = (pid: number) => {
  const listening = readFileSync("/proc/net/tcp", "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === "0A");
  const inodes = readdirSync(`/proc/${pid}/fd`).map((fd) => statSync(`/proc/${pid}/fd/${fd}`).ino);
  return listening.filter((fields) => inodes.includes(Number(fields[9]))).length;
};

test("a host started on demand exits when it has no client and no session", async ({ world }) => {
  expect(await world.reins(["ls", "--json"])).toMatchObject({ code: 0, stdout: "[]\n" });
  await expect.poll(() => world.processes()).toEqual([]);
});

test("a host started on demand opens no port until `reins serve` adds one", async ({ world }) => {
  const terminal = world.inTerminal([world.cli, "term", "shell"]);
  await terminal.shows("$");
  const { pid } = world.processes().find(({ command }) => command.endsWith("reins host"))!;
  expect(listeningPorts(pid)).toBe(0);

  const { code, stdout } = await world.reins(["serve", "--port", "0"]);
  expect(code).toBe(0);
  const client = await Client.connect(stdout.match(/http\S+/)![0]);
  expect([client.info.pid, client.app.sessions.length, listeningPorts(pid)]).toEqual([pid, 1, 1]);
  client.close();
});

test("many clients at once all find a host", async ({ world }) => {
  for (let round = 0; round < 3; round++) {
    const runs = await Promise.all(Array.from({ length: 12 }, () => world.reins(["ls", "--json"])));
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(runs.map(() => [0, ""]));
  }
});

test("stopping ends every session's processes, and says so when nothing runs", async ({ world }) => {
  await (await world.chat({ agent: "claude" })).mode();
  await world.terminal();
  await world.stop();
  expect(world.processes()).toEqual([]);
  expect(await world.reins(["stop"])).toMatchObject({ code: 0, stderr: "Reins is not running.\n" });
});

test("a port that is taken is named", async ({ world }) => {
  const { port } = new URL(world.model.url);
  const { code, stderr } = await world.reins(["serve", "--port", port]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Cannot listen on port ${port}`)]);
});

test("the profile is private, however deep its folder is", async ({ world }) => {
  const home = join(world.root, "deep".repeat(40), "reins");
  world.env.REINS_HOME = home;
  await (await world.client()).call("change_settings", { changes: [{ type: "mode", mode: "auto" }] });
  expect(await world.reins(["ls"])).toMatchObject({ code: 0 });
  const files = [".", ...readdirSync(home)];
  expect(files).toEqual(expect.arrayContaining(["reins.db", "settings.toml", "host.sock"]));
  expect(files.filter((file) => statSync(join(home, file)).mode & 0o077)).toEqual([]);
});

test("without REINS_HOME the platform's folders are used", async ({ world }) => {
  delete world.env.REINS_HOME;
  world.write(`${world.home}/.config/reins/settings.toml`, 'mode = "auto"');
  const { stdout } = await world.reins(["explain", "claude", "--json"]);
  expect(JSON.parse(stdout).mode).toBe("auto");
  expect(world.exists(`${world.home}/.local/share/reins/reins.db`)).toBe(true);
});

test("a damaged database is named and left alone", async ({ world }) => {
  const file = world.write(`${world.reinsHome}/reins.db`, "not a database ".repeat(100));
  const { code, stderr } = await world.reins(["ls"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(file)]);
  expect(world.read(file)).toBe("not a database ".repeat(100));
});
