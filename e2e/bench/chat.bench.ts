// A very long chat, beside a short one.

import { compare } from "./measure.ts";
import { SCREENS } from "./screens.ts";
import { store } from "./stored.ts";

for (const [place, open] of Object.entries(SCREENS)) {
  compare(`A long chat, ${place}`, async ({ world, report, later }) => {
    await store(world, { chats: { Long: 10_000, Short: 100 }, bytes: 2500 });
    await world.client();
    const screen = await open(world);
    later(screen.close);
    const go = (title: string) => `
      await click(".session-link", "${title}");
      await shown(".transcript-row", "End of ${title}.");`;
    const opening = (title: string) => () =>
      screen.run(`await click(".nav-item", "New chat"); return time(async () => { ${go(title)} });`);
    const typing = (title: string) => () =>
      screen.run(`${go(title)}
        const box = await shown("[aria-label=Message]");
        box.focus();
        box.select();
        const keys = [..."Please look at the failing test, and say why it fails before you change anything."];
        const took = await time(async () => {
          for (const key of keys) await type(key), document.body.offsetHeight;
        });
        if (box.value !== keys.join("")) throw new Error("Keys were lost: " + box.value);
        return took / keys.length;`);

    const about = { unit: "ms", beside: "100 items", samples: 15, target: 1.5 } as const;
    const name = (what: string) => `${what} a chat of 10,000 items (25 MB), ${place}`;
    await report({ ...about, name: name("Opening") }, { reins: opening("Long"), floor: opening("Short") });
    await report({ ...about, name: name("A key in") }, { reins: typing("Long"), floor: typing("Short") });
  });
}
