// Each pinned agent says whether it is signed in.

import { expect, test } from "../support/index.ts";
import { OTHER_AGENTS } from "../support/other-agents.ts";

const IDS = ["claude", "codex", ...Object.keys(OTHER_AGENTS)];

test("agents are asked with their own Environment, and again on request", async ({ world }) => {
  test.setTimeout(400_000);
  for (const agent of Object.values(OTHER_AGENTS)) agent.install(world);
  const client = await world.client();
  const answers = () => IDS.map((id) => client.app.agents.find(({ info }) => info.id === id)!.sign_in);
  const all = (answer: string | null) =>
    expect.poll(answers, { timeout: 180_000 }).toEqual(IDS.map(() => answer));
  await client.until(() => client.app.agents.every(({ presence }) => presence.type !== "detecting"));
  await all(null);
  await client.call("check_sign_in");
  await all("signed_in");

  const keys = Object.keys(world.env).filter((name) => /_API_KEY$|^COPILOT_(PROVIDER|OFFLINE)/.test(name));
  const emptied = keys.map((name) => `${name} = ""\n`).join("");
  world.writeSettings(IDS.map((id) => `[agents.${id}.env]\n${emptied}`).join(""));
  for (const file of [".codex/config.toml", ".pi/agent/models.json"]) world.remove(`${world.home}/${file}`);
  await client.call("detect_agents");
  await all("signed_out");
  expect(await world.model.requests("all")).toEqual([]);
});
