//! What each of Claude Code's tools does, in the terms of the rules.

use reins_gate::{Operation, Search};
use serde_json::Value;

use crate::hooks::format::{listed_folder, optional_text, or_unreadable, required_text};

/// The tool's name may be in any letter case.
pub fn read(tool: &str, input: &Value) -> Operation {
    or_unreadable(tool, operation(tool, input))
}

fn operation(tool: &str, input: &Value) -> Result<Operation, String> {
    let (optional, text) = (|member| optional_text(input, member), |member| required_text(input, member));
    let folder = || Ok::<_, String>(optional("path")?.unwrap_or_else(|| ".".into()));
    let reads = |member| text(member).map(|path| Operation::Read { paths: vec![path] });
    let tool_with =
        |subject, effects| Operation::Tool { name: tool.into(), subject, effects, only_effects: false };
    let doing = |effect| Operation::tool_doing(tool, vec![effect]);
    Ok(match tool.to_ascii_lowercase().as_str() {
        "bash" => Operation::Command { command: text("command")? },
        "read" => reads("file_path")?,
        "edit" | "write" | "multiedit" => Operation::Edit { paths: vec![text("file_path")?] },
        "notebookedit" => Operation::Edit { paths: vec![text("notebook_path")?] },
        "webfetch" => Operation::Fetch { url: text("url")? },
        "grep" => doing(Operation::Search {
            path: folder()?,
            filter: optional("glob")?,
            lines: printed_lines(input),
        }),
        "glob" | "ls" => doing(Operation::List {
            path: listed_folder(folder()?, &optional("pattern")?.unwrap_or_default()),
        }),
        "notebookread" => doing(reads("notebook_path")?),
        "lsp" => doing(reads("filePath")?),
        "powershell" => Operation::powershell(&text("command")?),
        "monitor" => {
            let command = optional("command")?.map(|command| Operation::Command { command });
            let socket = input["ws"]["url"].as_str().map(|url| Operation::Fetch { url: url.into() });
            match Vec::from_iter(command.into_iter().chain(socket)) {
                effects if effects.is_empty() => return Err("it has no \"command\"".into()),
                effects => Operation::tool_doing(tool, effects),
            }
        }
        "agent" | "task" => {
            Operation::subagent(optional("subagent_type")?.or_else(|| Some("general-purpose".into())))
        }
        "skill" => tool_with(optional("skill")?, Vec::new()),
        "artifact" | "projects" | "workflow" | "senduserfile" => {
            let fields =
                ["file_path", "file_paths", "files", "local_path", "scriptPath"].map(|field| &input[field]);
            let values =
                fields.into_iter().flat_map(|value| value.as_array().map_or(vec![value], Vec::from_iter));
            let sent =
                Operation::Read { paths: values.filter_map(Value::as_str).map(String::from).collect() };
            let saved = Operation::Edit { paths: optional("out_dir")?.into_iter().collect() };
            tool_with(None, vec![sent, saved])
        }
        _ => Operation::Other { name: tool.into() },
    })
}

/// What a Grep looks for. `None` if it prints only names or counts.
fn printed_lines(input: &Value) -> Option<Search> {
    let flags = [("-i", "(?i)"), ("multiline", "(?s)")].into_iter().filter(|(field, _)| input[field] == true);
    let flags = String::from_iter(flags.map(|(_, flag)| flag));
    let words = input["glob"].as_str().unwrap_or_default().split_whitespace();
    let globs = words.flat_map(|word| word.split(|letter| letter == ',' && !word.contains('{')));
    (input["output_mode"] == "content").then(|| Search {
        pattern: input["pattern"].as_str().map(|pattern| flags + pattern),
        hidden: true,
        globs: globs.map(String::from).collect(),
        types: input["type"].as_str().map(String::from).into_iter().collect(),
        ..Search::default()
    })
}
