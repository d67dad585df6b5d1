// What the whole app costs with a day's sessions open, beside an empty window. The agents' own processes are left out.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { Display } from "../support/display.ts";
import { AGENTS, run, say, type World } from "../support/index.ts";
import { compare } from "./measure.ts";
import { SCREENS } from "./screens.ts";

const IDLE_SECONDS = 10;
/** WebKit collects its garbage for a while after the last work. */
const SETTLE_SECONDS = 35;
const ANSWER = `## What I found\n\n${"- The **cache** is read before `load()` has ended.\n".repeat(20)}
\`\`\`ts\n${'const value = await cache.get("key", { fresh: true }); // why\n'.repeat(30)}\`\`\`\nThat is all.`;

compare("The app at rest", async ({ world, another, report, later }) => {
  const client = await world.client();
  await client.call("finish_onboarding");
  const screen = await SCREENS.window(world);
  later(screen.close);
  for (let count = 0; count < 10; count++) {
    const chat = await world.chat({ agent: AGENTS[count % 2], mode: "bypass" });
    await world.model.script(run("seq 200"), say(ANSWER));
    await chat.turn(`Chat ${count}`);
    await screen.run(
      `await click(".session-link", "Chat ${count}"); await shown(".transcript", "That is all.");`,
    );

    const { id } = await client.call("create_session", {
      folder: world.project,
      agent: "shell",
      surface: "terminal",
    });
    await client.call("rename_session", { session: id, title: `Shell ${count}` });
    await screen.run(`await click(".session-link", "Shell ${count}"); await shown(".xterm-rows", "$");`);
    const line =
      "seq -f '%g ok, and the rest of a line of a build log, with a path/to/a/file.rs' 2000; echo END$?\n";
    await client.call("write_terminal", { session: id, data: [...Buffer.from(line)] });
    await screen.run(`await shown(".xterm-rows", "END0");`);
  }

  // Libraries that both have loaded would count half for each, so each is taken with the other gone.
  await pause(SETTLE_SECONDS * 1000);
  const ours = { memory: memory(world), terminal: await idleTime(world), chat: 0 };
  await screen.run(`await click(".session-link", "Chat 0"); (await shown("[aria-label=Message]")).focus();`);
  await pause(SETTLE_SECONDS * 1000);
  ours.chat = await idleTime(world);
  await screen.close();
  await world.stop();
  await expect.poll(() => own(world)).toEqual([]);

  const bare = await another();
  const display = await Display.open(bare);
  later(() => display.close());
  bare.start([join(bare.build, "examples/bare")], {
    env: { ...display.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
  });
  await pause(SETTLE_SECONDS * 1000);
  const floor = { memory: memory(bare), idle: await idleTime(bare) };

  const about = { beside: "a bare Tauri window", samples: 1 };
  const taken = (reins: number, floor: number) => ({ reins: async () => reins, floor: async () => floor });
  for (const view of ["terminal", "chat"] as const) {
    const name = `CPU in ${IDLE_SECONDS} idle seconds, on a ${view}`;
    await report({ ...about, name, unit: "ms" }, taken(ours[view], floor.idle));
  }
  const name = "App memory (PSS), 10 chats and 10 terminals";
  await report({ ...about, name, unit: "MB", target: 1.5 }, taken(ours.memory, floor.memory));
});

/** The window's processes, the host, and what the host puts beside each agent. */
function own(world: World) {
  const isOwn = (program: string) => program.startsWith(world.build) || /WebKit\w+Process$/.test(program);
  return world.processes().filter(({ command }) => isOwn(command.split(" ")[0]));
}

function memory(world: World) {
  const pss = (pid: number) =>
    Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))![1]);
  return own(world).reduce((sum, { pid }) => sum + pss(pid), 0) / 1024;
}

async function idleTime(world: World) {
  const threads = own(world).flatMap(({ pid }) =>
    readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`),
  );
  const read = () =>
    threads.map((thread) => {
      try {
        return Number(readFileSync(`${thread}/schedstat`, "utf8").split(" ")[0]);
      } catch {
        // A pool's thread ends when it has nothing to do.
        return undefined;
      }
    });
  const before = read();
  await pause(IDLE_SECONDS * 1000);
  return (
    read().reduce((sum: number, after, at) => sum + (after === undefined ? 0 : after - before[at]!), 0) / 1e6
  );
}
