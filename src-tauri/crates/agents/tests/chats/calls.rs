//! How each driver reads a call from its hook.

use reins_agents::HookEvent;
use reins_gate::{CallKind, Digest, ToolCall};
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

fn digest(agent: &str, event: &str, folder: &str, tool: &str, input: Value) -> Digest {
    let payload = json!({ "hook_event_name": event, "cwd": folder, "tool_name": tool, "tool_input": input });
    match reins_agents::driver(agent).unwrap().read_hook(&payload).event {
        HookEvent::BeforeTool(call) | HookEvent::Prompt(call) => call.digest,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_call_and_the_prompt_about_it_have_one_digest() {
    let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch";
    for (agent, tool, call, prompt) in [
        ("codex", "Bash", json!({ "command": "ls" }), json!({ "command": "ls", "description": "Why" })),
        ("codex", "apply_patch", json!({ "command": format!("{patch}\n") }), json!({ "command": patch })),
        (
            "claude",
            "Bash",
            json!({ "command": "ls", "timeout": 1 }),
            json!({ "timeout": 1, "command": "ls" }),
        ),
    ] {
        let prompted = digest(agent, "PermissionRequest", "/a", tool, prompt);
        assert_eq!(digest(agent, "PreToolUse", "/a", tool, call), prompted, "{agent} {tool}");
    }
}

#[test]
fn calls_that_differ_in_anything_else_do_not() {
    let command = |folder| digest("codex", "PreToolUse", folder, "Bash", json!({ "command": "ls" }));
    assert_ne!(command("/a"), command("/b"));
    let write =
        |text| digest("claude", "PreToolUse", "/a", "Write", json!({ "file_path": "a", "content": text }));
    assert_ne!(write("one"), write("two"));
}
