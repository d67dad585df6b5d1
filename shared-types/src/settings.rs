//! What a user chooses, as read from settings.toml, and the changes that a client can ask for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    PermissionMode,
    device::DeviceSettings,
    launch::Shell,
    monitor::MonitorSupport,
    rules::{RuleChange, RuleLists},
};

/// Stands where an account's name would, for the folder that the agent uses by itself.
pub const DEFAULT_ACCOUNT: &str = "default";

/// A stored mode that this build does not know is read as Ask.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Settings {
    /// Agent Permissions, the shared default.
    pub mode: PermissionMode,
    /// Permissions for new chats.
    pub chat_mode: Option<PermissionMode>,
    /// How Arguments are read; the platform's own if absent.
    pub shell: Option<Shell>,
    /// How long a chat is idle before its process is put to rest. Zero: never.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub rest_after_seconds: Option<u32>,
    /// Whether sessions are monitored. They are if this is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub monitor: Option<bool>,
    /// The host's own finding. It is here because the modes that an agent has depend on it as on `monitor`.
    pub monitor_support: MonitorSupport,
    /// By agent id. An id that is not in the catalog is the user's own agent.
    pub agents: BTreeMap<String, AgentSettings>,
    /// By absolute path.
    pub projects: BTreeMap<String, ProjectSettings>,
    /// By name.
    pub actions: BTreeMap<String, SavedAction>,
    /// The user's rules, for every project.
    pub permission: RuleLists,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub devices: Option<DeviceSettings>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct AgentSettings {
    pub mode: Option<PermissionMode>,
    pub command: Option<String>,
    /// The command that runs it as a chat, over the Agent Client Protocol.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub acp: Option<String>,
    pub args: Option<String>,
    pub env: BTreeMap<String, String>,
    /// For the user's own agent: the name to show.
    pub name: Option<String>,
    /// For the user's own agent: the arguments that put it in each mode it has.
    #[serde(deserialize_with = "crate::tolerant::flags")]
    pub flags: BTreeMap<PermissionMode, String>,
    /// The config folder of each named account, as it was typed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub accounts: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ProjectSettings {
    pub mode: Option<PermissionMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub monitor: Option<bool>,
    /// The account of new sessions, by agent id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub accounts: BTreeMap<String, String>,
    /// The user's own allow rules for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub allow: Vec<String>,
}

impl Settings {
    /// The projects that hold this folder, nearest first.
    pub fn projects_holding<'a, 'f>(
        &'a self,
        folder: &'f str,
    ) -> impl Iterator<Item = (&'a String, &'a ProjectSettings)> + use<'a, 'f> {
        const SEPARATORS: [char; 2] = ['/', '\\'];
        let holds = move |project: &str| {
            let inside = folder.strip_prefix(project.trim_end_matches(SEPARATORS));
            !project.is_empty()
                && inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(SEPARATORS))
        };
        // A folder sorts before those inside it.
        self.projects.iter().rev().filter(move |(path, _)| holds(path))
    }
}

/// A named prompt for an agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedAction {
    pub agent: String,
    pub prompt: String,
    /// Replaces the agent's configured Arguments.
    pub args: Option<String>,
}

/// The settings in force, and what is wrong with the file, if anything.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsState {
    pub settings: Settings,
    pub file: String,
    /// File, line and cause. While this is set, `settings` are the last good ones and writes are refused.
    pub broken: Option<String>,
    /// Keys that were passed over or read as Ask, each with its line.
    pub warnings: Vec<String>,
}

/// A write that touches only what it names. `None` removes the key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SettingsChange {
    Mode {
        mode: PermissionMode,
    },
    ChatMode {
        mode: Option<PermissionMode>,
    },
    Shell {
        shell: Option<Shell>,
    },
    ProjectMode {
        project: String,
        mode: Option<PermissionMode>,
    },
    /// For one project, or for all.
    Monitor {
        project: Option<String>,
        on: Option<bool>,
    },
    AgentMode {
        agent: String,
        mode: Option<PermissionMode>,
    },
    AgentCommand {
        agent: String,
        command: Option<String>,
    },
    AgentAcp {
        agent: String,
        command: Option<String>,
    },
    AgentArgs {
        agent: String,
        args: Option<String>,
    },
    AgentVariable {
        agent: String,
        name: String,
        value: Option<String>,
    },
    AgentName {
        agent: String,
        name: Option<String>,
    },
    AgentFlags {
        agent: String,
        #[serde(deserialize_with = "crate::tolerant::mode_of_flags")]
        mode: PermissionMode,
        flags: Option<String>,
    },
    AgentAccount {
        agent: String,
        name: String,
        folder: Option<String>,
    },
    ProjectAccount {
        project: String,
        agent: String,
        account: Option<String>,
    },
    RemoveAgent {
        agent: String,
    },
    Action {
        name: String,
        action: Option<SavedAction>,
    },
    Rule {
        change: RuleChange,
    },
    /// Allow rules only.
    ProjectRule {
        project: String,
        change: RuleChange,
    },
}
