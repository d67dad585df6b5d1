//! Which modes the monitor keeps, and where it is on.

use reins_launch::habits;
use serde_json::{Value, json};

use crate::support::{from, launch, line};

fn monitored(mut settings: Value) -> Value {
    settings["monitor_support"] = json!({ "type": "available" });
    settings
}

#[test]
fn the_monitor_keeps_the_modes_that_an_agent_has_no_flag_for() {
    let own = json!({ "bare": { "command": "run it" }, "flagged": { "flags": { "ask": "--confirm" } } });
    let settings = monitored(json!({ "mode": "accept-edits", "agents": own }));
    for (agent, command, held) in [
        ("prime-agent", "prime-agent", json!(["ask", "accept-edits", "bypass"])),
        ("bare", "run it", json!(["ask", "accept-edits", "bypass"])),
        ("flagged", "flagged", json!(["accept-edits"])),
        ("aider", "aider", json!(["ask", "accept-edits"])),
        ("gemini", "gemini --approval-mode auto_edit", json!([])),
        ("copilot", "copilot --allow-tool=write", json!([])),
    ] {
        let launch = launch(settings.clone(), json!({ "agent": agent }));
        let monitor = if launch.held.is_empty() { "rules" } else { "mode" };
        assert_eq!((line(&launch).as_str(), json!(launch.held)), (command, held));
        assert_eq!(json!([launch.mode, launch.monitor]), json!(["accept-edits", { "type": monitor }]));
    }
}

#[test]
fn the_nearest_project_with_a_choice_decides() {
    let projects =
        json!({ "/a": { "monitor": true }, "/a/b": { "mode": "ask" }, "/a/b/c": { "monitor": false } });
    let settings = monitored(json!({ "monitor": false, "projects": projects }));
    let enforced =
        |folder| launch(settings.clone(), json!({ "agent": "prime-agent", "folder": folder })).enforced;
    assert_eq!(["/", "/a", "/a/b", "/a/b/c/d"].map(enforced), [false, true, true, false]);
}

#[test]
fn where_there_is_no_monitor_a_launch_says_why_and_promises_nothing() {
    let settings =
        json!({ "monitor": true, "monitor_support": { "type": "unavailable", "reason": "Not here." } });
    let flagless = launch(settings.clone(), json!({ "agent": "prime-agent", "mode": "accept-edits" }));
    assert_eq!(
        json!([flagless.mode, flagless.enforced, flagless.enforcement.missing]),
        json!(["ask", false, "No gate"])
    );
    let claude = launch(settings, json!({ "agent": "claude" })).enforcement;
    assert_eq!(claude.missing.as_deref(), Some("No monitor"));
    assert!(claude.sentence.ends_with("goes on to do. Not here."));
}

#[test]
fn an_interpreters_files_are_not_the_state_of_the_agent_that_it_runs() {
    let agents =
        json!({ "agents": { "one": { "command": "bash agent.sh" }, "two": { "command": "/opt/bot" } } });
    let state = |id| habits(&from(agents.clone()), id).unwrap().state.join(" ");
    assert!(state("one").contains("~/.config/one") && !state("one").contains("bash"));
    assert!(state("two").contains("~/.bot "));
}
