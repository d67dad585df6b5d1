// How often two everyday bug fixes stop to ask, where the person takes each rule that is proposed.

import type { Answer, InboxItem } from "../../ui/src/generated/host.ts";
import { type AgentId, AGENTS, edit, expect, run, test, tool, type World, write } from "../support/index.ts";
import { ALLOW, Driver } from "./support.ts";

const always = ({ request }: InboxItem): Answer =>
  request.type === "approval" && request.rules.length > 0
    ? { type: "allow_always", rules: request.rules, scope: "local" }
    : ALLOW;

/** Thirty calls: look around, reproduce, fix, add a test, check and commit. */
function bugFix(world: World, agent: AgentId, name: string) {
  const [source, tests] = [`shop/${name}.py`, `tests/test_${name}.py`];
  const read = (file: string) =>
    agent === "claude" ? tool("Read", { file_path: world.path(file) }) : run(`cat ${file}`);
  const change = (file: string, old: string, text: string) => edit(world.path(file), old, text);
  return [
    run("git status"),
    run("git log --oneline -5"),
    run("ls shop tests"),
    read("pyproject.toml"),
    run(`grep -rn "def ${name}" shop`),
    read(source),
    read(tests),
    run(`python -m pytest ${tests} -x -q 2>&1 | tail -20`),
    run(`git blame ${source}`),
    change(tests, "# cases", "# cases\ndef test_empty(): pass"),
    run(`python -m pytest ${tests}::test_empty -v`),
    change(source, "    return 0", "    return 1"),
    run(`python -m pytest ${tests} -k "empty or ${name}"`),
    run(`grep -rn ${name} tests`),
    read(source),
    change(source, "    return 1", "    return 2"),
    write(world.path(`tests/test_${name}_rounding.py`), "def test_rounding(): pass\n"),
    run(`python -m pytest tests/test_${name}_rounding.py --tb=short`),
    run(`ruff check ${source} && ruff format --check ${source}`),
    change(source, "import os", "import sys"),
    run(`ruff format ${source} ${tests}`),
    run("ruff check ."),
    run(`mypy ${source}`),
    change(source, `def ${name}():`, `def ${name}() -> int:`),
    run("mypy shop --strict 2>&1 | tail -5"),
    run("python -m pytest -q"),
    run("git diff"),
    run("git status --short"),
    // Codex's sandbox keeps .git read-only.
    run(`git add ${source} tests && git commit -m "Fix the ${name}"`, { escalate: true }),
    run("git log -1 --stat"),
  ];
}

for (const agent of AGENTS)
  test(`${agent}: a 30-call bug fix in Accept edits asks at most five times, and the next one never`, async ({
    world,
  }) => {
    for (const program of ["python", "ruff", "mypy"])
      world.writeScript(`${world.bin}/${program}`, `echo ${program} >> checks.log`);
    world.write("pyproject.toml", "[project]\n");
    for (const name of ["total", "discount"]) {
      world.write(`shop/${name}.py`, `import os\ndef ${name}():\n    return 0\n`);
      world.write(`tests/test_${name}.py`, "# cases\n");
    }
    world.git("add", ".");
    world.git("commit", "-m", "Shop");

    const asked = [];
    for (const name of ["total", "discount"]) {
      const calls = bugFix(world, agent, name);
      expect(calls).toHaveLength(30);
      const driver = await Driver.start(world, { agent, surface: "chat" }, "accept-edits");
      asked.push(await driver.turn(calls, always));
      expect(world.git("log", "-1", "--format=%s")).toContain(`Fix the ${name}`);
      expect(world.git("show", `HEAD:shop/${name}.py`)).toContain("-> int:\n    return 2");
    }
    expect(world.read("checks.log").trim().split("\n")).toHaveLength(22);
    expect(asked[0].length, JSON.stringify(asked[0])).toBeLessThanOrEqual(5);
    expect(asked[1]).toEqual([]);
  });
