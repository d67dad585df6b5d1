// Plans' limits, which the real agents read from their service's headers, and totals.

import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { test as inBrowser } from "../browser/app.ts";
import { audit } from "../phone/audit.ts";
import { AGENTS, expect, run, say } from "../support/index.ts";
import { chatWith, heard, json, refused } from "./support.ts";

interface Plan {
  /** How much of the week is used, and when that is reset, in seconds since 1970. */
  week: number;
  resets: number;
}

function headersOf({ week, resets }: Plan) {
  const prefixed = (prefix: string, values: object) =>
    Object.entries(values).map(([name, value]) => [prefix + name, `${value}`]);
  const status = week < 100 ? "allowed" : "rejected";
  return Object.fromEntries([
    ...prefixed("anthropic-ratelimit-unified-", {
      status,
      reset: resets,
      "representative-claim": "seven_day",
    }),
    ...prefixed("anthropic-ratelimit-unified-5h-", { utilization: 0.1, reset: resets }),
    ...prefixed("anthropic-ratelimit-unified-7d-", { utilization: week / 100, reset: resets }),
    ...prefixed("x-codex-primary-", { "used-percent": 10, "window-minutes": 300, "reset-at": resets }),
    ...prefixed("x-codex-secondary-", { "used-percent": week, "window-minutes": 10080, "reset-at": resets }),
  ]);
}

const inSeconds = (seconds: number) => Math.round(Date.now() / 1000) + seconds;

const test = inBrowser.extend<{ plan: Plan }>({
  /** Puts a plan between the agents and the scripted model. */
  plan: async ({ world }, use) => {
    const plan = { week: 80, resets: inSeconds(7200) };
    const server = createServer((asked, reply) => {
      if (plan.week >= 100) {
        const error = { type: "usage_limit_reached", code: "usage_limit_reached", resets_at: plan.resets };
        return void reply.writeHead(429, headersOf(plan)).end(JSON.stringify({ error }));
      }
      const passed = request(
        world.model.url + asked.url,
        { method: asked.method, headers: asked.headers },
        (answer) =>
          answer.pipe(reply.writeHead(answer.statusCode!, { ...answer.headers, ...headersOf(plan) })),
      );
      asked.pipe(passed.on("error", () => reply.destroy()));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    delete world.env.ANTHROPIC_API_KEY;
    Object.assign(world.env, { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_OAUTH_TOKEN: "dummy-token-of-a-plan" });
    const scripted = {
      name: "Scripted",
      base_url: `${url}/v1`,
      request_max_retries: 0,
      stream_max_retries: 0,
    };
    world.agents.configure("codex", { model_providers: { scripted } });
    await use(plan);
    server.close().closeAllConnections();
  },
});

for (const agent of AGENTS)
  test(`${agent}: the fullest window comes first, a fork counts once, and a chat resumes at the reset`, async ({
    plan,
    world,
  }) => {
    const chat = await chatWith(world, agent, "true");
    const resume = () => world.reins(["queue", chat.id, "resume", "--at-reset"]);
    expect(await resume()).toMatchObject(refused("not at a usage limit"));
    await json(world, "fork", chat.id);
    const windows = [
      { name: "7 days", used_percent: 80, resets: plan.resets * 1000 },
      { name: "5 hours", used_percent: 10 },
    ];
    const { input_tokens, cost_usd } = chat.state.usage!;
    const total = { turns: 1, input_tokens, cost_usd: cost_usd && expect.closeTo(cost_usd, 8) };
    expect(await json(world, "usage")).toMatchObject({
      limits: [{ agent, windows }],
      days: [total],
      agents: [{ ...total, name: agent }],
      tasks: [{ ...total, name: world.project }],
    });

    Object.assign(plan, { week: 100, resets: inSeconds(2) });
    expect((await chat.turn("Question 2")).outcome).toMatchObject({ error: { code: "usage_limit" } });
    plan.week = 0;
    expect(await resume()).toMatchObject({ code: 0 });
    await world.restart(agent === "claude" ? "stop" : "kill");
    const again = await world.openChat(chat.id);
    await again.until(() => again.texts().length === 2, "the chat to go on");
    // It waits five seconds longer, for the service's clock.
    const [, , last] = await again.client.call("list_turns", { session: chat.id });
    expect([last.started! >= (plan.resets + 5) * 1000, await heard(world)]).toEqual([true, "Q1 A1 Q2"]);

    await again.sessionWhere(({ status }) => status === "done");
    const before = await json(world, "usage");
    await world.reins(["rm", chat.id]);
    expect(await json(world, "usage")).toEqual(before);
  });

for (const agent of AGENTS)
  test(`${agent}: a terminal's tokens count as a chat's do, once`, async ({ world }) => {
    const tokens = async () => {
      const [total] = (await json(world, "usage")).agents;
      return [total?.turns, total?.output_tokens];
    };
    const perTurn = (await chatWith(world, agent, "true")).state.usage!.output_tokens;
    await world.model.script(run("true"), say("Answer 1"));
    const terminal = await world.terminal({ agent, mode: "bypass", prompt: "Question 1" });
    await expect.poll(tokens).toEqual([2, 2 * perTurn]);
    await terminal.sessionWhere(({ status }) => status === "done");
    for (const command of ["stop_session", "start_session"] as const)
      await terminal.client.call(command, { session: terminal.id });
    await (await world.openTerminal(terminal.id)).shows("Answer 1");
    await terminal.client.call("stop_session", { session: terminal.id });
    expect(await tokens()).toEqual([2, 2 * perTurn]);
  });

test("the page shows limits and totals, and the ways on from a limit", async ({ plan, app, page, world }) => {
  world.writeSettings(`[agents.claude.accounts]\nwork = "${world.agents.addAccount("claude", "work")}"`);
  const chat = await chatWith(world, "claude", "true");
  plan.week = 100;
  await chat.turn("Question 2");
  await app.openSettings();
  await app.button("Usage").click();
  await expect(page.locator(".usage-limit")).toHaveText([/7 days100% used, resets/, /5 hours10% used/]);
  await expect(page.getByRole("row", { name: /^project 2/ })).toBeVisible();
  await audit(page, "usage");
  await page.setViewportSize({ width: 390, height: 800 });
  await audit(page, "usage");

  await app.button("Sessions").press("Enter");
  await app.row("Question 1").press("Enter");
  await page.getByRole("button", { name: /^Resume at the reset/ }).press("Enter");
  await expect(page.getByText("Goes on by itself")).toBeVisible();
  await audit(page, "at-limit");
  await app.button("Call it off").press("Enter");
  await expect(page.getByText("Goes on by itself")).toBeHidden();
  await app.button("Go on with another agent…").press("Enter");
  await expect(page.getByRole("dialog", { name: "Fork or hand over" })).toBeVisible();
  await page.keyboard.press("Escape");

  plan.week = 5;
  await app.button("Go on with the work account").press("Enter");
  await chat.until(() => chat.texts().length === 2, "the chat to go on");
  expect(await heard(world)).toBe("Q1 A1 Q2");
  const { limits } = await json(world, "usage");
  expect(limits).toMatchObject([
    { windows: [{ used_percent: 100 }, {}] },
    { account: "work", windows: [{ used_percent: 10 }, { used_percent: 5 }] },
  ]);
});
