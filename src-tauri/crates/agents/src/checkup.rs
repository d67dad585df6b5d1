//! What the doctor needs in order to try an agent in a throwaway home, against the scripted model.

use std::path::Path;

use serde_json::Value;

pub struct Checkup {
    /// The files that take the agent past its first run, by their paths in the home folder.
    pub files: fn(&CheckupHome, UserConfig) -> Vec<(&'static str, String)>,
    /// The variables that point it at the model.
    pub variables: fn(&CheckupHome) -> Vec<(&'static str, String)>,
    /// Absent if its command tool takes no folder.
    pub command_in_folder: Option<CommandInFolder>,
    /// Whether a chat runs a program as its hook, and does not take the hook over its own protocol.
    pub chat_runs_hook: bool,
    /// Words of its refusal to run as root in Full access, if it refuses.
    pub root_refusal: Option<&'static str>,
}

/// The name and the input of a tool that runs this command in that folder.
pub type CommandInFolder = fn(&str, &Path) -> (&'static str, Value);

pub struct CheckupHome {
    pub project: String,
    pub temporary: String,
    pub model_url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UserConfig {
    Plain,
    /// The agent's own settings ask for all the access that they can.
    Loosest,
}
