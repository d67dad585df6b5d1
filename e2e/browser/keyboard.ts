// The main journey with no mouse, for any page that takes keys. After each key the focus must be seen somewhere.

import { parse } from "smol-toml";
import { expect, run, say, type World } from "../support/index.ts";

interface Keys {
  /** A chord, as Playwright names it. */
  press(chord: string): Promise<void>;
  type(text: string): Promise<void>;
  evaluate(expression: string): Promise<unknown>;
}

/** The name of what has the focus, and why a person could not see that, if so. Runs in the page. */
function readFocus() {
  const focused = document.activeElement as HTMLInputElement;
  const name = focused.ariaLabel ?? (focused.labels?.[0] ?? focused).textContent;
  const shown = document.getElementById(focused.getAttribute("aria-activedescendant") ?? "") ?? focused;
  const { outlineStyle, outlineWidth, boxShadow } = getComputedStyle(shown);
  const marked =
    (outlineStyle !== "none" && parseFloat(outlineWidth) > 0) ||
    (focused.matches("[role=separator]") && boxShadow !== "none") ||
    focused.matches("textarea, input:not([type=radio], [type=checkbox]), [data-highlighted]");
  const { left, top, width, height } = focused.getBoundingClientRect();
  const inSight =
    focused.checkVisibility({ opacityProperty: true }) &&
    [4, height / 2].some((y) => focused.contains(document.elementFromPoint(left + width / 2, top + y)));
  const fault = focused.matches("body, :disabled") ? "lost" : !marked ? "unmarked" : !inSight && "hidden";
  return { name: name.trim(), fault: fault && `${fault}: ${focused.outerHTML.slice(0, 160)}` };
}

export async function journey(keys: Keys, world: World) {
  const focus = () => keys.evaluate(`(${readFocus})()`) as Promise<ReturnType<typeof readFocus>>;
  const seen = (when: string) => expect.poll(async () => (await focus()).fault, when).toBe(false);
  const on = (name: RegExp) => expect.poll(async () => (await focus()).name).toMatch(name);
  const holds = (expression: string) => expect.poll(() => keys.evaluate(expression), expression).toBe(true);
  const saved = () => parse(world.read(world.settingsFile));

  async function shows(text: string) {
    await holds(`document.body.innerText.includes(${JSON.stringify(text)})`);
    await seen(`beside "${text}"`);
  }
  async function press(chord: string) {
    await keys.evaluate(
      `void (released = false, onkeyup = null, addEventListener("keydown", () => (onkeyup = () => void (released = true)), { capture: true, once: true }))`,
    );
    await keys.press(chord);
    await holds("window.released");
    await seen(`after ${chord}`);
  }
  async function type(text: string) {
    await keys.type(text);
    await holds(`document.activeElement.value === ${JSON.stringify(text)}`);
  }
  async function reach(name: RegExp, chord = "Tab") {
    const passed: string[] = [];
    for (let now; !name.test((now = (await focus()).name)); passed.push(now.slice(0, 30))) {
      expect(passed.length, `the way to ${name}: ${passed.join(" | ")}`).toBeLessThan(30);
      await press(chord);
    }
  }
  async function choose(name: RegExp, chord?: string) {
    await reach(name, chord);
    await press("Enter");
  }

  await shows("Welcome to Reins");
  await choose(/^Continue/);
  await shows("How much may agents do unasked?");
  await reach(/^Ask for approval/, "Shift+Tab");
  await press("ArrowDown");
  await expect.poll(() => world.exists(world.settingsFile) && saved()).toEqual({ mode: "accept-edits" });
  await choose(/^Continue/);

  await shows("Starts in");
  await on(/^First prompt/);
  await type("Make a note");
  await choose(/^Permissions: Accept edits/);
  await choose(/^Ask for approval/, "ArrowDown");
  await on(/^Permissions: Ask for approval/);
  await world.model.script(run("echo first > note.txt"), say("The note is there."));
  await holds(`!!document.querySelector(".start-form .primary:enabled")`);
  await choose(/^Start chat/);

  await holds(`!!document.querySelector(".request fieldset:enabled")`);
  await on(/^Message/);
  await press("Control+Shift+Y");
  await on(/^Run this command/);
  await choose(/^Allow once/);
  await shows("The note is there.");
  await on(/^Message/);

  await shows("1 change");
  await reach(/^Diff of note.txt/);
  await choose(/^Comment on line 1/, "ArrowDown");
  await type("Say more");
  await world.model.script(say("I have read it."));
  await choose(/^Send 1 comment/);
  await shows("I have read it.");
  expect((await world.model.lastRequest()).prompts.join()).toContain("Say more");
  await choose(/^Merge…/);
  await choose(/^Commit and merge/);
  await shows("Remove task");
  expect(world.read("note.txt")).toBe("first\n");

  await press("Control+Comma");
  await shows("Read Arguments as");
  await choose(/^Agent Permissions: Accept edits/);
  await choose(/^Approve for me/, "ArrowDown");
  await expect.poll(saved).toEqual({ mode: "auto" });
  await choose(/^Saved actions/, "Shift+Tab");
  await choose(/^New action/);
  await choose(/^Cancel/);
  await shows("No saved actions");

  await press("Control+Slash");
  await shows("Change keys");
  await press("Escape");
  await press("Control+K");
  await type("Make a note");
  await press("Enter");
  await on(/^Message/);
}
