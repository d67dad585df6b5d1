//! Reads a call for the gate, by the kind that the agent's [`Toolbox`] gives its tool.
//!
//! Agents name the same members differently. A model may also add one that its tool ignores, so every member that
//! could be a path counts.

use std::path::Path;

use reins_gate::{CallKind, Operation, Search, ToolCall};
use reins_types::{
    agent::{ToolKind, Toolbox},
    chat::{Action, ChangeKind, FileChange, Request},
    worker::is_own_tool,
};
use serde_json::{Value, json};

use crate::{
    config::one_or_many,
    diff, form,
    hooks::{
        format::{listed_folder, or_unreadable, required_text},
        unknown_call,
    },
    json::Json,
    patch,
};

/// The member of an input that says what the agent has left out of it. The call is then asked about.
pub const UNSEEN: &str = "unseen_by_reins";
const PATHS: &str = "file_path filePath filepath notebook_path path paths dir_path";

pub fn read(toolbox: &Toolbox, tool: &str, input: &Value, folder: &str) -> ToolCall {
    let call = match toolbox.kind_of(tool) {
        Some(ToolKind::Command | ToolKind::PowerShell)
            if let Some(inner) = toolbox.folder_member.and_then(|member| input[member].some_text()) =>
        {
            let folder = Path::new(folder).join(inner).display().to_string();
            return read(&Toolbox { folder_member: None, ..*toolbox }, tool, input, &folder);
        }
        Some(kind) => read_as(kind, tool, input, folder),
        None => of_server(toolbox, tool, input),
    };
    ToolCall { folder: folder.into(), ..call }
}

pub fn named(toolbox: &Toolbox, tool: &str, subject: &str) -> ToolCall {
    let input = json!({ "command": subject, "path": subject, "url": subject, "subagent_type": subject });
    match toolbox.kind_of(&tool.to_ascii_lowercase()) {
        Some(kind) => read_as(kind, tool, &input, ""),
        None => unknown_call(tool, &input),
    }
}

pub fn read_as(kind: ToolKind, tool: &str, input: &Value, folder: &str) -> ToolCall {
    let text = |members: &str| members.split(' ').find_map(|member| input[member].some_text());
    let paths = Vec::from_iter(
        PATHS.split(' ').flat_map(|member| one_or_many(&input[member])).filter_map(Json::some_text),
    );
    let some_paths = || {
        if paths.is_empty() {
            Err("it names no file".to_owned())
        } else {
            Ok(paths.iter().map(|path| plain_path(path)).collect())
        }
    };
    let folders = some_paths().unwrap_or_else(|_| vec![".".into()]);
    let path = paths.first().cloned();
    let shown_path = || Path::new(folder).join(path.clone().unwrap_or_default()).display().to_string();
    let search = || Action::Search { query: text("pattern query").unwrap_or_default(), path: path.clone() };
    let other = || Action::Other { name: tool.into(), fields: input.fields() };
    let (operation, action) = match kind {
        ToolKind::Command | ToolKind::PowerShell => {
            // On Windows an agent's one shell tool may be either.
            let is_powershell = kind == ToolKind::PowerShell || cfg!(windows) && tool != "bash";
            let read = |command: String| {
                if is_powershell { Operation::powershell(&command) } else { Operation::Command { command } }
            };
            let command = text("command").unwrap_or_default();
            (
                required_text(input, "command").map(read),
                Action::Command { command, cwd: Some(folder.into()), description: text("description") },
            )
        }
        ToolKind::Read => {
            (some_paths().map(|paths| Operation::Read { paths }), Action::Read { path: shown_path() })
        }
        ToolKind::Edit => {
            let (kind, diff) = change(input);
            let changes = vec![FileChange { path: shown_path(), kind, moved_to: None, diff }];
            (some_paths().map(|paths| Operation::Edit { paths }), Action::Edit { changes })
        }
        ToolKind::Patch => {
            let patch = input.some_text().or_else(|| text("patchText patch input")).unwrap_or_default();
            (patch::operation(&patch), patch::action(&patch, folder))
        }
        ToolKind::Search => {
            let filter = text("glob include include_pattern");
            let lines = Search {
                // Some ignore letter case by default, and some take the pattern as plain text.
                pattern: text("pattern")
                    .filter(|_| input["literal"] != true)
                    .map(|pattern| format!("(?is){pattern}")),
                hidden: true,
                ignored: input["ignored"] == true,
                globs: filter.iter().cloned().collect(),
                ..Search::default()
            };
            let search_in =
                |path| Operation::Search { path, filter: filter.clone(), lines: Some(lines.clone()) };
            (Ok(Operation::tool_doing("Grep", folders.into_iter().map(search_in).collect())), search())
        }
        ToolKind::List => {
            let list = |path| Operation::List { path: listed_folder(path, input["pattern"].text()) };
            (Ok(Operation::tool_doing("Glob", folders.into_iter().map(list).collect())), search())
        }
        ToolKind::Fetch => {
            let urls = Vec::from_iter(one_or_many(&input["url"]).iter().filter_map(Json::some_text));
            let fetches = Vec::from_iter(urls.iter().map(|url| Operation::Fetch { url: url.clone() }));
            let operation = match &fetches[..] {
                [] if text(UNSEEN).is_none() => Err("it names no address".into()),
                [one] => Ok(one.clone()),
                _ => Ok(Operation::tool_doing("WebFetch", fetches)),
            };
            (
                operation,
                Action::Fetch { url: text(UNSEEN).and(text("shown")).unwrap_or_else(|| urls.join(" ")) },
            )
        }
        ToolKind::WebSearch => (Ok(Operation::Other { name: "WebSearch".into() }), search()),
        ToolKind::Subagent => {
            let [description, prompt] =
                ["description", "prompt"].map(|member| input[member].text().to_owned());
            (
                Ok(Operation::subagent(text("subagent_type agent_type"))),
                Action::Subagent { description, prompt },
            )
        }
        ToolKind::Questions => {
            let questions = input["questions"].list().iter().map(form::question).collect();
            return ToolCall::question(tool, input.clone(), Request::Questions { questions });
        }
        ToolKind::PlanReview => {
            let plan =
                text("plan").unwrap_or_else(|| "The agent is ready to begin, and wrote no plan.".into());
            return ToolCall::question(tool, input.clone(), Request::PlanReview { plan });
        }
        ToolKind::Todos | ToolKind::Harmless | ToolKind::Other => {
            (Ok(Operation::Other { name: tool.into() }), other())
        }
    };
    let operation = match (or_unreadable(tool, operation), text(UNSEEN)) {
        (seen, Some(why)) => {
            Operation::tool_doing(tool, vec![seen, Operation::Unreadable { tool: tool.into(), why }])
        }
        (all, None) => all,
    };
    let is_bookkeeping = match kind {
        // One that is given a worktree of its own makes that, and a branch.
        ToolKind::Subagent => input["isolation"].is_null(),
        kind => matches!(kind, ToolKind::Todos | ToolKind::Harmless),
    };
    ToolCall {
        kind: if is_bookkeeping { CallKind::Bookkeeping } else { CallKind::Work },
        folder: folder.into(),
        ..ToolCall::new(tool, input.clone(), operation, action)
    }
}

