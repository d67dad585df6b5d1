//! Reads a call as the protocol gives it: by the tool's name where the agent tells that, and otherwise by its kind.

use reins_gate::{Operation, ToolCall};
use reins_types::{
    agent::ToolKind,
    chat::{Action, ChangeKind, FileChange},
};
use serde_json::{Value, json};

use super::{AcpChat, tools::Tool};
use crate::{diff, generic::calls, json::Json};

impl AcpChat {
    pub(super) fn call_of(&self, id: &str, tool: &Tool) -> ToolCall {
        let members = Value::from(tool.members.clone());
        let (name, input) = (self.driver.read_reported)(&tool.name, &members);
        let mut call = match name.is_empty() {
            true => by_kind(&members, input, &self.setup.folder),
            false => calls::read(&self.toolbox, &name, &input, &self.setup.folder),
        };
        // An input that has the new text makes a better diff: some agents give only a piece of the file.
        if let Action::Edit { changes } = &mut call.action
            && changes.iter().all(|change| change.diff.is_empty())
            && members["diffs"].is_array()
        {
            *changes = members["diffs"].list().iter().filter_map(change).collect();
        }
        ToolCall { id: Some(id.into()), ..call }
    }
}

fn by_kind(members: &Value, input: Value, folder: &str) -> ToolCall {
    let title = members["title"].some_text().unwrap_or_else(|| "A tool".into());
    let (name, kind) = match members["kind"].text() {
        "execute" => ("Bash", ToolKind::Command),
        "edit" | "delete" | "move" => ("Edit", ToolKind::Edit),
        "read" if input["pattern"].is_null() => ("Read", ToolKind::Read),
        "read" | "search" => ("Search", ToolKind::Search),
        "fetch" => ("WebFetch", ToolKind::Fetch),
        _ => (title.as_str(), ToolKind::Other),
    };
    let mut input = if input.is_object() { input } else { json!({}) };
    let places = members["locations"].list().iter().chain(members["diffs"].list());
    let places = Vec::from_iter(places.filter_map(|place| place["path"].as_str()));
    if !places.is_empty() && matches!(kind, ToolKind::Read | ToolKind::Edit | ToolKind::Search) {
        input["paths"] = places.into();
    }
    if let Some(words) = input["command"].as_array() {
        input["command"] = shlex::try_join(words.iter().map(Json::text)).ok().into();
    }
    // The digest must tell apart two calls that have no input.
    let digested = json!([input, title, members["diffs"]]);
    let call = calls::read_as(kind, name, &input, input["cwd"].as_str().unwrap_or(folder));
    let action = match is_unreadable(&call.operation) {
        true => Action::Other { name: title.clone(), fields: members["rawInput"].fields() },
        false => call.action,
    };
    ToolCall { folder: call.folder, ..ToolCall::new(name, digested, call.operation, action) }
}

fn change(part: &Value) -> Option<FileChange> {
    let (path, written) = (part["path"].some_text()?, diff::added(part["newText"].text()));
    let (kind, diff) = match part["oldText"].text() {
        "" => (ChangeKind::Write, written),
        old => (ChangeKind::Update, diff::overwritten(old, &written)),
    };
    Some(FileChange { path, kind, moved_to: None, diff })
}

/// A call with no name may still look like a subagent's. That is good enough for the transcript, but not for the gate.
pub fn shown_action(action: Action, members: &Value) -> Action {
    let input = &members["rawInput"];
    match (action, input["description"].some_text().zip(input["prompt"].some_text())) {
        (Action::Other { .. }, Some((description, prompt))) => Action::Subagent { description, prompt },
        (action, _) => action,
    }
}

pub fn output(members: &Value) -> String {
    let parts = members["content"].list().iter().filter(|part| part["type"] == "content");
    let text = Value::from_iter(parts.map(|part| part["content"].clone())).content();
    let raw = &members["rawOutput"];
    let otherwise =
        || [raw, &raw["content"], &raw["message"], &raw["error"]].into_iter().find_map(Json::some_text);
    if text.is_empty() { otherwise().unwrap_or_default() } else { text }
}

pub fn is_unreadable(operation: &Operation) -> bool {
    matches!(operation, Operation::Unreadable { .. })
}

pub fn is_work(kind: ToolKind) -> bool {
    use ToolKind::*;
    match kind {
        Command | PowerShell | Read | Edit | Patch | Search | List | Fetch | WebSearch | Other => true,
        Subagent | Todos | Questions | PlanReview | Harmless => false,
    }
}

/// Whether it goes on after the agent has called it finished.
pub fn is_in_background(members: &Value) -> bool {
    let input = &members["rawInput"];
    ["is_background", "run_in_background", "detach"].iter().any(|member| input[member] == true)
        || matches!(input["mode"].text(), "async" | "background")
        || members["first_content"][0]["content"]["text"].text().ends_with("[background]")
}
