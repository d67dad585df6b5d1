//! What a tool call would do, in the terms that rules are written in. Each driver reads its own tools into these.

use serde::{Deserialize, Serialize};

use crate::Search;

/// Paths are as the agent gave them: absolute, from the call's folder, or from `~`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Operation {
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
    /// A tool that puts something to the person. A rule can deny it, but no rule or grant answers for them.
    Question {
        name: String,
    },
    /// A tool that rules can name, and that also does what other rules are about.
    Tool {
        name: String,
        /// A subagent's or a skill's name.
        subject: Option<String>,
        effects: Vec<Operation>,
        /// The effects are all that it does, so to allow them is to allow it.
        only_effects: bool,
    },
    /// Input that does not fit its tool.
    Unreadable {
        tool: String,
        why: String,
    },
}

impl Operation {
    /// A tool that does these things and nothing else.
    pub fn tool_doing(name: &str, effects: Vec<Self>) -> Self {
        Self::Tool { name: name.into(), subject: None, effects, only_effects: true }
    }

    /// The start of a subagent of this kind.
    pub fn subagent(kind: Option<String>) -> Self {
        Self::Tool { name: "Agent".into(), subject: kind, effects: Vec::new(), only_effects: false }
    }

    /// Plain words, quotes, pipes and lists mean the same in PowerShell as in bash. The rest is not read.
    pub fn powershell(command: &str) -> Self {
        let mut effects = vec![Self::Command { command: command.replace('\\', "/").replace('\r', "\n") }];
        let special = |c: char| "$`(){}@#<".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
        if command.contains(special) {
            let why = "only plain PowerShell commands are understood".into();
            effects.push(Self::Unreadable { tool: "PowerShell".into(), why });
        }
        Self::tool_doing("PowerShell", effects)
    }
}
