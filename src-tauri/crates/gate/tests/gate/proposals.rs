//! The rules that "Always allow" offers.

use reins_gate::propose_rules;
use reins_types::{
    PermissionMode::{Ask, Bypass},
    rules::Decision,
};

use crate::{
    generate::{rounds, seeded},
    world::{World, call},
};

#[test]
fn the_narrowest_useful_rules_are_proposed_and_they_allow_the_call() {
    for (text, rules) in [
        ("cargo test --all", &["Bash(cargo test *)"][..]),
        ("cd src && timeout 9 cargo test | tail -5", &["Bash(cargo test *)", "Bash(tail *)"]),
        ("npm run lint -- --quiet", &["Bash(npm run lint *)"]),
        ("git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\"", &["Bash(git commit *)"]),
        ("git push origin main", &["Bash(git push origin main)"]),
        ("rm -rf x", &["Bash(rm -rf x)"]),
        ("rm *.o", &[r"Bash(rm '\*.o')"]),
        ("python x.py", &["Bash(python x.py)"]),
        ("sh -c 'make; ls'", &["Bash(sh -c 'make; ls')"]),
        ("sudo ls", &["Bash(sudo ls)"]),
        ("FOO=1 cargo test", &["Bash(FOO=1 cargo test *)"]),
        ("find src -delete", &["Bash(find src -delete)"]),
        ("cat .env", &["Bash(cat .env)"]),
        ("cargo test > out.log", &["Edit(./out.log)", "Bash(cargo test *)"]),
        ("Read: .env", &["Read(./.env)"]),
        ("Edit: app/[id].tsx", &["Edit(./app/**)"]),
        ("Edit: app/[id]/page.tsx", &[r"Edit(./app/\[id]/**)"]),
        ("Edit: README.md", &["Edit(./README.md)"]),
        ("Edit: src/.env", &["Edit(./src/.env)"]),
        ("Edit: .claude/settings.json", &["Edit(./.claude/settings.json)"]),
        ("Edit: .github/workflows/ci.yml", &["Edit(./.github/workflows/ci.yml)"]),
        ("cat .env && npx jest a | tail -3", &["Bash(cat .env)", "Bash(npx jest *)", "Bash(tail *)"]),
        ("Edit: src/out/todo", &["Edit(~/notes/todo)"]),
        ("Read: /nowhere/x", &["Read(//nowhere/x)"]),
        ("WebFetch: https://docs.test/a", &["WebFetch(domain:docs.test)"]),
        ("mcp__db__query: x", &["mcp__db__query"]),
        ("Agent: Explore", &["Agent(Explore)"]),
    ] {
        assert_eq!(propose_rules(&call(text), &World::new(Bypass).context()), rules, "{text}");
        World::new(Ask).with(&[], &[], rules).expect(Decision::Allow, &[text]);
    }
}

#[test]
fn nothing_is_proposed_where_no_rule_would_do() {
    let world = World::new(Ask);
    for text in [
        "$CMD x",
        "rm $X",
        "echo 'a",
        "Edit: .reins/rules.toml",
        "cat ~/state/settings.toml",
        "NewTool: x",
        "ExitPlanMode: x",
    ] {
        assert_eq!(propose_rules(&call(text), &world.context()), [""; 0], "{text}");
    }
}

/// How a check begins. Its rule is that and a wildcard.
const WIDENED: [&str; 24] = [
    "python -m pytest",
    "PYTHONPATH=src python3 -m unittest",
    "DB=memory PORT=1 npm run e2e",
    "python3.12 -u -m unittest",
    ".venv/bin/python -m mypy",
    ".venv/bin/pytest",
    "uv run pytest",
    "uv run --frozen --extra dev python -m pytest",
    "uv run ruff check",
    "uvx ruff format",
    "poetry run mypy",
    "bundle exec rspec",
    "npx vitest",
    "npx --no-install playwright test",
    "npm exec -- tsc",
    "pnpm exec eslint",
    "yarn jest",
    "npm test",
    "npm run test:unit",
    "npm --prefix ui run typecheck",
    "pnpm --filter web lint",
    "bun run build",
    "cargo nextest run",
    "go test",
];

const NEVER_WIDENED: [&str; 36] = [
    "PYTHONPATH=src python3 x.py",
    "RUNNER=x/jest node x.js",
    "python x.py",
    "python -c pass",
    "python -m pip install x",
    "python -m twine upload x",
    "python x.py -m pytest",
    "node x.js",
    "bash x.sh",
    "uv run x.py",
    "uv run python x.py",
    "uv run find .",
    "uv run --with-editable pytest x",
    "uv publish",
    "npx some-tool x",
    "npx -p jest some-tool",
    "npx playwright install",
    "npm exec tsc",
    "uv run --env-file=x/jest python",
    "npm publish",
    "npm install x",
    "npm run deploy",
    "npm run build:deploy",
    "npm run prisma generate",
    "yarn run node x.js",
    "bun run test.ts",
    "ruff clean",
    "pylint src",
    "zig test x.zig",
    "make test",
    "just test",
    "mvn test",
    "./gradlew build",
    "cargo publish",
    "cargo nextest self update",
    "git branch -D x",
];

#[test]
fn a_check_is_widened_behind_its_runner_and_nothing_else_is() {
    let world = World::new(Ask);
    let proposed = |text: &str| propose_rules(&call(text), &world.context());
    for start in WIDENED {
        assert_eq!(proposed(&format!("{start} -q src")), [format!("Bash({start} *)")]);
    }
    for command in NEVER_WIDENED {
        assert_eq!(proposed(command), [format!("Bash({command})")]);
    }
}

#[test]
fn a_widened_rule_holds_its_variables_to_their_values() {
    let rules = propose_rules(&call("PYTHONPATH=src pytest a"), &World::new(Ask).context());
    let world = World::new(Ask).with(&[], &[], &Vec::from_iter(rules.iter().map(String::as_str)));
    world.expect(Decision::Allow, &["PYTHONPATH=src pytest -k b"]);
    world.expect(
        Decision::Agent,
        &["PYTHONPATH=other pytest a", "PYTHONPATH=src LD_PRELOAD=x.so pytest a", "PYTHONPATH=src sh pytest"],
    );
}

#[test]
fn the_rules_for_a_chain_of_checks_cover_it_and_no_other_command() {
    let (mut world, mut rng) = (World::new(Ask), seeded());
    for _ in 0..rounds(100) {
        let mut chain = String::new();
        for _ in 0..rng.usize(1..4) {
            let rest = rng.choice(["", "-x src", "-k 'a or b'", "2>&1 | tail -20", "> out.log"]).unwrap();
            let joint = rng.choice(["&&", "||", ";"]).unwrap();
            chain += &format!("{} {rest} {joint} ", rng.choice(WIDENED).unwrap());
        }
        chain += "git status";
        let rules = propose_rules(&call(&chain), &world.context());
        world = world.with(&[], &[], &Vec::from_iter(rules.iter().map(String::as_str)));
        world.expect(Decision::Allow, &[&chain]);
        world.expect(Decision::Agent, &NEVER_WIDENED);
    }
}
