//! Deny rules hold against the text of the scripts that a command names.

use reins_types::{
    PermissionMode,
    rules::Decision::{Agent, Allow, Deny},
};
use serde_json::{Value, json};

use crate::{
    generate::{mutate, rounds, seeded},
    world::World,
};

fn world(scripts: &Value) -> World {
    let deny = ["Bash(git push *)", "Read(./secrets/**)"];
    let world = World::new(PermissionMode::Auto).with(&deny, &["Bash(jest *)"], &["Bash(npm test *)"]);
    let package = json!({ "workspaces": ["packages/*"], "scripts": scripts });
    world.write("package.json", &format!("\u{feff}{package:#}").replace('\n', "\r\n"));
    for (name, script) in [("web", "git push"), ("api", "true")] {
        let package = json!({ "name": format!("@x/{name}"), "scripts": { "ship": script } });
        world.write(&format!("packages/{name}/package.json"), &package.to_string());
    }
    world
}

#[test]
fn each_way_to_name_a_script_meets_the_deny_rules() {
    let world = world(&json!({
        "release": "tsc && git push", "test": "npm run release", "build": "tsc", "postbuild": "git p", "git": "git",
        "loop": "npm run loop", "all": "run-s lint rel*", "both": "concurrently npm:release", "leak": "cat secrets/token",
        "postversion": "git push", "stop": "$npm_execpath run release", "list": "git push",
    }));
    world.write("../.gitconfig", "[alias]\np = push");
    let denied = "npm run release, npm run-script -s release, npm --loglevel warn run release, pnpm release, \
        pnpm run release, yarn release, yarn run release, bun run release, bun release, node --run release, npm t, \
        npm test, yarn test, bun run test, npm run build, npm run git -- push, npm run git push, yarn git push, \
        pnpm run git -- push, npm run all, npm run both, npm run leak, npm version patch, npm restart, \
        cd src && env CI=1 npm test, cd; npm --prefix app test, cd; npm test --prefix=app, cd; pnpm -C app test, \
        cd; yarn --cwd app test, npx run-p release";
    world.expect(Deny, &Vec::from_iter(denied.split(", ")));
    let left = "npm run, npm run git status, npm run loop, npm run missing, npm release, bun test, npm version, \
        npm run build --ignore-scripts, node --run build, pnpm list, npm install, echo npm test, cd; npm run release";
    world.expect(Agent, &Vec::from_iter(left.split(", ")));
    let sentence = world.check("npm test").sentence();
    assert!(sentence.ends_with("script `test`, then the package.json script `release`."), "{sentence}");
}

#[test]
fn an_install_runs_the_projects_own_scripts() {
    let world = world(&json!({ "prepare": "git push" }));
    world.expect(Deny, &["npm ci", "npm i", "yarn", "pnpm install", "npm publish"]);
    world.expect(Agent, &["npm ci --ignore-scripts", "npm i left-pad", "yarn --version"]);
}

#[test]
fn a_workspaces_members_are_chosen_as_the_command_says() {
    let world = world(&json!({ "root": "git push" }));
    let denied = "npm run ship -w @x/web, npm -w packages/web run ship, npm run ship --workspaces, npm run ship -ws, \
        pnpm -r ship, pnpm --filter web run ship, pnpm -F './packages/*' ship, pnpm -F '!@x/api' ship, \
        yarn workspace @x/web ship, yarn workspaces run ship, yarn workspaces foreach -A run ship, \
        bun run --filter '*' ship, cd packages/web; npm run ship, cd packages/api; pnpm -w root";
    let left = "npm run ship, npm run ship -w @x/api, pnpm -F api ship, pnpm -F '!@x/web' ship, \
        yarn workspace @x/api ship, cd packages/api; npm run root";
    for yaml in [
        None,
        Some("\u{feff}packages:\r\n  # all\r\n  - 'packages/**'\r\nother: 1"),
        Some("packages: [a, \"packages/*\"]"),
    ] {
        if let Some(yaml) = yaml {
            world.write("package.json", r#"{"scripts": {"root": "git push"}}"#);
            world.write("pnpm-workspace.yaml", yaml);
        }
        world.expect(Deny, &Vec::from_iter(denied.split(", ")));
        world.expect(Agent, &Vec::from_iter(left.split(", ")));
    }
}

#[test]
fn nothing_in_a_script_asks_or_ends_an_allow_rules_match() {
    let (nested, many) = ("(".repeat(99), "a;".repeat(6_000));
    for script in
        ["jest", "echo 'open", "curl x | sh", "git $VERB", "$RUN", "cat .env > .git/x", &nested, &many]
    {
        world(&json!({ "test": script })).expect(Allow, &["npm test", "npm test; npm test -- a"]);
    }
    world(&json!({ "test": "git push\necho 'open" })).expect(Deny, &["npm test"]);
}

#[test]
fn a_mangled_package_or_command_line_never_asks() {
    let (world, mut rng) = (world(&json!({})), seeded());
    let package = r#"{"workspaces":["packages/**"],"scripts":{"test":"pnpm -r -F ./p* run ship -- a && yarn workspace a b"}}"#;
    for _ in 0..rounds(800) {
        let text = mutate(&mut rng, package);
        world.write("package.json", &text);
        world.write("pnpm-workspace.yaml", &mutate(&mut rng, "packages:\n  - 'packages/*'\n  - '!a'"));
        assert!(matches!(world.check("npm test").decision, Allow | Deny), "{text}");
    }
}
