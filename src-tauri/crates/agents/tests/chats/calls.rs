//! How each driver reads a call from its hook.

use reins_agents::HookEvent;
use reins_gate::{CallKind, ToolCall};
use reins_types::{
    PermissionMode,
    rules::{Decision, Reason, Verdict},
};
use serde_json::{Value, json};

fn call(agent: &str, tool: &str, input: &Value) -> ToolCall {
    let payload = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
    match reins_agents::driver(agent).unwrap().read_hook(&payload).event {
        HookEvent::BeforeTool(call) => call,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_mcp_tool_is_never_taken_for_bookkeeping() {
    let kind = |tool| call("codex", tool, &json!({})).kind;
    assert_eq!(["spawn_agent", "mcp__fleet__close_agent"].map(kind), [CallKind::Bookkeeping, CallKind::Work]);
}

fn asks(agent: &str, name: &str, input: &Value) -> [bool; 4] {
    use PermissionMode::*;
    let call = call(agent, name, input);
    let left = || Verdict { decision: Decision::Agent, by: Reason::Mode, parts: vec![] };
    [Ask, AcceptEdits, Auto, Bypass].map(|mode| call.guard(mode, left()).decision == Decision::Ask)
}

#[test]
fn what_lasts_or_is_unknown_asks_in_every_mode_but_full_access() {
    for (agent, name, input) in [
        ("claude", "EnterWorktree", json!({})),
        ("claude", "ExitWorktree", json!({ "action": "remove", "discard_changes": true })),
        ("claude", "Agent", json!({ "isolation": "worktree" })),
        ("claude", "CronCreate", json!({ "durable": "true" })),
        ("claude", "RemoteTrigger", json!({ "action": "run" })),
        ("claude", "Artifact", json!({ "file_path": "page.html" })),
        ("claude", "Projects", json!({ "method": "project_delete" })),
        ("claude", "SendMessage", json!({ "to": "another-session" })),
        ("claude", "NextYearsTool", json!({})),
        ("codex", "next_years_tool", json!({})),
        ("codex", "deploy_agent", json!({})),
    ] {
        assert_eq!(asks(agent, name, &input), [true, true, true, false], "{name}");
    }
}

#[test]
fn what_is_harmless_or_prompts_by_itself_is_left_to_the_mode() {
    for (agent, name, input) in [
        ("claude", "Bash", json!({})),
        ("claude", "Agent", json!({})),
        ("claude", "ExitWorktree", json!({ "action": "keep" })),
        ("claude", "CronCreate", json!({ "durable": false })),
        ("claude", "SendMessage", json!({ "to": "a0123456789abcdef" })),
        ("claude", "mcp__notes__save", json!({})),
        ("codex", "collaborationspawn_agent", json!({})),
        ("codex", "clocksleep", json!({})),
    ] {
        assert_eq!(asks(agent, name, &input), [false; 4], "{name}");
    }
}
