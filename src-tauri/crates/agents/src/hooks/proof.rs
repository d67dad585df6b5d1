//! Seeing that the gate's hook is in place, from the agent's own list of hooks. A chat asks its own process.
//! A terminal's cannot be asked, so a [`Probe`] starts another with the same options, and gives it no prompt.
//! Where that would double the time to start, the hook's own first word is the proof.

use reins_types::Result;
use serde_json::Value;

/// Why the hook is not in place, if it is not.
pub type Proof = std::result::Result<(), String>;

pub(crate) const MANAGED: &str = "A managed policy allows no hooks but its own.";

pub enum TerminalProof {
    NoGate,
    Probe(Probe),
    /// The hook reports the agent's start, by the time that the screen shows this text.
    HookAtStart {
        due_at: &'static str,
    },
    /// The hook is silent until the first prompt, which has been taken once the screen shows this text.
    HookAtPrompt {
        due_at: &'static str,
    },
}

pub struct Probe {
    /// The words that follow the agent's command.
    pub arguments: Vec<String>,
    /// All that is written to the process.
    pub input: String,
    pub(crate) read: fn(&Value) -> Option<Result<Proof>>,
    /// Changes the words of the terminal's launch to fit this version, given the message that settled the proof.
    pub(crate) fit: fn(&Value, &mut [String]),
}

impl Probe {
    pub(crate) fn new(
        arguments: Vec<String>,
        messages: &[Value],
        read: fn(&Value) -> Option<Result<Proof>>,
    ) -> Self {
        Self {
            arguments,
            input: messages.iter().map(|message| format!("{message}\n")).collect(),
            read,
            fit: |_, _| (),
        }
    }

    /// `None` until the line that settles it. An error is one that would stop the agent without the gate too.
    /// That line may show that this version would complain of something in `launch`, which is then taken out.
    pub fn read(&self, line: &str, launch: &mut [String]) -> Option<Result<Proof>> {
        let message = serde_json::from_str(line).ok()?;
        (self.read)(&message).inspect(|_| (self.fit)(&message, launch))
    }
}
