//! The requests that wait for a person, across all chats, terminals and subagents.

use serde::{Deserialize, Serialize};

use crate::{
    chat::Request,
    session::{SessionId, Timestamp},
};

/// Answered with `answer_request`, by its session and position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InboxItem {
    pub session: SessionId,
    pub position: u32,
    pub request: Request,
    pub from_subagent: bool,
    /// For a worker's request: its parent, that one's parent, and so on.
    #[serde(default)]
    pub above: Vec<SessionId>,
    /// The terminal shows the agent's own prompt for it too, and either answer counts.
    pub mirrored: bool,
    /// Allowing it gives a worker a looser mode than its parent's, which a device that may only approve cannot.
    #[serde(default)]
    pub loosens: bool,
    /// It is a change that Accept edits would have let through.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub plain_edit: bool,
    pub asked: Timestamp,
}

impl InboxItem {
    /// What the command line calls it.
    pub fn id(&self) -> String {
        format!("{}.{}", self.session, self.position)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum InboxEvent {
    /// Oldest first.
    Snapshot {
        #[serde(deserialize_with = "crate::tolerant::list")]
        items: Vec<InboxItem>,
    },
    Asked {
        item: InboxItem,
    },
    Ended {
        session: SessionId,
        position: u32,
    },
}
