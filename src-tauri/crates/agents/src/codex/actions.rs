//! What each of Codex's tool calls does, in our terms.

use std::path::{Path, PathBuf};

use reins_types::chat::{Action, ChangeKind, Field, FileChange};
use serde_json::Value;

use crate::{diff, json::Json};

/// The action and output of an item that is a tool call.
pub fn tool(item: &Value) -> Option<(Action, String)> {
    let other = |name: String, fields| Action::Other { name, fields };
    Some(match item["type"].text() {
        "commandExecution" => (command(item), item["aggregatedOutput"].text().into()),
        "fileChange" => {
            (Action::Edit { changes: item["changes"].list().iter().map(change).collect() }, String::new())
        }
        "mcpToolCall" => {
            let output =
                item["error"]["message"].some_text().unwrap_or_else(|| item["result"]["content"].content());
            (mcp(item["server"].text(), item["tool"].text(), &item["arguments"]), output)
        }
        "dynamicToolCall" => {
            (other(item["tool"].text().into(), item["arguments"].fields()), item["contentItems"].content())
        }
        "functionCallOutput" => (other(item["name"].text().into(), Vec::new()), item["output"].content()),
        "webSearch" => match item["action"]["url"].some_text() {
            Some(url) => (Action::Fetch { url }, String::new()),
            None => (Action::Search { query: item["query"].text().into(), path: None }, String::new()),
        },
        "imageView" => (Action::Read { path: item["path"].text().into() }, String::new()),
        "imageGeneration" => {
            let prompt =
                item["revisedPrompt"].some_text().map(|value| Field { name: "prompt".into(), value });
            (other("Generate an image".into(), prompt.into_iter().collect()), item["savedPath"].text().into())
        }
        _ => return None,
    })
}

/// Named as Claude Code names it, so that one rule and one look fit both.
pub fn mcp(server: &str, tool: &str, arguments: &Value) -> Action {
    Action::Other { name: format!("mcp__{server}__{tool}"), fields: arguments.fields() }
}

pub fn command(call: &Value) -> Action {
    Action::Command {
        command: script(call["command"].text()),
        cwd: call["cwd"].some_text(),
        description: None,
    }
}

/// The shell and the script of `/bin/bash -lc '…'`, wherever the shell is installed.
fn shell_and_script(command: &str) -> Option<(String, String)> {
    let words = shlex::split(command)?;
    let [shell, flags @ .., script] = words.as_slice() else { return None };
    let name = shell.rsplit(['/', '\\']).next()?.to_lowercase();
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    let runs_script = matches!(
        (name.trim_end_matches(".exe"), flags.as_slice()),
        ("bash" | "zsh" | "sh", ["-c" | "-lc"])
            | ("pwsh" | "powershell", ["-Command"] | ["-NoProfile", "-Command"])
            | ("cmd", ["/c"])
    );
    runs_script.then(|| (shell.clone(), script.clone()))
}

fn script(command: &str) -> String {
    shell_and_script(command).map_or_else(|| command.to_owned(), |(_, script)| script)
}

/// The shell that would run a command, unless it is the system's own. Any program can be named `bash`, so the
/// person who approves is told of it.
pub fn unusual_shell(command: &str) -> Option<String> {
    let (shell, _) = shell_and_script(command)?;
    let folder = shell.rsplit_once('/').map(|(folder, _)| folder);
    (!matches!(folder, Some("/bin" | "/usr/bin" | "/usr/local/bin" | "/opt/homebrew/bin"))).then_some(shell)
}

/// Codex lets an allowed patch write to the folders of its files, and its sandbox can open only those that exist.
pub fn folders_needed(action: &Action) -> Vec<PathBuf> {
    let Action::Edit { changes } = action else { return Vec::new() };
    let made = changes.iter().filter_map(|change| match change.kind {
        ChangeKind::Write => Some(&change.path),
        ChangeKind::Update | ChangeKind::Delete => change.moved_to.as_ref(),
    });
    made.filter_map(|file| Path::new(file).parent()).map(Path::to_owned).collect()
}

/// For a new or deleted file, Codex's `diff` is the file's text.
fn change(change: &Value) -> FileChange {
    let (text, moved_to) = (change["diff"].text(), change["kind"]["move_path"].some_text());
    let (kind, diff) = match change["kind"]["type"].text() {
        "add" => (ChangeKind::Write, diff::added(text)),
        "delete" => (ChangeKind::Delete, diff::removed(text)),
        _ => {
            let footer = moved_to.as_ref().map(|path| format!("\n\nMoved to: {path}")).unwrap_or_default();
            (ChangeKind::Update, text.strip_suffix(&footer).unwrap_or(text).to_owned())
        }
    };
    FileChange { path: change["path"].text().into(), kind, moved_to, diff }
}

/// What the reviewer judged, as part of a sentence.
pub fn reviewed(action: &Value) -> String {
    let joined = |list: &Value, gap| list.list().iter().map(Json::text).collect::<Vec<_>>().join(gap);
    match action["type"].text() {
        "command" => format!("`{}`", script(action["command"].text())),
        "execve" => format!("`{}`", joined(&action["argv"], " ")),
        "applyPatch" => format!("changing {}", joined(&action["files"], ", ")),
        "networkAccess" => format!("reaching {}", action["host"].text()),
        "mcpToolCall" => format!("the tool {}", action["toolName"].text()),
        _ => "a request".to_owned(),
    }
}
