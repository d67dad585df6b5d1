//! Reads a call of one of Codex's tools for the gate, and knows which tools can be left to its mode.

use reins_gate::{CallKind, Operation, ToolCall};
use reins_types::chat::{Action, Request};
use serde_json::{Value, json};

use super::requests;
use crate::{
    hooks::{
        among,
        format::{or_unreadable, required_text},
        unknown_call,
    },
    json::Json,
    patch,
};

/// These only read, speak to the person, or change what ends with the session.
const HARMLESS: &str = "exec wait list_mcp_resources list_mcp_resource_templates read_mcp_resource tool_search \
    request_user_input_async send_message_to_user_async list_agent_models get_goal create_goal update_goal sleep \
    curr_time followup_task list_agents send_message send_input";
/// Codex puts a tool's namespace before its name.
const NAMESPACES: [&str; 3] = ["collaboration", "multi_agent_v1", "clock"];
const SUBAGENT_TOOLS: [&str; 5] =
    ["spawn_agent", "wait_agent", "interrupt_agent", "resume_agent", "close_agent"];

pub fn read(tool: &str, input: &Value, folder: &str) -> ToolCall {
    match tool {
        "Bash" => command(input, folder),
        "apply_patch" => {
            let operation = required_text(input, "command").and_then(|text| patch::operation(&text));
            let text = input["command"].text();
            // A prompt about the call trims the patch.
            let input = with_member(input, "command", text.trim());
            ToolCall::new(tool, input, or_unreadable(tool, operation), patch::action(text, folder))
        }
        "view_image" => {
            let read = required_text(input, "path").map(|path| Operation::Read { paths: vec![path] });
            let operation = read.map(|read| Operation::tool_doing(tool, vec![read]));
            let action = Action::Read { path: input["path"].text().into() };
            ToolCall::new(tool, input.clone(), or_unreadable(tool, operation), action)
        }
        "request_user_input" => {
            let questions = input["questions"].list().iter().map(requests::question).collect();
            ToolCall::question(tool, input.clone(), Request::Questions { questions })
        }
        _ => by_name(tool, input),
    }
}

pub fn named(tool: &str, subject: &str) -> ToolCall {
    let patch = || match patch::operation(subject) {
        Ok(_) => subject.to_owned(),
        Err(_) => format!("*** Update File: {subject}"),
    };
    match tool.to_ascii_lowercase().as_str() {
        tool @ "apply_patch" => read(tool, &json!({ "command": patch() }), ""),
        tool @ "view_image" => read(tool, &json!({ "path": subject }), ""),
        _ => read(tool, &json!({ "command": subject }), ""),
    }
}

/// Codex calls its shell Bash everywhere.
fn command(input: &Value, folder: &str) -> ToolCall {
    let text = required_text(input, "command");
    let (tool, operation) = match cfg!(windows) {
        true => ("PowerShell", text.map(|command| Operation::powershell(&command))),
        false => ("Bash", text.map(|command| Operation::Command { command })),
    };
    let action = Action::Command {
        command: input["command"].text().into(),
        cwd: Some(folder.into()),
        description: input["description"].some_text(),
    };
    // The hook gives the call's `workdir` as its folder. Only a prompt about the call has the description.
    let input = with_member(&with_member(input, "workdir", folder), "description", "");
    let call = ToolCall::new(tool, input, or_unreadable(tool, operation), action);
    ToolCall { caveats: vec!["It may run outside Codex's sandbox.".into()], ..call }
}

fn with_member(input: &Value, name: &str, text: &str) -> Value {
    let mut members = input.as_object().cloned().unwrap_or_default();
    members.insert(name.into(), text.into());
    members.into()
}

fn by_name(tool: &str, input: &Value) -> ToolCall {
    let call = unknown_call(tool, input);
    let bare = NAMESPACES.iter().find_map(|space| tool.strip_prefix(space));
    let bare = bare.map_or(tool, |bare| bare.trim_start_matches(['_', '.']));
    // Codex asks about the first two by itself.
    if tool.starts_with("mcp__") || tool == "request_permissions" || among(HARMLESS, bare) {
        ToolCall { unprompted: None, ..call }
    } else if tool == "update_plan" || SUBAGENT_TOOLS.iter().any(|name| tool.ends_with(name)) {
        ToolCall { unprompted: None, kind: CallKind::Bookkeeping, ..call }
    } else {
        ToolCall { operation: or_unreadable(tool, Ok(call.operation)), ..call }
    }
}
