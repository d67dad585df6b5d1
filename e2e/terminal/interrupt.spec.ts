// Esc in a Claude terminal ends the turn, and with it Full access for that turn.

import { wrap } from "../chat/support.ts";
import { Driver } from "../gate/support.ts";
import { expect, hold, run, test, type Terminal } from "../support/index.ts";

const PLACE = { agent: "claude", surface: "terminal" } as const;
const ESCAPE = "\x1b";

for (const version of ["with", "without"]) {
  test(`Esc ends a turn of Full access in a version ${version} the Interrupt hook`, async ({ world }) => {
    if (version === "without") {
      // To the pinned version this name is as unknown as "Interrupt" is to 2.1.318.
      const rename = `for word; do shift; set -- "$@" "\${word//\\"Interrupt\\"/\\"Unheard\\"}"; done; exec "$0" "$@"`;
      wrap(world, "claude", `exec /bin/bash -c '${rename}' $AGENT "$@"`);
    }
    const driver = await Driver.start(world, PLACE, "ask");
    const view = driver.view as Terminal;
    await view.client.call("allow_full_access", { session: view.id });
    await driver.begin(hold());
    await world.model.reached();
    await view.type(ESCAPE);
    await view.sessionWhere(({ mode, status }) => mode?.chosen === "ask" && !mode.timed && status === "done");
  });
}

test("Esc at Claude's own prompt ends the turn", async ({ world }) => {
  const driver = await Driver.start(world, PLACE, "ask");
  const view = driver.view as Terminal;
  await driver.begin(run("touch made"));
  await driver.inbox.next();
  await view.shows("Do you want to proceed?");
  await view.type(ESCAPE);
  await view.sessionWhere(({ status }) => status === "done");
  expect([driver.inbox.items, world.exists("made")]).toEqual([[], false]);
});
