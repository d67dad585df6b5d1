import { journey } from "../browser/keyboard.ts";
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
