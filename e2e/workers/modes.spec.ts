// No worker is looser than its parent without the person's word, and workers follow what happens to their parent.

import { ALLOW, DENY, make } from "../chat/support.ts";
import { Inbox } from "../support/inbox.ts";
import { expect, hold, run, test, write } from "../support/index.ts";
import { finished, own, plan, results, start, titled } from "./support.ts";

test("a named mode is honoured, and a looser one goes to the person", async ({ world }) => {
  world.writeSettings(
    '[agents.codex]\nmode = "bypass"\n[permission]\nallow = ["mcp__reins__start_worker"]\n',
  );
  const parent = await world.chat({ agent: "claude", mode: "auto" });
  const { client } = parent;
  await plan(world, "Lead", start("Stricter", { mode: "ask" }), start("Other", { agent: "codex" }));
  await parent.turn("Lead");
  expect((await titled(client, "Stricter")).mode?.chosen).toBe("ask");
  expect(await titled(client, "Other")).toMatchObject({ agent: "codex", mode: { chosen: "auto" } });

  await plan(world, "Lead", start("Refused", { mode: "bypass" }));
  expect((await parent.turn("Again", DENY)).requests).toMatchObject([
    { reason: expect.stringContaining("Full access"), session_scope: null, rules: [] },
  ]);
  expect(client.app.sessions).toHaveLength(3);

  await plan(world, "Looser", write(`${world.outside}/made`));
  await plan(world, "Lead", start("Looser", { mode: "bypass" }));
  expect((await parent.turn("Again", ALLOW)).requests).toHaveLength(1);
  const worker = await titled(client, "Looser", finished);
  expect([worker.mode?.reported, world.exists(`${world.outside}/made`)]).toEqual(["bypass", true]);

  // That answer was about one prompt.
  await plan(world, "Lead", own("message_worker", { worker: worker.id, message: "Something else" }));
  expect((await parent.turn("Again", DENY)).requests).toHaveLength(1);
  expect((await world.openChat(worker.id)).bodies("user")).toHaveLength(1);
});

test("another agent gets its own default, and a Custom parent's worker is in Ask", async ({ world }) => {
  world.writeSettings(
    'mode = "bypass"\nmonitor = false\n[agents.codex]\nmode = "ask"\n[agents.claude]\nargs = "--model opus"\n' +
      `[agents.mine]\ncommand = "sh -c 'reins run claude --detach -- Capped; cat'"\n`,
  );
  const parent = await world.chat({ agent: "claude" });
  await parent.client.call("set_chat_model", {
    session: parent.id,
    choice: { model: "haiku", effort: null },
  });
  await plan(world, "Lead", start("Other", { agent: "codex" }), start("Same"));
  await parent.turn("Lead");
  expect((await titled(parent.client, "Other")).mode?.chosen).toBe("ask");
  expect((await titled(parent.client, "Same", finished)).mode?.chosen).toBe("bypass");
  const asked = (await world.model.requests()).find(({ prompts }) => prompts.at(-1) === "Same");
  expect(asked?.body.model).toContain("opus");

  const custom = await world.terminal({ agent: "mine" });
  expect(custom.session.mode?.chosen).toBe("custom");
  expect(await titled(parent.client, "Capped")).toMatchObject({ parent: custom.id, mode: { chosen: "ask" } });
});

