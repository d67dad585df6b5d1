//! An agent in its own interface: how it is given its first prompt, which is pasted since every user of the machine
//! can read a command line, and what its log says that no hook does.

use serde_json::Value;

use crate::{hooks::Hooked, json::Json};

/// How Codex words a call that it blocked because a hook could not be run.
pub const CODEX_HOOK_FAILED: &str = " blocked by PreToolUse hook: PreToolUse hook failed.";

/// Whether this item of a Codex conversation's log is the result of such a call.
pub fn is_codex_hook_failure(item: &Value) -> bool {
    let is_notice = |line: &str| {
        let rest = line.strip_prefix("Command").or_else(|| line.strip_prefix("Tool call"));
        rest.is_some_and(|rest| rest.starts_with(CODEX_HOOK_FAILED))
    };
    item["output"].content().lines().any(is_notice)
}

impl Hooked {
    /// Whether these Arguments leave it with an interface to paste into.
    pub fn is_interactive(self, arguments: &[String]) -> bool {
        let batch: &[&str] = match self {
            Self::Claude => &["-p", "--print"],
            Self::Codex => &["exec", "review"],
        };
        !arguments.iter().any(|word| batch.contains(&word.as_str()))
    }

    /// Whether the screen shows its prompt box, with no dialog of its start-up still to come.
    pub fn takes_input(self, screen: &str) -> bool {
        let lines = Vec::from_iter(screen.lines().map(str::trim));
        match self {
            Self::Claude => {
                lines.windows(2).any(|pair| pair[0].starts_with("──") && pair[1].starts_with('❯'))
            }
            // A dialog marks its choice as the prompt box is marked: "› 1. Yes".
            Self::Codex => {
                let is_box = |text: &str| !text.starts_with(|first: char| first.is_ascii_digit());
                !lines.contains(&"loading")
                    && lines.iter().any(|line| line.strip_prefix("› ").is_some_and(is_box))
            }
        }
    }

    /// The text to paste, so that the prompt means what it would on the command line.
    pub fn as_pasted(self, prompt: &str) -> String {
        let prompt = prompt.trim();
        let before = match (self, prompt.chars().next()) {
            // Both would run the rest as the person's own shell command, which meets no hook.
            (_, Some('!')) => "\\",
            (Self::Codex, Some('/')) => " ",
            _ => "",
        };
        // Enter would pick from a list of completions, or continue the line.
        let last = prompt.split_whitespace().next_back().unwrap_or_default();
        let after =
            if last.starts_with(['@', '$', '/', '#', ':']) || last.ends_with('\\') { " " } else { "" };
        format!("{before}{prompt}{after}")
    }
}
