//! Moving in from Orca: where its folder is, and the preview of what an import would do. A preview holds no
//! variable's value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{LaunchMode, ModeSource, PermissionMode};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ImportRequest {
    /// Absolute paths, of which the first that holds a profile is read. None: where Orca keeps it on the host.
    pub folders: Vec<String>,
    /// The person has just been asked for Agent Permissions, so it is their choice even if nothing was saved.
    pub answered: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportPreview {
    /// The file of Orca's that was read.
    pub file: String,
    /// Whether importing would write anything.
    pub changes: bool,
    /// Agent Permissions.
    pub shared: ImportedDefault,
    /// Permissions for new chats.
    pub chats: ImportedDefault,
    /// Every agent, whether or not the import touches it.
    pub agents: Vec<ImportedAgent>,
    /// Where a choice made in Reins stays in place of Orca's, in sentences.
    pub kept: Vec<String>,
    /// What could not be imported as it was, and why, in sentences.
    pub problems: Vec<String>,
}

/// A default mode as it will be after the import.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportedDefault {
    /// Absent where chats follow each agent's mode.
    pub mode: Option<PermissionMode>,
    pub changed: bool,
    /// Full access that comes only from what Orca ships with.
    pub shipped_default: bool,
}

/// An agent as it will be after the import.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportedAgent {
    pub id: String,
    pub name: String,
    /// Of a terminal, outside any project with a mode of its own. Absent where what is already typed in Reins
    /// refuses the launch.
    pub mode: Option<LaunchMode>,
    pub source: Option<ModeSource>,
    /// False where the mode is only the agent's own default.
    pub enforced: bool,
    /// Full access that comes only from what Orca ships with.
    pub shipped_default: bool,
    /// Orca ships with Full access for it, but the person's choice of a stricter mode applies.
    pub overruled: bool,
    /// The Command that the import adds, with the values of its variables masked.
    pub command: Option<String>,
    /// The Arguments that it adds.
    pub args: Option<String>,
    /// The names of the variables that it adds.
    pub variables: Vec<String>,
}

/// Where Orca may keep its folder for a user with this environment, likeliest first.
pub fn orca_folders(variables: &BTreeMap<String, String>) -> Vec<String> {
    let variable = |name: &str| variables.get(name).filter(|value| !value.is_empty()).cloned();
    if let Some(folder) = variable("ORCA_USER_DATA_PATH") {
        return vec![folder];
    }
    let in_home = |folder: &str| variable("HOME").map(|home| format!("{home}/{folder}"));
    let base = if cfg!(windows) {
        variable("APPDATA")
    } else if cfg!(target_os = "macos") {
        in_home("Library/Application Support")
    } else {
        variable("XDG_CONFIG_HOME").or_else(|| in_home(".config"))
    };
    base.iter().flat_map(|base| ["orca", "Orca"].map(|name| format!("{base}/{name}"))).collect()
}
