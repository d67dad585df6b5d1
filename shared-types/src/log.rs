//! The decision log: each tool call, who decided it, and each change of mode.

use serde::{Deserialize, Serialize};

use crate::{
    LaunchMode,
    session::{SessionId, Timestamp},
};

/// Older entries are dropped, and so are all but the newest [`MAX_ENTRIES`].
pub const RETENTION_DAYS: i64 = 90;
pub const MAX_ENTRIES: i64 = 500_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogEntry {
    /// Grows with time.
    pub id: i64,
    pub at: Timestamp,
    pub session: SessionId,
    pub agent: String,
    pub folder: String,
    /// The session's project, which for a task is not where it runs.
    #[serde(default)]
    pub project: String,
    /// As rules name it, such as `Bash` or `Edit`. Empty for a change of mode.
    pub tool: String,
    /// The command, paths or address.
    pub subject: String,
    /// The session's mode at the time, or the one it changed to.
    pub mode: LaunchMode,
    pub outcome: LogOutcome,
    pub decider: Decider,
    /// The rule or guard, or what else there is to say of the decider.
    pub by: String,
    /// Why the gate decided or asked, as a sentence. It says whose rule it was.
    pub explanation: Option<String>,
    /// What the person told the agent with a denial.
    pub note: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LogOutcome {
    Allowed,
    Denied,
    /// The gate had no opinion, and the agent asked nobody.
    LeftToMode,
    Waiting,
    /// The person answered the agent's own prompt, and the call has not been seen to run.
    InTerminal,
    Cancelled,
    Expired,
    ModeChanged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Decider {
    Person,
    Rule,
    /// What the person had allowed for the session.
    Grant,
    Mode,
    Reviewer,
    /// Reins itself: nobody was there to ask, or a time ran out.
    Reins,
}

/// Every part that is given must match.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[cfg_attr(test, ts(optional_fields = nullable))]
pub struct LogFilter {
    /// An id, or the start of one.
    pub session: Option<SessionId>,
    /// A project, with its tasks, or the folder that a session runs in.
    pub folder: Option<String>,
    pub outcome: Option<LogOutcome>,
    pub decider: Option<Decider>,
    /// Found in the tool, subject or `by`, in any letter case.
    pub text: Option<String>,
    /// Only entries with a lower id, for the next page.
    pub before: Option<i64>,
    /// 200 if absent, and at most 5,000.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "events are sent at once, and never kept")]
pub enum LogEvent {
    /// Read the log anew.
    Snapshot,
    /// Added or changed.
    Entry { entry: LogEntry },
}

/// An allow rule that would have spared the person these approvals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SuggestedRule {
    pub rule: String,
    pub approvals: u32,
    pub example: String,
}
