//! Codex in its own interface.

use crate::terminal::PromptInput;

pub fn prompt_input(arguments: &[String]) -> PromptInput {
    let is_batch = arguments.iter().any(|word| word == "exec" || word == "review");
    if is_batch { PromptInput::Piped(&["-"]) } else { PromptInput::Pasted }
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
