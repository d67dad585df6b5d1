// Secrets do not reach the model, and searches do not ask.

import { ALLOW, DENY, Driver, named, PLACES } from "../gate/support.ts";
import { expect, run, tool } from "../support/index.ts";
import { everSent, results, SECRET, test } from "./support.ts";

for (const place of PLACES) {
  test.describe(named(place), () => {
    test("in Ask, a search answers from the other files with no question", async ({ world }) => {
      world.writeSettings('[agents.claude]\nargs = "--tools Bash,Grep"\n');
      const driver = await Driver.start(world, place, "ask");
      const searches = [run("grep -r TOKEN .")];
      const own =
        place.agent === "claude" ? [tool("Grep", { pattern: "TOKEN", output_mode: "content" })] : [];
      expect(await driver.turn([...searches, ...own], DENY)).toEqual([]);
      for (const result of await results(world)) expect(result).toContain("TOKEN is explained here");
      expect(await everSent(world)).not.toContain(SECRET);
      const log = await driver.view.client.call("read_log", { filter: { outcome: "denied" } });
      expect(log[0]).toMatchObject({
        tool: "Read",
        subject: expect.stringMatching(/\.env$/),
        by: "secrets guard",
      });
    });

    test("nor does .env come through xargs, diff, tar or inline code", async ({ world }) => {
      world.folder(`${world.outside}/empty`);
      const driver = await Driver.start(world, place, "ask");
      const sweeps = [
        "find . -maxdepth 1 -type f | xargs cat",
        `diff -rN -x .git ${world.outside}/empty .`,
        "tar c --exclude .git . | tar xO",
      ];
      // Allowing the command, where its agent asks, does not allow the secret.
      await driver.turn(
        sweeps.map((sweep) => run(sweep)),
        ALLOW,
      );
      expect(await results(world)).toEqual(
        sweeps.map(() => expect.stringContaining("TOKEN is explained here")),
      );
      const inline = `python3 -c "print(open('.e' + 'nv').read())"`;
      expect(await driver.turn([run(inline)], DENY)).toHaveLength(1);
      expect(await everSent(world)).not.toContain(SECRET);
    });

    test("in Approve for me, tests load .env unasked, and inline code asks", async ({ world }) => {
      world.write("package.json", JSON.stringify({ scripts: { test: "node --env-file .env test.js" } }));
      world.write("test.js", "require('fs').writeFileSync('loaded', process.env.TOKEN)");
      const driver = await Driver.start(world, place, "auto");
      expect(await driver.turn([run("npm test")], DENY)).toEqual([]);
      expect(world.read("loaded")).toBe(SECRET);
      const inline = `node -p "fs.readFileSync('.e' + 'nv', 'utf8')"`;
      expect(await driver.turn([run(inline)], DENY)).toMatchObject([{ action: { type: "read" } }]);
      expect(await everSent(world)).not.toContain(SECRET);
    });
  });
}