/// Some agents also take a path as a URL.
fn plain_path(path: &str) -> String {
    let of_url = path.strip_prefix("file://").map(|rest| rest.strip_prefix("localhost").unwrap_or(rest));
    of_url.map_or(path.into(), |rest| {
        percent_encoding::percent_decode_str(rest).decode_utf8_lossy().into_owned()
    })
}

/// The diff is empty if the input does not have the text.
fn change(input: &Value) -> (ChangeKind, String) {
    let text = |edit: &Value, members: &str| {
        members.split(' ').find_map(|member| edit[member].as_str().map(String::from))
    };
    if let Some(written) = text(input, "content file_text") {
        return (ChangeKind::Write, diff::added(&written));
    }
    let hunk = |edit: &Value| {
        let new = text(edit, "new_string newString new_str newText new_source")?;
        Some(diff::replaced(&text(edit, "old_string oldString old_str oldText").unwrap_or_default(), &new))
    };
    (ChangeKind::Update, std::iter::once(input).chain(input["edits"].list()).filter_map(hunk).collect())
}

/// A name such as `my-server-tool` can be split in several places. Deny and ask rules meet every reading, and an allow
/// rule must fit the likeliest, in which the server's name is the longest.
fn of_server(toolbox: &Toolbox, tool: &str, input: &Value) -> ToolCall {
    let splits = toolbox.mcp_separator.into_iter().flat_map(|separator| tool.rmatch_indices(separator));
    let mut readings =
        Vec::from_iter(splits.map(|(at, _)| format!("mcp__{}__{}", &tool[..at], &tool[at + 1..])));
    let name = match tool.starts_with("mcp__") {
        true => tool.to_owned(),
        false if readings.is_empty() => return unknown_call(tool, input),
        false => readings.remove(0),
    };
    if is_own_tool(&name) {
        return ToolCall::own(&name, input.clone());
    }
    let call = ToolCall { unprompted: None, ..unknown_call(&name, input) };
    if readings.is_empty() {
        return call;
    }
    let effects = readings.into_iter().map(|name| Operation::Other { name }).collect();
    ToolCall { operation: Operation::Tool { name, subject: None, effects, only_effects: false }, ..call }
}
