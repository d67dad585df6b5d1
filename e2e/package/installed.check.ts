// Each package, unpacked outside the checkout, as the only Reins that there is.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { AGENTS, expect, run, say } from "../support/index.ts";
import { REPOSITORY } from "../support/programs.ts";
import { World } from "../support/world.ts";
import { test as base } from "../window/app.ts";

const PACKAGES = join(REPOSITORY, "target/package");
const MAX_INSTALLED_KB = 35_000_000 / 1024;

const test = base.extend({
  world: async ({}, use) => {
    const world = await World.create("release");
    for (const tool of ["dpkg-deb", "tar", "gzip", "zcat", "fish"]) world.provide(tool);
    await use(world);
    await world.close();
  },
});

const named = (ending: string) =>
  join(
    PACKAGES,
    readdirSync(PACKAGES).find((name) => name.endsWith(ending))!,
  );

const UNPACK = {
  deb: (to: string) => ["dpkg-deb", "--extract", named(".deb"), to],
  tarball: (to: string) => [
    "tar",
    "-xf",
    named(".tar.gz"),
    "--strip-components=1",
    `--one-top-level=${to}/usr`,
  ],
};

async function install(world: World, kind: keyof typeof UNPACK) {
  const top = world.folder(`${world.outside}/installed`);
  expect(await world.run(UNPACK[kind](top))).toMatchObject({ code: 0 });
  world.build = `${top}/usr/bin`;
  return `${top}/usr`;
}

for (const kind of ["deb", "tarball"] as const) {
  for (const agent of AGENTS) {
    test(`from the ${kind}, ${agent} takes a turn under a rule`, async ({ world }) => {
      await install(world, kind);
      world.writeSettings('[permission]\ndeny = ["Bash(touch denied)"]');
      await world.model.script(run("touch made"), run("touch denied"), say("Finished."));
      const result = await world.reins(["run", agent, "--mode", "bypass", "--", "Go"]);
      expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("Finished.") });
      expect([world.exists("made"), world.exists("denied")]).toEqual([true, false]);
    });
  }

  test(`from the ${kind}, the page is served, and commands complete and have manuals`, async ({
    world,
    page,
  }) => {
    const share = `${await install(world, kind)}/share`;
    await page.goto((await world.serve()).link);
    await expect(page.getByText("Welcome to Reins")).toBeVisible();

    const fish = `source ${share}/fish/vendor_completions.d/reins.fish; complete -C 'reins ru'`;
    expect((await world.run(["fish", "--no-config", "-c", fish])).stdout).toMatch(/^run\t.*\n$/);
    expect((await world.run(["zcat", `${share}/man/man1/reins-run.1.gz`])).stdout).toContain("resume");
  });
}

test("the deb is small, and its window runs a turn", async ({ app, world }) => {
  const size = await world.run(["dpkg-deb", "--field", named(".deb"), "Installed-Size"]);
  expect(Number.parseInt(size.stdout)).toBeLessThanOrEqual(MAX_INSTALLED_KB);

  await install(world, "deb");
  await app.open();
  await app.shows("Welcome to Reins");
  await app.invoke("add_project", { params: { path: world.project } });
  await app.invoke("finish_onboarding", { params: {} });
  await world.model.script(say("Installed and running."));
  await app.shows("Starts in");
  await app.submit("textarea", "Hello");
  await app.shows("Installed and running.");
});
