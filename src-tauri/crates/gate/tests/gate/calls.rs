//! Both agents' hook input, and the rules for tools other than commands and files.

use reins_types::{
    PermissionMode::{Auto, Bypass},
    rules::Decision::*,
};
use serde_json::json;

use crate::world::{World, hooked};

#[test]
fn every_tool_that_runs_a_command_or_touches_a_file_meets_the_rules() {
    let world =
        World::new(Bypass).with(&["Bash(git push *)", "Read(secrets/**)", "Edit(secrets/**)"], &[], &[]);
    let patch = |line: &str| json!({"command": format!("*** Begin Patch\r\n*** Update File: a\r\n{line}\r\n*** End Patch")});
    for (tool, input) in [
        ("Bash", json!({"command": "git push", "description": "x"})),
        ("Monitor", json!({"command": "git push", "timeout_ms": 1})),
        ("PowerShell", json!({"command": "cd a\\b; C:\\bin\\git.exe push"})),
        ("Read", json!({"file_path": " secrets/a "})),
        ("Write", json!({"file_path": "secrets/a", "content": ""})),
        ("Edit", json!({"file_path": "secrets/a"})),
        ("NotebookEdit", json!({"notebook_path": "secrets/a.ipynb"})),
        ("Grep", json!({"pattern": "x", "path": "secrets"})),
        ("Grep", json!({"pattern": "x", "glob": "secrets/**"})),
        ("Glob", json!({"pattern": "secrets/*"})),
        ("Artifact", json!({"file_paths": ["a", "secrets/a"]})),
        ("Projects", json!({"local_path": "secrets/a"})),
        ("Workflow", json!({"scriptPath": "secrets/a"})),
        ("view_image", json!({"path": "secrets/a.png"})),
        ("apply_patch", patch("*** Move to: secrets/a")),
        ("apply_patch", patch("  *** Add File: secrets/a ")),
        ("apply_patch", patch("*** Delete File: secrets/a")),
    ] {
        assert_eq!(world.judge(&hooked(tool, &input)).decision, Deny, "{tool} {input}");
    }
    assert_eq!(world.judge(&hooked("apply_patch", &patch("+*** Add File: secrets/a"))).decision, Agent);
}

#[test]
fn input_that_does_not_fit_its_tool_asks() {
    let world = World::new(Bypass).with(&[], &[], &["Bash", "Edit", "Read"]);
    for (tool, input) in [
        ("Bash", json!({"command": ["git", "push"]})),
        ("Bash", json!(null)),
        ("Write", json!({"path": "a"})),
        ("Grep", json!({"path": 1})),
        ("Monitor", json!({})),
        ("apply_patch", json!({"command": "*** Rename File: a"})),
        ("PowerShell", json!({"command": "& $x"})),
        ("Read", json!({"file_path": "a\0b"})),
        ("", json!({})),
    ] {
        assert_eq!(world.judge(&hooked(tool, &input)).by.label(), "unreadable", "{tool} {input}");
    }
}

#[test]
fn a_search_is_guarded_only_where_it_aims_at_a_secret() {
    let world = World::new(Auto);
    let grep = |input| world.judge(&hooked("Grep", &input)).decision;
    assert_eq!(grep(json!({"pattern": ".env"})), Agent);
    assert_eq!(grep(json!({"pattern": "x", "glob": "*.{ts,rs}"})), Agent);
    assert_eq!(grep(json!({"pattern": "x", "glob": "**/.env*"})), Ask);
    assert_eq!(world.judge(&hooked("Glob", &json!({"pattern": "**/.env"}))).decision, Agent);
}

#[test]
fn a_domain_rule_matches_the_host_and_nothing_that_only_looks_like_it() {
    let world = World::new(Auto).with(
        &["WebFetch(domain:*.bad.test)"],
        &[],
        &["WebFetch(domain:docs.test)", "WebFetch(domain:a.*)"],
    );
    world.expect(
        Allow,
        &["WebFetch: https://DOCS.test.:8443/a?b", "webfetch: docs.test", "WebFetch: http://a.org"],
    );
    world.expect(Deny, &["WebFetch: https://x.y.bad.test", "WebFetch: https://docs.test@x.bad.test/"]);
    world.expect(
        Agent,
        &[
            "WebFetch: https://docs.test.x.test",
            "WebFetch: https://x.test/docs.test",
            "WebFetch: https://bad.test",
            "WebFetch: http://a.b.org",
        ],
    );
    world.expect(Ask, &["WebFetch: https://x.bad.test\\@docs.test", "WebFetch: https://x.b%61d.test"]);
}

#[test]
fn other_tools_are_matched_by_name() {
    let world = World::new(Auto).with(
        &["mcp__db__drop", "Agent(Explore)", "Monitor"],
        &["mcp__mail"],
        &["mcp__db__*", "WebSearch", "Grep", "Read(README.md)", "ExitPlanMode"],
    );
    world.expect(Deny, &["mcp__db__drop: x", "Agent: Explore", "Monitor: ls"]);
    world.expect(Ask, &["mcp__mail__send: x", "Grep: .env"]);
    world.expect(Allow, &["mcp__db__query: x", "WebSearch: x", "Grep: src"]);
    world.expect(
        Agent,
        &["mcp__dbx__query: x", "mcp__mailer__send: x", "Agent: Plan", "ls", "NewTool: x", "ExitPlanMode: x"],
    );
    assert_eq!(world.judge(&hooked("Artifact", &json!({"file_path": "README.md"}))).decision, Agent);
    World::new(Auto).with(&["*"], &[], &[]).expect(Deny, &["ls", "Read: a", "NewTool: x"]);
}
