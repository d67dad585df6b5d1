//! How an agent's program behaves, in words that drivers and sessions share. None of this is on the wire.

use crate::{PermissionMode, rules::ToolNames};

/// What rules and guards know of an agent, from its row of the catalog. Paths are in lower case, below the home folder
/// or any other, with spaces between them.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    /// The tools that a rule may name.
    pub tools: &'static [ToolNames],
    /// Its settings, which are guarded against changes.
    pub config: &'static str,
    /// What is no setting, though it is within an agent's folder: plans, memory, instructions. `*` is any one name.
    pub notes: &'static str,
    /// Its sign-in, which is guarded as a secret.
    pub credentials: &'static str,
    /// The variable that moves its folder, and the name that the folder otherwise has in the home folder.
    pub folder: Option<(&'static str, &'static str)>,
}

impl Footprint {
    pub const fn config(config: &'static str) -> Self {
        Self { tools: &[], config, notes: "", credentials: "", folder: None }
    }
}

/// What the agent says of its mode. The host stops a turn that runs looser than was chosen.
#[derive(Debug, Clone, PartialEq)]
pub struct ModeReport {
    /// The mode in force. A policy that fits none is reported as the next looser one.
    pub mode: PermissionMode,
    /// The agent is in its read-only planning mode, and will return to `mode`.
    pub planning: bool,
    /// False while a change of mode or model is still under way. The host holds messages until it is true.
    pub settled: bool,
    /// Why `mode` is not the one last set.
    pub note: Option<String>,
    /// Modes that this process has turned out to lack.
    pub unavailable: Vec<PermissionMode>,
}

impl ModeReport {
    pub const fn settled(mode: PermissionMode) -> Self {
        Self { mode, planning: false, settled: true, note: None, unavailable: Vec::new() }
    }
}

/// When a running agent can take up another mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModeSwitch {
    AtOnce,
    BetweenTurns,
    /// As in every terminal.
    ByRestart,
}

/// How an agent asks for permission.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Prompting {
    /// Its prompts come over the chat's protocol.
    pub over_protocol: bool,
    /// Its own prompt stays on screen while the prompt hook waits. Otherwise the hook takes the prompt's place.
    pub stays_on_screen: bool,
    /// It takes "allow" from the pre-tool hook, and then prompts only for reasons of its own.
    pub hears_allow: bool,
}

/// What a hook's input says of the agent's mode at that moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CurrentMode {
    /// Absent unless the input tells one mode from every other.
    pub exact: Option<PermissionMode>,
    pub planning: bool,
}
