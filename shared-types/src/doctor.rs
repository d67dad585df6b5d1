//! What the doctor found: whether each promise holds on the agents that are installed.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DoctorReport {
    /// False if any check fails. A missing agent fails none.
    pub holds: bool,
    pub agents: Vec<AgentReport>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentReport {
    pub agent: String,
    pub name: String,
    /// The program that a launch runs, and the words that belong to it.
    pub command: Vec<String>,
    pub version: Option<String>,
    /// Why nothing was checked.
    pub missing: Option<String>,
    pub checks: Vec<DoctorCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DoctorCheck {
    pub id: String,
    pub promise: String,
    pub chat: Finding,
    pub terminal: Finding,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "result", rename_all = "snake_case")]
pub enum Finding {
    Holds,
    /// It was broken, or could not be shown to hold.
    Fails {
        why: String,
    },
    /// There is nothing to check.
    Skipped {
        why: String,
    },
}

impl DoctorReport {
    pub fn of(agents: Vec<AgentReport>) -> Self {
        let checks = agents.iter().flat_map(|agent| &agent.checks);
        let fails = |finding: &Finding| matches!(finding, Finding::Fails { .. });
        let holds = !checks.flat_map(|check| [&check.chat, &check.terminal]).any(fails);
        Self { holds, agents }
    }
}
