// A client and a host of different versions.

import { expect, say, think, write } from "../support/index.ts";
import { test } from "./remote.ts";

test("a mode that the host does not know runs as Ask", async ({ world, remote }) => {
  const { far } = remote;
  // So that Ask is not merely what the host would have chosen anyway.
  far.writeSettings('mode = "bypass"');
  await far.model.script(write(far.path("made")));
  const newer = [...remote.at(), "--host-command", remote.relayOf("newer-client")];
  const { stdout, stderr } = await world.reins([
    ...newer,
    "run",
    "claude",
    "--mode",
    "bypass",
    "--json",
    "Go",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ mode: "ask", status: "completed" });
  expect(stderr).toContain("denied, with nobody to ask");
  expect(far.exists("made")).toBe(false);
});

test("what only the host knows is passed over, and its mode is Ask", async ({ world, remote }) => {
  const { far } = remote;
  far.writeSettings('mode = "accept-edits"');
  const there = (...args: string[]) =>
    world.reins([...remote.at(), "--host-command", remote.relayOf("newer-host"), ...args]);
  await far.model.script([think("Hmm."), say("Hello.")]);
  expect(await there("run", "claude", "Go")).toEqual({ code: 0, stdout: "Hello.\n", stderr: "" });
  expect(JSON.parse((await there("ls", "--json")).stdout)).toMatchObject([{ mode: "ask", status: "idle" }]);
  expect(await there("term", "shell", "--", "exit 4")).toMatchObject({ code: 4 });

  far.remove(far.project);
  expect(await there("trust")).toMatchObject({ code: 1, stderr: expect.stringContaining(far.project) });
});
