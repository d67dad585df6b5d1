import { test } from "./app.ts";
import { journey } from "./keyboard.ts";

test.use({ inPlace: false });

test("the main journey needs no mouse, and the focus is always seen", async ({ app: { page }, world }) => {
  await (await world.client()).call("add_project", { path: world.project });
  await page.goto(world.host!.link);
  await journey(
    {
      press: (chord) => page.keyboard.press(chord),
      type: (text) => page.keyboard.type(text),
      evaluate: (expression) => page.evaluate(expression),
    },
    world,
  );
});
