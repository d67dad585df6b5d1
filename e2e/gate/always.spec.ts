// Where a rule that is saved from a request holds, and which other requests it answers.

import { expect, test, type World } from "../support/index.ts";
import { deployer, DENY, Driver, type Place } from "./support.ts";

/** Leaves a session waiting to run `deploy FILE`. */
async function waitingToDeploy(world: World, place: Place, file: string) {
  const driver = await Driver.start(world, place, "ask");
  await driver.begin(deployer(world, "ask")(file));
  await driver.view.sessionWhere((session) => session.status === "needs_you");
  await world.model.clear();
  return driver;
}

async function requestId(world: World, file: string) {
  const waiting = JSON.parse((await world.reins(["inbox", "--json"])).stdout);
  return waiting.find((it) => it.summary === `Run deploy ${file}`).id;
}

async function isAllowedIn(world: World, folder: string) {
  const call = { folder, mode: "ask", tool: "Bash", subject: "deploy x" } as const;
  return (await (await world.client()).call("check_call", call)).verdict.decision === "allow";
}

test("a saved rule answers the other request that it covers, and holds in this project and its tasks alone", async ({
  world,
}) => {
  const chat = { agent: "claude", surface: "chat" } as const;
  const first = await waitingToDeploy(world, chat, "first");
  const second = await waitingToDeploy(world, chat, "second");
  await world.reins(["approve", await requestId(world, "first"), "--always=Bash(deploy *)"]);
  await expect.poll(() => [world.exists("first"), world.exists("second")]).toEqual([true, true]);
  expect([await first.log(), await second.log()]).toEqual([
    [expect.stringMatching(/ by person$/)],
    [expect.stringMatching(/ by rule$/)],
  ]);

  const task = await (await world.client()).call("create_task", { folder: world.project, name: "work" });
  world.git("init", "--quiet", "vendored");
  const folders = [world.project, task.folder, world.path("vendored"), world.outside];
  expect(await Promise.all(folders.map((it) => isAllowedIn(world, it)))).toEqual([true, true, false, false]);
  expect(world.exists(".reins/rules.toml")).toBe(false);
});

test("a rule that is saved for all projects holds in another, and answers no request that it does not cover", async ({
  world,
}) => {
  const chat = { agent: "claude", surface: "chat" } as const;
  await waitingToDeploy(world, chat, "x");
  const driver = await waitingToDeploy(world, chat, "other");
  await world.reins(["approve", await requestId(world, "x"), "--always", "--everywhere"]);
  await expect.poll(() => world.exists("x")).toBe(true);
  expect(await isAllowedIn(world, world.outside)).toBe(true);
  await driver.inbox.answer(driver.inbox.asked.at(-1)!, DENY);
  expect([await driver.log(), world.exists("other")]).toEqual([["denied by person"], false]);
});
