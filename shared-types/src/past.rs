//! Conversations that an agent has had outside Reins.

use serde::{Deserialize, Serialize};

use crate::session::Timestamp;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastSession {
    /// The agent's own.
    pub id: String,
    pub agent: String,
    /// The named account in whose folder it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub account: Option<String>,
    pub folder: String,
    pub title: String,
    pub updated: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastSessions {
    /// Newest first.
    pub sessions: Vec<PastSession>,
    /// How many files were damaged, or of an unknown format.
    pub skipped: u32,
    /// Why an agent's are missing.
    pub problems: Vec<String>,
}
