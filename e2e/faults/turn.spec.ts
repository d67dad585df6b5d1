// A turn that the host's death cut off is not shown as done.

import { Driver, named, PLACES } from "../gate/support.ts";
import { expect, hold, test } from "../support/index.ts";

for (const place of PLACES) {
  test(`${named(place)}: a turn that a killed host left has failed`, async ({ world }) => {
    const driver = await Driver.start(world, place, "ask");
    await driver.begin(hold());
    await world.model.reached();
    await driver.view.sessionWhere(({ status }) => status === "working");
    await world.restart("kill");
    const client = await world.client();
    const [session] = await client.call("list_sessions", {});
    expect(session).toMatchObject({ status: "failed", running: false });
    expect(session.error?.message).toContain("Reins was stopped during this turn");
    const turns = await client.call("list_turns", { session: session.id });
    expect(turns.map(({ outcome }) => outcome?.type)).toEqual(["failed"]);
  });
}
