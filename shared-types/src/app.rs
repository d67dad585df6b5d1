//! The state that every window shows, and the events that keep it current.

use serde::{Deserialize, Serialize};

use crate::{
    launch::{AgentInfo, Shell},
    session::{Session, SessionId},
    settings::SettingsState,
    task::{Task, TaskId},
};

/// The host's half of the handshake.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HostInfo {
    pub protocol: u32,
    pub version: String,
    /// The names of the commands that this client may call.
    pub capabilities: Vec<String>,
    pub pid: u32,
    /// Tells this run of the host from any other, which would not know the keys of its calls.
    pub run: String,
    /// The platform's own grammar.
    pub shell: Shell,
    /// The user's home folder.
    pub home: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Project {
    /// Absolute, with links resolved.
    pub path: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Agent {
    pub info: AgentInfo,
    pub presence: Presence,
    /// Whether it has a hook through which rules and guards reach its calls.
    pub gated: bool,
    /// Whether its chat can go on as a terminal, and back.
    #[serde(default)]
    pub switches_surface: bool,
    /// Absent until an installed agent has been asked.
    #[serde(default)]
    pub sign_in: Option<SignIn>,
    /// Its named accounts. Absent for an agent that cannot have any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub accounts: Option<Vec<Account>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Account {
    pub name: String,
    pub sign_in: Option<SignIn>,
    /// A command that signs in to it.
    pub sign_in_command: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SignIn {
    /// It has a sign-in or a key, or needs none. The service may still refuse it.
    SignedIn,
    SignedOut,
    /// It has no way to tell, or did not answer.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Presence {
    Detecting,
    Missing {
        /// Set where the agent's own settings are the cause, so that installing it would not help.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        problem: Option<String>,
    },
    Found {
        path: String,
        version: Option<String>,
    },
}

/// One level of the host's file system, for choosing a folder from a browser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FolderListing {
    pub path: String,
    pub parent: Option<String>,
    pub folders: Vec<Project>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AppState {
    pub onboarded: bool,
    pub settings: SettingsState,
    #[serde(deserialize_with = "crate::tolerant::list")]
    pub agents: Vec<Agent>,
    pub projects: Vec<Project>,
    /// Newest first, removed ones too.
    #[serde(deserialize_with = "crate::tolerant::list")]
    pub tasks: Vec<Task>,
    /// Newest first, those of removed tasks too.
    #[serde(deserialize_with = "crate::tolerant::list")]
    pub sessions: Vec<Session>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AppEvent {
    Snapshot {
        state: AppState,
    },
    Onboarded,
    Settings {
        settings: SettingsState,
    },
    Agents {
        #[serde(deserialize_with = "crate::tolerant::list")]
        agents: Vec<Agent>,
    },
    /// Also sent when a project's trust has changed.
    Projects {
        projects: Vec<Project>,
    },
    /// Added or changed, as by removing or restoring it.
    Task {
        task: Box<Task>,
    },
    /// Deleted for good.
    TaskDeleted {
        task: TaskId,
    },
    /// Added or changed.
    Session {
        session: Session,
    },
    SessionRemoved {
        session: SessionId,
    },
}
