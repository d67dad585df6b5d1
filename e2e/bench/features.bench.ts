// Everyday features through each interface, at ten times the usual size beside the usual size.

import { expect } from "@playwright/test";
import { rules } from "../gate/support.ts";
import type { World } from "../support/index.ts";
import { Link } from "../support/link.ts";
import { newTask } from "../tasks/support.ts";
import { compare, time } from "./measure.ts";
import { type Screen, SCREENS } from "./screens.ts";
import { manyChats, store } from "./stored.ts";

const USUAL = { chats: 100, decisions: 5000, files: 2000, changed: 20, lines: 200, rules: 50 };
const ITEMS_IN_A_CHAT = 50;

async function fill(world: World, times: number) {
  await store(world, {
    chats: manyChats(USUAL.chats * times, ITEMS_IN_A_CHAT),
    decisions: USUAL.decisions * times,
  });
  const list = (length: number, entry: (at: number) => string) =>
    Array.from({ length }, (_, at) => entry(at));
  world.writeSettings(rules({ allow: list(USUAL.rules * times, (at) => `Bash(tool-${at} run *)`) }));
  const files = list(USUAL.files * times, (at) => `package-${at % 50}/module-${at % 500}/file-${at}.ts`);
  for (const file of files) world.write(file, `export const path = "${file}";\n`);
  world.git("config", "gc.auto", "0");
  world.git("add", "--all");
  world.git("commit", "--quiet", "--message=Fill");
  const { folder } = await newTask(world, { name: "review" });
  const text = list(USUAL.lines * times, (at) => `export const fresh${at} = find("word", ${at});\n`).join("");
  for (const file of files.slice(0, USUAL.changed * times)) world.write(`${folder}/${file}`, text);
}

let tasks = 0;

const COMMANDS: Record<string, () => [args: string[], prints: RegExp]> = {
  Search: () => [["search", "needle", "cache"], /needle/],
  "Decision log": () => [["log", "--find", "case_7 "], /case_7 /],
  "New task": () => [["task", "new", `scripted-${++tasks}`], /scripted-/],
  Settings: () => [["check", "--", "Bash", "tool-49 run it"], /allow/i],
  "Session list": () => [["ls"], /Chat 99/],
};

const PAGES: Record<string, string> = {
  Search: `
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "F", code: "KeyF", ctrlKey: true, shiftKey: true, bubbles: true }));
    const dialog = await shown("dialog.finder");
    const took = await time(() => (type("needle cache"), shown(".hit", "needle")));
    dialog.dispatchEvent(new Event("cancel"));
    return took;`,
  "Decision log": `
    return time(async () => {
      await click(".nav-item", "Decisions");
      await shown(".log-row", "case_");
      find(".log-filters input").focus();
      type("case_7 ");
      await shown(".log-row", "case_7 ");
    });`,
  Diff: `
    return time(async () => {
      await click(".task-link", "review");
      await shown(".review-rows", "fresh0");
    });`,
  Settings: `
    return time(async () => {
      await click(".nav-item", "Settings");
      await click(".settings .nav-item", "Rules");
      await shown(".rule", "9 run");
    });`,
  "New task": `
    await click(".start-where label", "Terminal");
    const start = await shown(".start-form .primary:enabled", "Start terminal");
    await shown(".start-where", "New task");
    return time(() => (start.click(), shown(".review-head", "against main")));`,
};

compare("Features at ten times their usual size", async ({ world: large, another, report, later }) => {
  const usual = await another();
  await fill(large, 10);
  await fill(usual, 1);
  const both = <Side>(name: string, [reins, floor]: Side[], sample: (side: Side) => Promise<number>) =>
    report(
      { name, unit: "ms", beside: "a tenth of the size", samples: 5, target: 10 },
      { reins: () => sample(reins), floor: () => sample(floor) },
    );

  for (const [place, open] of Object.entries(SCREENS)) {
    const screens: Screen[] = [];
    later(async () => Promise.all(screens.map((screen) => screen.close())));
    const links = [await Link.to(large.host!.port), await Link.to(usual.host!.port)];
    later(() => Promise.all(links.map((link) => link.close())));
    for (const [side, world] of [large, usual].entries())
      screens.push(await open(world, links[side].url(world.host!.link)));

    for (const [feature, steps] of Object.entries(PAGES)) {
      const from = `await click(".nav-item", "New chat"); await shown(".start-form");`;
      await both(`${feature}, ${place}`, screens, (screen) => screen.run(from + steps));
    }
    // A window's socket only drops with its host, so there this includes the host's start.
    await both(`Reconnecting, ${place}`, [0, 1], async (side) => {
      await screens[side].run(`
        window.back = shown("[data-link=offline]").then(async () => {
          const start = performance.now();
          await shown("[data-link=online]");
          return performance.now() - start;
        });`);
      if (place === "browser") {
        links[side].cut();
        links[side].mend();
      } else await [large, usual][side].reins(["stop"]);
      return screens[side].run("return window.back");
    });
    await Promise.all(screens.splice(0).map((screen) => screen.close()));
  }

  await Promise.all([large.client(), usual.client()]);
  for (const [feature, command] of Object.entries(COMMANDS)) {
    await both(`${feature}, command line`, [large, usual], (world) => {
      const [args, prints] = command();
      return time(async () => expect((await world.reins(args)).stdout).toMatch(prints));
    });
  }
});
