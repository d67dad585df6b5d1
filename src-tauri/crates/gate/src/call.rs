//! What an agent is about to do, read from either agent's pre-tool hook.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Search, patch};

/// Paths are as the agent gave them: absolute, from the call's folder, or from `~`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Call {
    Command {
        command: String,
    },
    Read {
        paths: Vec<String>,
    },
    Edit {
        paths: Vec<String>,
    },
    Fetch {
        url: String,
    },
    /// A search through the contents of a file or a folder, perhaps only in the files that fit `filter`.
    Search {
        path: String,
        filter: Option<String>,
        /// Absent if it prints no lines.
        lines: Option<Search>,
    },
    /// A look at the names in a folder.
    List {
        path: String,
    },
    /// An MCP tool, or any other that is known by its name alone.
    Other {
        name: String,
    },
    /// A tool that rules can name, and that also does what other rules are about.
    Tool {
        name: String,
        /// A subagent's or a skill's name.
        subject: Option<String>,
        effects: Vec<Call>,
        /// The effects are all that it does, so to allow them is to allow it.
        only_effects: bool,
    },
    /// Input that does not fit its tool.
    Unreadable {
        tool: String,
        why: String,
    },
}

impl Call {
    pub fn from_hook(tool: &str, input: &Value) -> Self {
        Self::read(tool, input).unwrap_or_else(|why| Self::Unreadable { tool: tool.into(), why })
    }

    /// From a tool's name in any letter case and its one argument: a command, a path, a URL or a name.
    pub fn from_subject(tool: &str, subject: &str) -> Self {
        let fields: &[&str] = match tool.to_ascii_lowercase().as_str() {
            "apply_patch" if patch::files(subject).is_empty() => return Self::from_subject("Edit", subject),
            "webfetch" if !subject.contains("://") => {
                return Self::Fetch { url: format!("https://{}", subject.trim_start_matches("domain:")) };
            }
            "artifact" | "projects" | "workflow" => &[],
            _ => &[
                "command",
                "file_path",
                "notebook_path",
                "filePath",
                "path",
                "url",
                "subagent_type",
                "skill",
            ],
        };
        Self::from_hook(tool, &fields.iter().map(|field| (*field, subject)).collect())
    }

    fn read(tool: &str, input: &Value) -> Result<Self, String> {
        let optional = |field: &str| match &input[field] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.clone())),
            _ => Err(format!("its \"{field}\" is not text")),
        };
        let text = |field: &str| optional(field)?.ok_or_else(|| format!("it has no \"{field}\""));
        let folder = || Ok::<_, String>(optional("path")?.unwrap_or_else(|| ".".into()));
        let reads = |field: &str| text(field).map(|path| Self::Read { paths: vec![path] });
        let tool_with =
            |subject, effects, only_effects| Self::Tool { name: tool.into(), subject, effects, only_effects };
        let doing = |effect| tool_with(None, vec![effect], true);
        Ok(match tool.to_ascii_lowercase().as_str() {
            "" => return Err("it names no tool".into()),
            "bash" => Self::Command { command: text("command")? },
            "read" => reads("file_path")?,
            "edit" | "write" | "multiedit" => Self::Edit { paths: vec![text("file_path")?] },
            "notebookedit" => Self::Edit { paths: vec![text("notebook_path")?] },
            "apply_patch" => match patch::files(&text("command")?) {
                paths if paths.is_empty() => return Err("its patch names no file".into()),
                paths => Self::Edit { paths },
            },
            "webfetch" => Self::Fetch { url: text("url")? },
            "grep" => doing(Self::Search {
                path: folder()?,
                filter: optional("glob")?,
                lines: Search::of_tool(input),
            }),
            "glob" | "ls" => {
                doing(Self::List { path: listed(folder()?, &optional("pattern")?.unwrap_or_default()) })
            }
            "view_image" => doing(reads("path")?),
            "notebookread" => doing(reads("notebook_path")?),
            "lsp" => doing(reads("filePath")?),
            "powershell" => tool_with(None, powershell(&text("command")?), true),
            "monitor" => {
                let command = optional("command")?.map(|command| Self::Command { command });
                let socket = input["ws"]["url"].as_str().map(|url| Self::Fetch { url: url.into() });
                match Vec::from_iter(command.into_iter().chain(socket)) {
                    effects if effects.is_empty() => return Err("it has no \"command\"".into()),
                    effects => tool_with(None, effects, true),
                }
            }
            "agent" | "task" => {
                let subject = optional("subagent_type")?.unwrap_or_else(|| "general-purpose".into());
                Self::Tool {
                    name: "Agent".into(),
                    subject: Some(subject),
                    effects: Vec::new(),
                    only_effects: false,
                }
            }
            "skill" => tool_with(optional("skill")?, Vec::new(), false),
            "artifact" | "projects" | "workflow" | "senduserfile" => {
                let fields = ["file_path", "file_paths", "files", "local_path", "scriptPath"]
                    .map(|field| &input[field]);
                let values =
                    fields.into_iter().flat_map(|value| value.as_array().map_or(vec![value], Vec::from_iter));
                let sent = Self::Read { paths: values.filter_map(Value::as_str).map(String::from).collect() };
                let saved = Self::Edit { paths: optional("out_dir")?.into_iter().collect() };
                tool_with(None, vec![sent, saved], false)
            }
            _ => Self::Other { name: tool.into() },
        })
    }
}

/// The folder that a pattern starts in.
fn listed(folder: String, pattern: &str) -> String {
    let fixed = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    match fixed.rfind('/') {
        Some(end) if fixed.starts_with(['/', '~']) => fixed[..=end].into(),
        Some(end) => format!("{folder}/{}", &fixed[..end]),
        None => folder,
    }
}

/// Plain words, quotes, pipes and lists mean the same in PowerShell as in bash. The rest is not read.
fn powershell(command: &str) -> Vec<Call> {
    let mut effects = vec![Call::Command { command: command.replace('\\', "/").replace('\r', "\n") }];
    let special = |c: char| "$`(){}@#<".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
    if command.contains(special) {
        let why = "only plain PowerShell commands are understood".into();
        effects.push(Call::Unreadable { tool: "PowerShell".into(), why });
    }
    effects
}
