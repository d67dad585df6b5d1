//! Codex in its own interface, and what its log says that no hook does.

use serde_json::Value;

use crate::json::Json;

/// How Codex words a call that it blocked because a hook could not be run.
pub const HOOK_FAILED: &str = " blocked by PreToolUse hook: PreToolUse hook failed.";

/// Whether this item of a Codex conversation's log is the result of such a call.
pub fn is_hook_failure(item: &Value) -> bool {
    let is_notice = |line: &str| {
        let rest = line.strip_prefix("Command").or_else(|| line.strip_prefix("Tool call"));
        rest.is_some_and(|rest| rest.starts_with(HOOK_FAILED))
    };
    item["output"].content().lines().any(is_notice)
}

pub fn is_interactive(arguments: &[String]) -> bool {
    !arguments.iter().any(|word| word == "exec" || word == "review")
}

pub fn takes_input(screen: &str) -> bool {
    let lines = Vec::from_iter(screen.lines().map(str::trim));
    // A dialog marks its choice as the prompt box is marked: "› 1. Yes".
    let is_box = |text: &str| !text.starts_with(|first: char| first.is_ascii_digit());
    !lines.contains(&"loading") && lines.iter().any(|line| line.strip_prefix("› ").is_some_and(is_box))
}

/// After a space, a leading slash is no command.
pub fn as_pasted(prompt: &str) -> String {
    let pasted = crate::terminal::as_pasted(prompt);
    if pasted.starts_with('/') { format!(" {pasted}") } else { pasted }
}
