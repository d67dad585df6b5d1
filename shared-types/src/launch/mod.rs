//! What goes into launch composition and what comes out. The logic is in the crate `reins-launch`.

mod preview;
mod problem;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::{
    preview::{Exception, Needs, Preview, Renderings},
    problem::{Field, Problem},
};
use crate::{
    LaunchMode, ModeSource, PermissionMode,
    monitor::{Enforcement, MonitorState},
    session::Surface,
};

/// The grammar in which typed arguments are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Shell {
    Posix,
    Powershell,
    Cmd,
}

impl Shell {
    pub const ALL: [Self; 3] = [Self::Posix, Self::Powershell, Self::Cmd];
}

/// An agent of the catalog, or one of the user's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentInfo {
    pub id: String,
    pub name: String,
    /// The catalog's command, which the user's Command replaces.
    pub command: String,
    /// Other names that its program is installed under.
    pub aliases: Vec<String>,
    /// The modes that it has, strictest first.
    #[serde(deserialize_with = "crate::tolerant::modes")]
    pub modes: Vec<PermissionMode>,
    /// False where Ask is only the agent's own default, because we cannot make it ask.
    pub asks: bool,
    /// Whether it can run as a chat.
    pub chat: bool,
    /// The modes that its chats have.
    #[serde(default, deserialize_with = "crate::tolerant::modes")]
    pub chat_modes: Vec<PermissionMode>,
    /// Its chats have no gate, and were never tried on the real program.
    #[serde(default)]
    pub chat_unchecked: bool,
    /// The catalog's command for chats over the Agent Client Protocol, which the user's `acp` replaces.
    #[serde(default)]
    pub acp: Option<String>,
    pub custom: bool,
    /// A command that installs it.
    pub install: Option<String>,
    /// A command that signs in to it.
    pub sign_in: Option<String>,
}

/// What the machine that launches contributes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaunchMachine {
    /// The grammar to use where settings name none.
    pub shell: Shell,
    /// The environment that agents inherit. `~` and variables expand from it.
    pub variables: BTreeMap<String, String>,
    /// The text of the files that `needs` names. A launch's mode never depends on them.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub files: BTreeMap<String, String>,
    #[serde(skip)]
    pub wiring: Wiring,
}

/// What the host adds to a launch to put the gate in it. Previews leave it out, since a copied command has no
/// host behind it, and all of its calls would be denied.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wiring {
    pub options: Vec<String>,
    /// A JSON object, merged over the user's own settings for the launch.
    pub settings: String,
    /// Typed options that are left out, because they would override one of `options`.
    pub outranks: Vec<String>,
    /// Variables to set, over all others.
    pub set: Vec<(String, String)>,
    /// Variables to remove, whoever set them.
    pub unset: Vec<String>,
    /// Why the gate will not be in place all the same, where that is known before the agent starts.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct LaunchRequest {
    pub agent: String,
    pub surface: Surface,
    /// A named account, or `default`. Absent: the one that the folder's project has chosen.
    #[cfg_attr(test, ts(optional))]
    pub account: Option<String>,
    /// The session's own choice.
    pub mode: Option<PermissionMode>,
    /// The mode of the task that holds the folder. The host looks it up at each launch.
    #[serde(skip)]
    pub task_mode: Option<PermissionMode>,
    /// The person has chosen to go on without the gate. The host sets it from the session.
    #[serde(skip)]
    pub gate_waived: bool,
    /// The absolute path of the folder to run in. The nearest project that holds it lends its mode.
    pub folder: Option<String>,
    /// Stands in for the configured Arguments.
    pub args: Option<String>,
    /// Arguments that the launch brings itself. They replace the configured ones, but keep the agent's
    /// effective mode unless they set permissions.
    pub own_args: Option<String>,
    /// Stands in for the configured grammar.
    pub shell: Option<Shell>,
    pub prompt: Option<String>,
    pub conversation: Option<Conversation>,
    /// What a Custom session stored at its first launch. It counts only while `mode` is absent.
    #[cfg_attr(test, ts(optional))]
    pub custom_options: Option<CustomOptions>,
}

/// The permission options that make a terminal Custom. The session keeps them, whatever is typed later.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CustomOptions {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Conversation {
    /// An id to give the new conversation, if the agent lets us choose.
    New {
        id: String,
    },
    Resume {
        id: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Launch {
    pub mode: LaunchMode,
    pub source: ModeSource,
    /// False where the mode is only the agent's own default.
    pub enforced: bool,
    /// The modes that the agent has in this folder, and those of them that the monitor keeps.
    #[serde(default, deserialize_with = "crate::tolerant::modes")]
    pub offered: Vec<PermissionMode>,
    #[serde(default, deserialize_with = "crate::tolerant::modes")]
    pub held: Vec<PermissionMode>,
    #[serde(default)]
    pub monitor: MonitorState,
    #[serde(default)]
    pub enforcement: Enforcement,
    /// The named account, whose folder is in `env`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub account: Option<String>,
    /// Why the mode is not the one that `source` asked for.
    pub note: Option<String>,
    /// The grammar that its texts were read in.
    pub shell: Shell,
    /// The words of the Arguments, as read.
    pub args: Vec<String>,
    /// The program and the words that belong to it.
    pub command: Vec<String>,
    /// `args` less its permission options: what a chat adds to its own.
    pub other_args: Vec<String>,
    /// The whole command of a terminal.
    pub argv: Vec<String>,
    /// Added to the inherited environment.
    pub env: BTreeMap<String, String>,
    /// Removed from the inherited environment.
    pub unset: Vec<String>,
    /// A first prompt that has to be pasted once the agent is ready.
    pub paste: Option<String>,
    /// The conversation's id, if `argv` names one.
    pub conversation: Option<String>,
    /// Set where `mode` is Custom: what to store, and to hand back on resume.
    pub custom_options: Option<CustomOptions>,
    /// The agent's own allow rules among the typed options and, from the host, in the user's configuration.
    /// What they match runs unasked in every mode.
    pub allowed: Vec<String>,
    /// A word of `argv` that holds a settings file's content, which may be secret. Other users can read a
    /// command line, so the launcher saves the word in a private file and passes that file's path instead.
    pub private_word: Option<String>,
}
