import { once } from "node:events";
import { get } from "node:http";
import { knock } from "../devices/support.ts";
import { expect, test } from "../support/index.ts";

test("the socket opens only for the right token, Origin and Host", async ({ world }) => {
  const { port, token } = await world.serve();
  const url = `http://127.0.0.1:${port}`;
  expect(await knock(url, token, { origin: url })).toBe("open");
  expect(await knock(url, token, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(
    "open",
  );
  for (const wrong of [undefined, "", token.slice(0, -1), `${token}0`])
    expect(await knock(url, wrong)).toBe(401);
  expect(await knock(url, undefined, {}, `?token=${token}`)).toBe(401);
  for (const origin of ["http://site.example", "null", `http://127.0.0.1:${port + 1}`]) {
    expect(await knock(url, token, { origin })).toBe(403);
  }
  const rebound = `site.example:${port}`;
  expect(await knock(url, token, { host: rebound, origin: `http://${rebound}` })).toBe(403);
});

test("the page comes with a strict policy, and no file outside it is served", async ({ world }) => {
  const { port } = await world.serve();
  const fetch = async (path: string) =>
    (await once(get({ host: "127.0.0.1", port, path }), "response"))[0].resume();
  const page = await fetch("/");
  expect(page.statusCode).toBe(200);
  expect(page.headers["content-security-policy"]).toContain("default-src 'none'");
  for (const path of ["/../package.json", "/assets/../../package.json", "//etc/passwd"]) {
    expect((await fetch(path)).statusCode).toBe(404);
  }
});

test("the link outlives a restart", async ({ world }) => {
  const { link } = await world.serve();
  await world.stop();
  await world.start([world.cli, "serve"]).prints(new RegExp(link));
});

test("a bad call is refused with its cause, and the connection goes on", async ({ world }) => {
  const client = await world.client();
  await expect(client.call("no_such_command")).rejects.toMatchObject({ code: "not_found" });
  await expect(client.call("add_project", { path: 7 })).rejects.toMatchObject({ code: "invalid" });
  await expect(client.call("stop_session", { session: "none" })).rejects.toThrow("reins ls");
  expect(await client.call("list_sessions")).toEqual([]);
});
