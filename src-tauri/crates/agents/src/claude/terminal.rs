//! Claude Code in its own interface.

use crate::terminal::PromptInput;

pub fn prompt_input(arguments: &[String]) -> PromptInput {
    let is_batch = arguments.iter().any(|word| word == "-p" || word == "--print");
    if is_batch { PromptInput::Piped(&[]) } else { PromptInput::Pasted }
}

pub fn takes_input(screen: &str) -> bool {
    let lines = Vec::from_iter(screen.lines().map(str::trim));
    lines.windows(2).any(|pair| pair[0].starts_with("──") && pair[1].starts_with('❯'))
}
