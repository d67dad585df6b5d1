// A task's server on another machine: its port, and the ssh agent that it was started with.

import { get, serving } from "../running/support.ts";
import { expect, run } from "../support/index.ts";
import { requireProgram } from "../support/programs.ts";
import { test } from "./remote.ts";

test("a port is forwarded, and a forwarded agent outlasts the connection that brought it", async ({
  world,
  remote,
}) => {
  const { far } = remote;
  const socket = `${world.root}/agent`;
  const agent = world.start([requireProgram("ssh-agent"), "-D", "-a", socket]);
  await agent.prints(/Agent pid/);
  await world.run([requireProgram("ssh-add"), remote.file("key")], { env: { SSH_AUTH_SOCK: socket } });
  remote.configure(`Host box\n  IdentityAgent ${socket}\n  ForwardAgent yes`);
  const key = world.read(remote.file("key.pub")).trim();
  far.provide("ssh-add");
  far.write(".reins/project.toml", `run = """${serving("ssh-add -L")}"""`);

  // Each of these is a connection of its own, with another socket.
  const there = (...words: string[]) => world.reins([...remote.at(), ...words]);
  await there("trust", "--yes");
  await there("task", "new", "work");
  const { port } = JSON.parse((await there("task", "run", "work", "--json")).stdout);
  await expect.poll(async () => (await far.reins(["task", "ports", "work"])).stdout).toContain(`${port}`);

  const forwarding = world.start([world.cli, ...remote.at(), "task", "ports", "work"]);
  const [link] = await forwarding.prints(/http\S+(?=\n)/);
  // Both machines have one loopback here, so the port's own number is taken.
  expect(link).not.toContain(`:${port}/`);
  expect(await get(link)).toContain(key);

  await far.model.script(run("ssh-add -L > keys"));
  expect(await there("run", "claude", "--mode", "bypass", "Go")).toMatchObject({ code: 0 });
  expect(far.read("keys")).toContain(key);
  await expect.poll(() => get(link)).toContain(key);

  remote.link.cut();
  expect(await forwarding.finished()).toMatchObject({ code: 1, stderr: expect.stringContaining("was lost") });
});
