//! What each of Claude Code's tools does, in our terms.

use reins_types::chat::{Action, ChangeKind, FileChange, ToolStatus};
use serde_json::Value;

use crate::{diff, json::Json};

/// These appear as a request, a to-do list or the mode, or are only bookkeeping.
pub fn is_shown_otherwise(name: &str) -> bool {
    matches!(name, "AskUserQuestion" | "EnterPlanMode" | "ExitPlanMode" | "ToolSearch")
        || matches!(name, "TodoWrite" | "TaskCreate" | "TaskUpdate" | "TaskList" | "TaskGet")
}

pub fn action(name: &str, input: &Value) -> Action {
    let text = |member: &str| input[member].text().to_owned();
    let edit = |kind, diff| Action::Edit {
        changes: vec![FileChange { path: text("file_path"), kind, moved_to: None, diff }],
    };
    match name {
        "Bash" | "PowerShell" => Action::Command {
            command: text("command"),
            cwd: None,
            description: input["description"].some_text(),
        },
        "Write" => edit(ChangeKind::Write, diff::added(input["content"].text())),
        "Edit" => {
            edit(ChangeKind::Update, diff::replaced(input["old_string"].text(), input["new_string"].text()))
        }
        "Read" => Action::Read { path: text("file_path") },
        "Glob" | "Grep" => Action::Search { query: text("pattern"), path: input["path"].some_text() },
        "WebSearch" => Action::Search { query: text("query"), path: None },
        "WebFetch" => Action::Fetch { url: text("url") },
        "Agent" | "Task" => Action::Subagent { description: text("description"), prompt: text("prompt") },
        _ => Action::Other { name: name.to_owned(), fields: input.fields() },
    }
}

/// A finished edit comes with its real hunks, line numbers and all.
pub fn as_done(mut action: Action, details: &Value) -> Action {
    let hunks = details["structuredPatch"].list();
    if let Action::Edit { changes } = &mut action
        && let [change] = changes.as_mut_slice()
        && !hunks.is_empty()
    {
        change.kind = ChangeKind::Update;
        change.diff = hunks.iter().map(hunk).collect();
    }
    action
}

fn hunk(hunk: &Value) -> String {
    let [old, old_lines, new, new_lines] =
        ["oldStart", "oldLines", "newStart", "newLines"].map(|n| hunk[n].count());
    let lines: String = hunk["lines"].list().iter().map(|line| format!("{}\n", line.text())).collect();
    format!("@@ -{old},{old_lines} +{new},{new_lines} @@\n{lines}")
}

/// A result's text, less what is only meant for the model.
pub fn output(action: &Action, status: ToolStatus, content: &Value, details: &Value) -> String {
    match (action, status) {
        (_, ToolStatus::Denied | ToolStatus::Stopped) | (Action::Edit { .. }, ToolStatus::Done) => {
            String::new()
        }
        (Action::Subagent { .. }, ToolStatus::Done) if details["content"].is_array() => {
            details["content"].content()
        }
        _ => {
            let text = content.content();
            let error =
                text.strip_prefix("<tool_use_error>").and_then(|rest| rest.strip_suffix("</tool_use_error>"));
            error.map(str::to_owned).unwrap_or(text)
        }
    }
}
