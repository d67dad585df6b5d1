//! The JSON of a hook's input and output, as far as vendors agree on it.

use reins_gate::{Operation, Ruling, ToolCall};
use reins_types::{agent::CurrentMode, chat::TurnOutcome, worker::is_own_tool};
use serde_json::{Value, json};

use super::{HookEvent, HookInput};
use crate::json::Json;

pub const BEFORE_TOOL: &str = "PreToolUse";
pub const PROMPT: &str = "PermissionRequest";
pub const TURN_STARTED: &str = "UserPromptSubmit";
pub const TURN_ENDED: &str = "Stop";
pub const TURN_FAILED: &str = "StopFailure";
pub const INTERRUPTED: &str = "Interrupt";
pub const SESSION_STARTED: &str = "SessionStart";

pub fn event_name(payload: &Value) -> &str {
    payload["hook_event_name"].text()
}

/// `call` reads a tool's name and input. An event that is the vendor's own reads as `Other`.
pub fn read(payload: &Value, call: impl Fn(&str, &Value) -> ToolCall) -> HookInput {
    let call = || {
        let (tool, input) = (payload["tool_name"].text(), &payload["tool_input"]);
        ToolCall {
            id: payload["tool_use_id"].some_text(),
            folder: payload["cwd"].text().into(),
            subagent: payload["agent_id"].some_text(),
            ..if is_own_tool(tool) { ToolCall::own(tool, input.clone()) } else { call(tool, input) }
        }
    };
    let event = match event_name(payload) {
        TURN_STARTED => HookEvent::TurnStarted,
        BEFORE_TOOL => HookEvent::BeforeTool(call()),
        PROMPT => HookEvent::Prompt(call()),
        "PostToolUse" => HookEvent::AfterTool { id: payload["tool_use_id"].text().into() },
        TURN_ENDED => HookEvent::TurnEnded(TurnOutcome::Completed),
        _ => HookEvent::Other,
    };
    HookInput {
        mode: CurrentMode { exact: None, planning: payload["permission_mode"] == "plan" },
        from_subagent: !payload["agent_id"].is_null(),
        prompt: payload["prompt"].some_text().filter(|_| event == HookEvent::TurnStarted),
        ..HookInput::of(event)
    }
}

/// Denies at either hook, and allows at a prompt. Anything else is left to the agent.
pub fn reply(payload: &Value, ruling: &Ruling) -> Value {
    match (event_name(payload), ruling) {
        (BEFORE_TOOL, Ruling::Deny(reason)) => before_tool_reply("deny", reason),
        (PROMPT, Ruling::Deny(reason)) => prompt_reply(json!({ "behavior": "deny", "message": reason })),
        (PROMPT, Ruling::Allow(_)) => prompt_reply(json!({ "behavior": "allow" })),
        (
            _,
            Ruling::Pass | Ruling::AskInTerminal | Ruling::Allow(_) | Ruling::Replies(_) | Ruling::Deny(_),
        ) => json!({}),
    }
}

pub fn before_tool_reply(decision: &str, reason: &str) -> Value {
    json!({ "hookSpecificOutput": {
        "hookEventName": BEFORE_TOOL, "permissionDecision": decision, "permissionDecisionReason": reason,
    } })
}

pub fn prompt_reply(decision: Value) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": PROMPT, "decision": decision } })
}

/// A member of a tool's input. An error says why the input does not fit the tool.
pub fn optional_text(input: &Value, member: &str) -> Result<Option<String>, String> {
    match &input[member] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone())),
        _ => Err(format!("its \"{member}\" is not text")),
    }
}

pub fn required_text(input: &Value, member: &str) -> Result<String, String> {
    optional_text(input, member)?.ok_or_else(|| format!("it has no \"{member}\""))
}

/// The gate asks about a call whose input could not be read.
pub fn or_unreadable(tool: &str, read: Result<Operation, String>) -> Operation {
    let read = if tool.is_empty() { Err("it names no tool".into()) } else { read };
    read.unwrap_or_else(|why| Operation::Unreadable { tool: tool.into(), why })
}

/// The folder that a pattern starts in.
pub fn listed_folder(folder: String, pattern: &str) -> String {
    let fixed = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    match fixed.rfind('/') {
        Some(end) if fixed.starts_with(['/', '~']) => fixed[..=end].into(),
        Some(end) => format!("{folder}/{}", &fixed[..end]),
        None => folder,
    }
}
