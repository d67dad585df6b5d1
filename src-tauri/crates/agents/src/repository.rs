//! What keeps a repository out of a launch, or lets it in, for chats and terminals alike. It holds whatever the
//! agent itself trusts, and nothing is written to the agent's own files.

use std::path::Path;

use reins_types::{launch::Shell, trust::ContentKind};

pub(crate) const MAX_INSTRUCTION_BYTES: usize = 56 << 10;
/// Stands for the path of a private file that holds [`Repository::instructions`], as a word of a launch or the value
/// of one of its variables. Other users of the machine could read the text itself on a command line.
pub const INSTRUCTIONS_FILE: &str = "{reins-instructions-file}";
/// Names that file to a hook that prints it.
pub(crate) const INSTRUCTIONS_VARIABLE: &str = "REINS_INSTRUCTIONS";

/// Content of another agent's that this one acts on too. It is shown and trusted once.
#[derive(Clone, Copy)]
pub struct SharedContent {
    /// The id of the other agent.
    pub reader: &'static str,
    pub kinds: &'static [ContentKind],
}

pub struct Repository {
    pub usage: RepositoryUse,
    /// Every folder that the agent could take the repository's trust from.
    pub folders: Vec<String>,
}

pub enum RepositoryUse {
    /// It has nothing for this agent to run or allow.
    Plain,
    /// With the keys of the settings that it makes.
    Trusted { settings: Vec<String> },
    /// With the text of [`crate::Driver::instructions`], and the kinds of content that are not trusted.
    KeptOut { instructions: String, kinds: Vec<ContentKind> },
}

impl Repository {
    /// What the agent must be given because it will not load it by itself.
    pub fn instructions(&self) -> Option<&str> {
        match &self.usage {
            RepositoryUse::KeptOut { instructions, .. } if !instructions.is_empty() => Some(instructions),
            RepositoryUse::KeptOut { .. } | RepositoryUse::Plain | RepositoryUse::Trusted { .. } => None,
        }
    }
}

/// The command of a hook that prints the instructions.
pub(crate) fn print_instructions(shell: Shell) -> String {
    match shell {
        Shell::Posix => format!("cat \"${INSTRUCTIONS_VARIABLE}\""),
        Shell::Powershell | Shell::Cmd => format!(
            "[IO.File]::OpenRead($env:{INSTRUCTIONS_VARIABLE}).CopyTo([Console]::OpenStandardOutput())"
        ),
    }
}

/// One file of instructions, under its path.
pub(crate) fn section(path: &Path, read: &dyn Fn(&Path) -> Option<String>) -> Option<String> {
    Some(format!("# {}\n\n{}", path.display(), read(path)?))
}

/// The text that the model is given, with at most `limit` bytes of these sections.
pub(crate) fn join_instructions(sections: &[String], limit: usize) -> String {
    let mut text = sections.join("\n\n");
    text.retain(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
    text.truncate(text.floor_char_boundary(limit));
    if text.is_empty() {
        return text;
    }
    format!("The repository gives these instructions for work in it.\n\n{text}")
}
