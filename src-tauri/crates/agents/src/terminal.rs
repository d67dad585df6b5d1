//! An agent in its own interface: what can be seen of it from outside, and how it gets its first prompt. That is never
//! on its command line, which every user of the machine can read.

use reins_types::{Error, PermissionMode, chat::Usage, session::Timestamp};

/// Follows one run of an agent. It reads the agent's files, so it is called off the event loop.
pub trait Observer: Send {
    /// `processes` are the ids of the terminal's processes, parents first.
    fn look(&mut self, processes: &[u32], screen: &str) -> Observation;
}

#[derive(Debug, Default)]
pub struct Observation {
    /// If known: the conversation, where there is one to resume.
    pub conversation: Option<Option<String>>,
    pub mode: Option<ShownMode>,
    /// The latest turn has just failed, and no hook says so.
    pub turn_failure: Option<Error>,
    /// Since when it has waited for a prompt. A turn that began earlier is over, though no hook may have said so.
    pub idle_since: Option<Timestamp>,
    /// The tokens that it has used since the last look.
    pub used: Option<Usage>,
    /// Why the agent must be stopped.
    pub fault: Option<Error>,
}

#[derive(Debug, PartialEq)]
pub enum ShownMode {
    Mode { mode: PermissionMode, caveat: Option<String> },
    Planning,
}

/// How an agent takes its first prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PromptInput {
    Pasted,
    /// Its Arguments leave it no interface. It reads its standard input once these words end its command line.
    Piped(&'static [&'static str]),
}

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
