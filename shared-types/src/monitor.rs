//! Whether a session is monitored, and what is then enforced for it, in words for the person.

use serde::{Deserialize, Serialize};

use crate::{session::GateState, settings::Settings};

/// Whether the host's system can run the monitor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MonitorSupport {
    Available,
    Unavailable {
        reason: String,
    },
    /// The host has not said, as one from before the monitor does not.
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MonitorState {
    /// It holds the session's programs to the rules and guards.
    Rules,
    /// It also keeps the mode, for which the agent has no flag.
    Mode,
    Off {
        reason: String,
    },
    /// The session last ran on a host that had no monitor.
    #[default]
    #[serde(other)]
    Absent,
}

/// How far the rules and guards reach in one session.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Enforcement {
    /// A word or two for the badge, where something is missing.
    pub missing: Option<String>,
    pub sentence: String,
    #[serde(default)]
    pub time_limits: TimeLimits,
}

/// The limits that Reins can hold Full access to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TimeLimits {
    MinutesOrTurn,
    /// Only a hook tells when a turn ends.
    Minutes,
    /// Nothing could ask in the agent's place once the time is up.
    #[default]
    #[serde(other)]
    None,
}

impl MonitorState {
    pub const fn is_on(&self) -> bool {
        match self {
            Self::Rules | Self::Mode => true,
            Self::Off { .. } | Self::Absent => false,
        }
    }

    pub const fn time_limits(&self, gate: &GateState) -> TimeLimits {
        match gate {
            GateState::On => TimeLimits::MinutesOrTurn,
            GateState::Absent if self.is_on() => TimeLimits::Minutes,
            GateState::Absent | GateState::Off { .. } => TimeLimits::None,
        }
    }

    pub fn enforcement(&self, gate: &GateState) -> Enforcement {
        const ALL: &str = "Your rules hold for this agent and for every program that it runs.";
        const NO_HOOK: &str =
            "Your rules for commands and files hold for this agent and for every program that it runs.";
        let off = if let Self::Off { reason } = self { reason.as_str() } else { "" };
        let (missing, sentences) = match (gate, self) {
            (GateState::On, Self::Rules | Self::Mode) => (None, [ALL, "", ""]),
            (GateState::Absent, Self::Rules) => (None, [NO_HOOK, "", ""]),
            (GateState::Absent, Self::Mode) => (None, [NO_HOOK, "Reins keeps this mode for it.", ""]),
            (GateState::Off { reason }, Self::Rules | Self::Mode) => (
                Some("Gate off"),
                [
                    "Only your rules for commands and files hold, through the monitor. Other rules and most guards do not apply.",
                    reason,
                    "",
                ],
            ),
            (GateState::On, Self::Off { .. } | Self::Absent) => (
                matches!(self, Self::Off { .. }).then_some("No monitor"),
                [
                    "Your rules hold for this agent's tool calls, but not for what a script or a build goes on to do.",
                    off,
                    "",
                ],
            ),
            (GateState::Off { reason }, Self::Off { .. } | Self::Absent) => {
                (Some("Gate off"), ["Your rules and the guards do not apply to this session.", reason, off])
            }
            (GateState::Absent, Self::Off { .. } | Self::Absent) => (
                Some("No gate"),
                ["This agent has no hook for the gate, so your rules and the guards do not apply.", off, ""],
            ),
        };
        let sentence =
            Vec::from_iter(sentences.into_iter().filter(|sentence| !sentence.is_empty())).join(" ");
        Enforcement { missing: missing.map(String::from), sentence, time_limits: self.time_limits(gate) }
    }
}

impl Settings {
    /// For a session in this folder. The nearest project that has a choice beats the one for all.
    pub fn monitor_in(&self, folder: Option<&str>) -> MonitorState {
        let projects = folder.into_iter().flat_map(|folder| self.projects_holding(folder));
        let of_project = projects.into_iter().find_map(|(_, project)| project.monitor);
        let off = |reason: &str| MonitorState::Off { reason: reason.into() };
        match (&self.monitor_support, of_project, self.monitor) {
            (MonitorSupport::Unknown, ..) => MonitorState::Absent,
            (MonitorSupport::Unavailable { reason }, ..) => off(reason),
            (MonitorSupport::Available, Some(false), _) => off("The monitor is turned off for this project."),
            (MonitorSupport::Available, None, Some(false)) => {
                off("The monitor is turned off in Settings → Rules.")
            }
            (MonitorSupport::Available, ..) => MonitorState::Rules,
        }
    }
}

/// What the monitor must know of one agent's ways.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    /// Where it keeps its own state and sign-in. Each starts with `~`, with a variable, or in the workspace. A last
    /// `*` stands for any ending.
    pub state: Vec<String>,
    /// The names of the empty folders that its sandbox makes wherever it may write, to mount on, and removes again.
    pub mount_points: Vec<String>,
    /// How the names begin of its threads that go through all of a project's files, to index or search them.
    pub search_threads: Option<String>,
    /// The text just before and just after the model's command, in the script that it gives to a shell.
    pub wrapper: Option<(String, String)>,
}
