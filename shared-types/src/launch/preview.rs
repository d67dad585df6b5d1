//! What Settings shows about launches.

use serde::{Deserialize, Serialize};

use super::{Launch, Problem};
use crate::{LaunchMode, ModeSource, PermissionMode};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Preview {
    Ready {
        launch: Box<Launch>,
        /// The mode and its reasons, in sentences.
        why: String,
        /// The command in the grammar that its arguments were read in, with the user's variables masked.
        shown: String,
        /// The exact command, to copy.
        commands: Renderings,
    },
    Refused {
        problem: Problem,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Renderings {
    pub posix: String,
    pub powershell: String,
    pub cmd: String,
}

/// Something that will not follow the shared default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Exception {
    Agent { agent: String, name: String, mode: LaunchMode, source: ModeSource },
    Chats { mode: PermissionMode },
    Project { path: String, mode: PermissionMode },
}

/// What to put in a `LaunchMachine` before composing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Needs {
    pub variables: Vec<String>,
    /// As typed: a relative path starts from the launch's folder. They depend on the variables.
    pub files: Vec<String>,
}

impl Launch {
    /// The mode and its reasons, in sentences.
    pub fn why(&self) -> String {
        let mut sentences = vec![format!("{}, set by {}.", self.mode.label(), self.source.label())];
        sentences.extend(self.note.clone());
        if !self.enforced {
            sentences.push("Reins cannot make this agent ask, so the agent's own default applies.".into());
        }
        if !self.allowed.is_empty() {
            const NAMED: usize = 8;
            let (named, others) = self.allowed.split_at(self.allowed.len().min(NAMED));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            sentences.push(format!("What these allow runs unasked: {}{more}.", named.join(", ")));
        }
        sentences.join(" ")
    }
}
