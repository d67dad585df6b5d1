//! What the turns of sessions have used, and how much of each plan is left, as the agents report it.

use serde::{Deserialize, Serialize};

use crate::session::Timestamp;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LimitWindow {
    /// Its length, such as "5 hours".
    pub name: String,
    pub used_percent: f64,
    pub resets: Option<Timestamp>,
}

impl LimitWindow {
    pub fn name_of(minutes: u64) -> String {
        let (count, unit) = match minutes {
            0 => return "Plan".into(),
            _ if minutes.is_multiple_of(24 * 60) => (minutes / (24 * 60), "day"),
            _ if minutes.is_multiple_of(60) => (minutes / 60, "hour"),
            _ => (minutes, "minute"),
        };
        format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentLimits {
    pub agent: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub account: Option<String>,
    pub reported: Timestamp,
    /// The fullest first.
    pub windows: Vec<LimitWindow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UsageTotal {
    pub name: String,
    pub turns: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Of the turns whose agent gave one.
    pub cost_usd: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UsageReport {
    /// Without the windows that have been reset since. The agent with the fullest comes first.
    pub limits: Vec<AgentLimits>,
    /// Named as 2027-01-31, oldest first. A day without turns is absent.
    pub days: Vec<UsageTotal>,
    /// Here and below, the most tokens first.
    pub agents: Vec<UsageTotal>,
    /// Work in place is named after its project's folder.
    pub tasks: Vec<UsageTotal>,
}
