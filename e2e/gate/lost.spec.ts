// A terminal whose gate is lost at the very restart that was to give it Full access for a time.

import { expect, test } from "../support/index.ts";
import { forbidHooks } from "./support.ts";

test("a terminal that loses its gate is not started in Full access for a time", async ({ world }) => {
  const { client, id } = await world.terminal({ agent: "codex", mode: "ask", without_gate: true });
  forbidHooks(world, "codex");
  await expect(client.call("allow_full_access", { session: id, minutes: 30 })).rejects.toThrow("gate");
  const session = (await client.call("list_sessions", {})).find((session) => session.id === id);
  expect(session).toMatchObject({ running: false, mode: { chosen: "ask" } });
});