test("lowering a parent lowers all below it mid-turn; stopping and removing it lose nothing", async ({
  world,
}) => {
  const parent = await world.chat({ agent: "claude", mode: "bypass" });
  const [{ client }, inbox] = [parent, await Inbox.watch(parent.client)];
  const deep = start("Too deep");
  await plan(world, "Grandchild", deep, [
    hold("grandchild"),
    make(`${world.outside}/grandchild`, { escalate: false }),
  ]);
  const next = start("Grandchild", { agent: "codex", mode: "bypass" });
  await plan(world, "Child", next, [hold("child"), make(`${world.outside}/child`)]);
  await plan(world, "Lead", start("Child"));
  await parent.turn("Lead");
  for (const name of ["child", "grandchild"]) await world.model.reached(name);
  expect((await results(world, "Grandchild")).join()).toContain("2 levels deep");

  await parent.setMode("accept-edits");
  const child = await titled(client, "Child", ({ mode }) => mode?.reported === "accept-edits");
  const grandchild = await titled(client, "Grandchild", ({ mode }) => mode?.chosen === "accept-edits");
  for (const name of ["child", "grandchild"]) {
    await world.model.release(name);
    expect((await inbox.next()).above).toContain(parent.id);
  }
  await parent.setMode("bypass");

  await client.call("remove_session", { session: parent.id });
  expect(await client.call("list_sessions", {})).toMatchObject([
    { id: grandchild.id, parent: child.id, running: false, mode: { chosen: "accept-edits" } },
    { id: child.id, parent: null, running: false, mode: { chosen: "accept-edits" } },
  ]);
  expect(await client.call("list_inbox", {})).toEqual([]);
  expect(["child", "grandchild"].filter((name) => world.exists(`${world.outside}/${name}`))).toEqual([]);
});

test("timed Full access ends for workers with their parent's turn, its removal, or a killed host", async ({
  world,
}) => {
  const parent = await world.chat({ agent: "codex", mode: "ask" });
  const inbox = await Inbox.watch(parent.client);
  await parent.client.call("allow_full_access", { session: parent.id });
  await plan(world, "Errand", make("during", { escalate: false }), [
    hold("after"),
    make("after", { escalate: false }),
  ]);
  await plan(world, "Lead", start("Errand"), hold());
  await parent.send("Lead");
  await world.model.reached("after");
  await world.model.release();
  await parent.turnEnded();
  await world.model.release("after");
  await inbox.answer(await inbox.next(), DENY);
  await titled(parent.client, "Errand", (session) => finished(session) && session.mode?.reported === "ask");
  expect([world.exists("during"), world.exists("after")]).toEqual([true, false]);

  await world.model.clear();
  const removed = await world.chat({ agent: "claude", mode: "accept-edits" });
  await removed.client.call("allow_full_access", { session: removed.id, minutes: 30 });
  await plan(world, "Doomed", start("Orphan"));
  await removed.turn("Doomed");
  await titled(removed.client, "Orphan", (session) => finished(session) && session.mode?.chosen === "bypass");
  await removed.client.call("remove_session", { session: removed.id });
  expect((await titled(removed.client, "Orphan", (session) => !session.parent)).mode?.chosen).toBe(
    "accept-edits",
  );

  await parent.client.call("allow_full_access", { session: parent.id, minutes: 30 });
  await plan(world, "Lead", start("Second"));
  await parent.turn("Again");
  expect((await titled(parent.client, "Second")).mode?.chosen).toBe("bypass");
  await world.restart("kill");
  expect((await titled(await world.client(), "Second")).mode?.chosen).toBe("ask");
});

test("only so many workers are at work at once, and Stop ends their turns", async ({ world }) => {
  // They never answer, so they stay at work at no cost.
  world.writeSettings(
    `[agents.codex]\ncommand = "${world.writeScript(`${world.outside}/mute`, "exec sleep 600")}"\n`,
  );
  const parent = await world.chat({ agent: "claude", mode: "bypass" });
  await plan(
    world,
    "Lead",
    run("for n in $(seq 10); do reins run codex --detach -- Job 2>>refused & done; wait"),
  );
  await parent.turn("Lead");
  const atWork = async () =>
    (await parent.client.call("list_sessions", {})).filter((it) => it.status === "working");
  expect([(await atWork()).length, world.read("refused").match(/At most 8 workers/g)?.length]).toEqual([
    8, 2,
  ]);
  await parent.interrupt();
  expect(await atWork()).toEqual([]);
});
