//! The one error that crosses the wire: a code to branch on, and a sentence for a person.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "HostError"))]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    /// What happened and what to do about it.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    Invalid,
    NotFound,
    Forbidden,
    TooLarge,
    AgentMissing,
    SignedOut,
    /// The account has used up its allowance or its credit.
    UsageLimit,
    /// The agent crashed, refused to start or reported a failure.
    AgentFailed,
    /// The agent cannot resume or fork the conversation.
    ConversationLost,
    FolderGone,
    NotRepository,
    /// The first line says what was not done, and the rest is what git and its hooks wrote.
    GitFailed,
    /// GitHub cannot be used: `gh` is missing or signed out, the remote is elsewhere, the quota is spent, or it is down.
    ForgeUnavailable,
    /// A task was not removed, because of work that is not in its base.
    Unmerged,
    /// Nothing was done, and each line of the message is a warning. To go ahead, call again with it as `accepted`.
    Unconfirmed,
    /// A project's script was not run, because the person has not trusted it as it is now.
    Untrusted,
    /// The gate's hook is not verifiably in place. `waive_gate` lets the session go on without it.
    GateMissing,
    SettingsBroken,
    /// The request was answered elsewhere, or has ended.
    AlreadyAnswered,
    /// The host cannot be reached.
    Disconnected,
    /// A file, the database or the operating system failed.
    #[serde(other)]
    System,
}

impl ErrorCode {
    pub fn with(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}
