//! The rules that "Always allow" offers.

use reins_gate::propose_rules;
use reins_types::{
    PermissionMode::{Ask, Bypass},
    rules::Decision,
};

use crate::world::{World, call};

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
        ("FOO=1 cargo test", &["Bash(FOO=1 cargo test)"]),
        ("find src -delete", &["Bash(find src -delete)"]),
        ("cat .env", &["Bash(cat .env)"]),
        ("cargo test > out.log", &["Edit(./out.log)", "Bash(cargo test *)"]),
        ("Read: .env", &["Read(./.env)"]),
        ("Edit: app/[id].tsx", &[r"Edit(./app/\[id].tsx)"]),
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
