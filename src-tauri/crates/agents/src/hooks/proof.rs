//! Seeing that the gate's hook is in place, from the agent's own list of hooks. A chat asks its own process.
//! A terminal's cannot be asked, so a [`Probe`] starts another with the same options, and gives it no prompt.

use reins_types::Result;
use serde_json::Value;

/// Why the hook is not in place, if it is not.
pub type Proof = std::result::Result<(), String>;

pub(crate) const MANAGED: &str = "A managed policy allows no hooks but its own.";

pub struct Probe {
    /// The words that follow the agent's command.
    pub arguments: Vec<String>,
    /// All that is written to the process.
    pub input: String,
    read: fn(&Value) -> Option<Result<Proof>>,
}

impl Probe {
    pub(crate) fn new(
        arguments: Vec<String>,
        messages: &[Value],
        read: fn(&Value) -> Option<Result<Proof>>,
    ) -> Self {
        Self { arguments, input: messages.iter().map(|message| format!("{message}\n")).collect(), read }
    }

    /// `None` until the line that settles it. An error is one that would stop the agent without the gate too.
    pub fn read(&self, line: &str) -> Option<Result<Proof>> {
        (self.read)(&serde_json::from_str(line).ok()?)
    }
}
