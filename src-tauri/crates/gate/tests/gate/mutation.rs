//! Mangled rules, patches and commands get an answer, never a panic.

use reins_gate::{Operation, Rules, propose_rules};
use reins_types::{
    PermissionMode,
    rules::{Decision, RuleScope},
};
use serde_json::json;

use crate::{
    generate::{command, mutate, rounds, seeded},
    world::{World, hooked, lists},
};

#[test]
fn a_mangled_rule_is_used_or_refused_at_a_place_within_it() {
    let rules = [
        "Bash(git push:*)",
        "Bash(a 'b c' -rf \\* *)",
        "Read(~/a/**/[b-c]?.md)",
        "Edit(../x)",
        "WebFetch(domain:*.a.b)",
        "mcp__a__*",
    ];
    let (mut world, mut rng) = (World::new(PermissionMode::Auto), seeded());
    for _ in 0..rounds(3_000) {
        let rule = rng.choice(rules).unwrap();
        let rule = mutate(&mut rng, rule);
        match Rules::compile(&lists(&[&rule], &[], &[]), RuleScope::User, reins_launch::tools()) {
            Ok(rules) => {
                world.rules = rules;
                assert_ne!(world.check("git push $x; a é > ~/a/b").decision, Decision::Allow, "{rule:?}");
            }
            Err(bad) => assert!(
                bad.problem.start <= bad.problem.end && bad.problem.end <= rule.chars().count(),
                "{rule:?}"
            ),
        }
    }
}

#[test]
fn a_patch_that_still_names_a_secret_asks_however_mangled_the_rest() {
    let (world, mut rng) = (World::new(PermissionMode::Auto), seeded());
    for _ in 0..rounds(1_000) {
        let start = mutate(&mut rng, "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-a\n+b");
        let input = json!({"command": format!("{start}\n*** Add File: .env\n+x\n*** End Patch")});
        assert_eq!(world.judge(&hooked("apply_patch", &input)).decision, Decision::Ask, "{input}");
    }
}

#[test]
fn whatever_is_proposed_for_a_mangled_command_allows_it() {
    let (mut world, mut rng, mut proposed) = (World::new(PermissionMode::Ask), seeded(), 0);
    for _ in 0..rounds(1_500) {
        let command = command(&mut rng);
        let call = Operation::Command { command: mutate(&mut rng, &command) };
        let rules = propose_rules(&call, &world.context());
        world = world.with(&[], &[], &Vec::from_iter(rules.iter().map(String::as_str)));
        assert_eq!(world.judge(&call).decision == Decision::Allow, !rules.is_empty(), "{call:?}");
        proposed += rules.len();
    }
    assert!(proposed > 100);
}
