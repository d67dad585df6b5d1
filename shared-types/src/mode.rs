//! The four permission modes, their wording, and where a launch's mode came from.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, ErrorCode};

/// Ordered from strictest to loosest, so `a > b` reads "a is looser than b".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PermissionMode {
    #[default]
    Ask,
    AcceptEdits,
    Auto,
    Bypass,
}

impl PermissionMode {
    pub const ALL: [Self; 4] = [Self::Ask, Self::AcceptEdits, Self::Auto, Self::Bypass];

    /// The spelling in settings.toml, on the command line and on the wire.
    pub const fn value(self) -> &'static str {
        match self {
            Self::Ask => "ask",
            Self::AcceptEdits => "accept-edits",
            Self::Auto => "auto",
            Self::Bypass => "bypass",
        }
    }

    pub const fn label(self) -> &'static str {
        match self {
            Self::Ask => "Ask for approval",
            Self::AcceptEdits => "Accept edits",
            Self::Auto => "Approve for me",
            Self::Bypass => "Full access",
        }
    }

    pub const fn description(self) -> &'static str {
        match self {
            Self::Ask => "Nothing is changed unless you, or a rule of yours, allowed it.",
            Self::AcceptEdits => "Changes inside the workspace go ahead. The rest asks.",
            Self::Auto => "The agent's own reviewer decides what may run.",
            Self::Bypass => "Everything runs unasked, but for your rules. Codex also loses its sandbox.",
        }
    }
}

impl FromStr for PermissionMode {
    type Err = Error;

    /// Reads a value in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|mode| mode.value().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let known = Self::ALL.map(Self::value).join(", ");
            ErrorCode::Invalid.with(format!("{text:?} is not a mode. Use one of: {known}."))
        })
    }
}

/// A mode that only another version knows is Ask.
impl<'de> Deserialize<'de> for PermissionMode {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(LaunchMode::deserialize(from)?.known().unwrap_or(Self::Ask))
    }
}

impl fmt::Display for PermissionMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}

/// What a launch runs in: one of the four modes, or typed options that fit none of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum LaunchMode {
    Custom,
    #[serde(untagged)]
    Known(PermissionMode),
}

/// The derived one would make, and drop, an error message for every known mode.
impl<'de> Deserialize<'de> for LaunchMode {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let known = PermissionMode::ALL.into_iter().find(|mode| mode.value() == text);
        Ok(if text == "custom" { Self::Custom } else { Self::Known(known.unwrap_or(PermissionMode::Ask)) })
    }
}

impl LaunchMode {
    pub const fn known(self) -> Option<PermissionMode> {
        match self {
            Self::Custom => None,
            Self::Known(mode) => Some(mode),
        }
    }

    pub const fn label(self) -> &'static str {
        match self {
            Self::Custom => "Custom",
            Self::Known(mode) => mode.label(),
        }
    }
}

/// Why a launch has its mode. The first of these that is set wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ModeSource {
    Session,
    Task,
    Project,
    ChatDefault,
    Arguments,
    Command,
    Environment,
    Agent,
    SharedDefault,
    /// One that only another version knows.
    #[serde(other)]
    Other,
}

impl ModeSource {
    pub const ALL: [Self; 10] = [
        Self::Session,
        Self::Task,
        Self::Project,
        Self::ChatDefault,
        Self::Arguments,
        Self::Command,
        Self::Environment,
        Self::Agent,
        Self::SharedDefault,
        Self::Other,
    ];

    /// Completes "set by ...".
    pub const fn label(self) -> &'static str {
        match self {
            Self::Session => "this session's own choice",
            Self::Task => "the task's own mode",
            Self::Project => "the project's own mode",
            Self::ChatDefault => "Permissions for new chats",
            Self::Arguments => "its Arguments",
            Self::Command => "its Command",
            Self::Environment => "its environment",
            Self::Agent => "its own setting",
            Self::SharedDefault => "Agent Permissions",
            Self::Other => "a setting of its host",
        }
    }
}
