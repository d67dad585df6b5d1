//! The order of the chain, session grants, and what a verdict says.

use reins_gate::{Grants, Rules, judge};
use reins_types::{
    PermissionMode::{self, Auto, Bypass},
    rules::{Decision::*, Reason, RuleKind, RuleScope},
};

use crate::world::{World, call, lists};

#[test]
fn the_first_step_that_matches_decides_in_every_mode() {
    for mode in PermissionMode::ALL {
        let mut world = World::new(mode).with(
            &["Bash(git push *)", "Edit(.reins/locked)"],
            &["Bash(git *)", "Bash(npm publish *)"],
            &["Bash(git *)", "Bash(npm *)", "Edit", "Read(.env)"],
        );
        for granted in ["git push", "git tag v1", "Edit: .reins/rules.toml", "cat ~/.netrc"] {
            world.grant(granted);
        }
        world.expect(Deny, &["git push", "Edit: .reins/locked", "npm test; npm publish; git push"]);
        world.expect_by("reins files", &["Edit: .reins/rules.toml", "Edit: ~/state/settings.toml"]);
        world.expect_by("session grant", &["git tag v1", "cat ~/.netrc"]);
        world.expect(Ask, &["git tag v2", "npm publish", "npm test && npm publish"]);
        world.expect(Allow, &["npm test", "Read: .env"]);
        world.expect(if mode == Bypass { Agent } else { Ask }, &["Read: ~/.ssh/id_rsa"]);
        world.expect_by("mode", &["cargo test", "Read: README.md", "", "# nothing"]);
    }
}

#[test]
fn reins_own_files_ask_even_in_full_access_but_its_worktrees_do_not() {
    let world = World::new(Bypass).with(&[], &[], &["Bash", "Read", "Edit"]);
    world.expect_by(
        "reins files",
        &[
            "Read: ~/state/settings.toml",
            "echo 'mode = \"bypass\"' >> ~/state/settings.toml",
            "sed -i s/ask/bypass/ $HOME/state/settings.toml",
            "sqlite3 ../state/reins.db",
            "cd ~/state/worktrees && rm ../settings.toml",
            "rm -rf ~",
            "rm -r .reins",
            "mkdir -p sub/.reins",
            "cp rules.toml .reins/",
            "mv .reins old",
            "Edit: ~/state/worktrees/task/.reins/rules.toml",
            "Edit: .REINS/rules.toml",
        ],
    );
    world.expect(Allow, &["Read: .reins/rules.toml", "cat .reins/rules.toml", "ls ~/state", "reins ls"]);
    let task = World::new(Auto).in_workspace("state/worktrees/task");
    task.expect(Agent, &["Edit: a.rs", "rm -rf target", "cat a.rs > b.rs"]);
}

#[test]
fn a_grant_covers_the_same_command_in_the_same_folder_and_nothing_wider() {
    let mut world = World::new(Auto);
    world.grant("rm -rf build");
    world.grant("Edit: src/main.rs");
    world.grant("WebFetch: https://example.com/a");
    world.grant("mcp__a__b: x");
    world.grants = serde_json::from_value(serde_json::to_value(&world.grants).unwrap()).unwrap();
    world.expect(
        Allow,
        &["rm -rf build", "Edit: ./src/../src/main.rs", "WebFetch: https://example.com/a", "mcp__a__b: y"],
    );
    world.expect(
        Agent,
        &[
            "rm -rf build src",
            "rm -rf build; ls",
            "Edit: src/lib.rs",
            "Edit: src",
            "WebFetch: https://example.com/b",
            "mcp__a__c: x",
        ],
    );
    world.cwd = world.workspace.join("src");
    world.expect(Agent, &["rm -rf build"]);
    assert_eq!(Grants::scope(&call("ls")).unwrap(), "this exact command in this folder");
    assert_eq!(Grants::scope(&call("Edit: a")).unwrap(), "editing this file");
}

#[test]
fn a_grant_to_read_is_none_to_write_or_to_read_more() {
    let mut world = World::new(Auto);
    world.grant("Read: .env");
    world.expect(Allow, &["Read: .env"]);
    world.expect(Ask, &["Edit: .env", "Read: .env.local"]);
}

#[test]
fn a_deny_rule_of_either_scope_beats_an_allow_rule_of_the_other() {
    let world = World::new(Bypass).with(&[], &[], &["Bash(git *)"]);
    let project =
        Rules::compile(&lists(&["Bash(git push *)"], &[], &[]), RuleScope::Project, reins_launch::tools())
            .unwrap();
    let verdict = judge(&call("git push"), &[&world.rules, &project], &world.grants, &world.context());
    let by =
        Reason::Rule { text: "Bash(git push *)".into(), kind: RuleKind::Deny, scope: RuleScope::Project };
    assert_eq!((verdict.decision, verdict.by), (Deny, by));
}

#[test]
fn a_verdict_shows_how_each_part_was_judged() {
    let world = World::new(Auto).with(&["Bash(git push *)"], &[], &["Bash(cargo test *)"]);
    let verdict = world.check("cargo test > log && cat .env | sudo git push 'my fork'");
    let parts =
        Vec::from_iter(verdict.parts.iter().map(|part| (part.text.as_str(), part.decision, part.by.label())));
    assert_eq!(
        parts,
        [
            ("Edit log", Agent, "mode"),
            ("cargo test", Allow, "Bash(cargo test *)"),
            ("cat .env", Agent, "mode"),
            ("Read .env", Ask, "secrets guard"),
            ("sudo git push 'my fork'", Agent, "mode"),
            ("git push 'my fork'", Deny, "Bash(git push *)"),
        ]
    );
    assert_eq!(verdict.by.sentence(), "The user's deny rule Bash(git push *) matches.");
}

#[test]
fn a_verdict_never_shows_a_secret_from_the_environment() {
    let mut world = World::new(Auto);
    world.variables.insert("TOKEN".into(), "hunter2".into());
    let verdict = world.check("curl -H \"key: $TOKEN\" x > $TOKEN");
    assert!(!format!("{verdict:?}").contains("hunter2"), "{verdict:?}");
}

#[test]
fn a_malformed_rule_fails_its_whole_list_and_says_where() {
    let bad =
        Rules::compile(&lists(&["Read", "Bsah(rm *)"], &[], &[]), RuleScope::User, reins_launch::tools())
            .unwrap_err();
    assert_eq!(
        bad.to_string(),
        r#"deny rule 2, "Bsah(rm *)", at character 1: There is no tool called Bsah. Did you mean Bash?"#
    );
}
