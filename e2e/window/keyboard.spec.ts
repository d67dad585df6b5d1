import { journey } from "../browser/keyboard.ts";
import { expect } from "../support/index.ts";
import { test } from "./app.ts";

/** X has names of its own for these. */
const NAMES: Record<string, string> = { Enter: "Return", ArrowDown: "Down", Comma: "comma", Slash: "slash" };
const forX = (key: string) => NAMES[key] ?? (key.length === 1 ? key.toLowerCase() : key);

test("the main journey needs no mouse in the window either", async ({ app, world }) => {
  await (await world.client()).call("add_project", { path: world.project });
  await app.open();
  await app.focuses();
  await journey(
    {
      press: (chord) => app.press(chord.split("+").map(forX).join("+")),
      type: async (text) => void (await app.display.xdotool("type", "--delay=1", text)),
      evaluate: (expression) => app.evaluate(`return ${expression}`),
    },
    world,
  );
});

test("a terminal gets each composed character once, and its program can copy", async ({ app, world }) => {
  await (await world.client()).call("finish_onboarding");
  const terminal = await world.terminal();
  await app.open();
  await app.focuses();
  await app.click("Shell");
  await app.shows("$", ".xterm-rows");
  await terminal.type(
    String.raw`read -r line; echo "$line" > typed; printf '\e]52;c;%s\a' ZWdyZXQ=; echo $((6 * 7))` + "\r",
  );
  await terminal.shows("7))");
  for (const keys of ["dead_acute e", "dead_acute a", "x", "dead_grave e", "Return"])
    await app.display.xdotool("key", ...keys.split(" "));
  await terminal.shows(/^42$/m);
  expect(world.read("typed")).toBe("éáxè\n");
  await app.shows("42", ".xterm-rows");
  await app.press("Control+Shift+v");
  await terminal.shows("egret");
});
