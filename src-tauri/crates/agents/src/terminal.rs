//! An agent in its own interface. Its first prompt is pasted, since every user of the machine can read a command line.

/// The text to paste, so that the prompt means what it would on the command line.
pub fn as_pasted(prompt: &str) -> String {
    let prompt = prompt.trim();
    // An agent would run the rest as the person's own shell command, which meets no hook.
    let before = if prompt.starts_with('!') { "\\" } else { "" };
    // Enter would pick from a list of completions, or continue the line.
    let last = prompt.split_whitespace().next_back().unwrap_or_default();
    let after = if last.starts_with(['@', '$', '/', '#', ':']) || last.ends_with('\\') { " " } else { "" };
    format!("{before}{prompt}{after}")
}
