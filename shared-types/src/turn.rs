//! A turn: one stretch of an agent's work, from a message until the agent stops.

use serde::{Deserialize, Serialize};

use crate::{
    chat::{TurnOutcome, Usage},
    review::LineCounts,
    rewind::LastRewind,
    session::Timestamp,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    /// Counts from 1 in each session.
    pub number: u32,
    /// The id of the chat message that began it. Absent in a terminal, and where the agent began by itself.
    pub message: Option<String>,
    /// The position of its first item in the transcript.
    pub first_item: u32,
    /// The position after its last item. Absent until it ends.
    pub end_item: Option<u32>,
    /// Both times are absent for a turn from Reins 0.1, which kept none.
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    /// Absent until it ends.
    pub outcome: Option<TurnOutcome>,
    pub vendor_ids: VendorIds,
    /// The tokens and cost of this turn alone, and how full the context was after it.
    pub usage: Option<Usage>,
    /// The name under which its files are kept, if they are.
    pub checkpoint: Option<String>,
    /// Absent until a moment after it ends.
    pub files: Option<TurnFiles>,
    /// The agent's conversation that holds this turn and all before it.
    pub conversation: Option<String>,
    /// The chat was planning when it began.
    #[serde(default)]
    pub planning: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TurnFiles {
    Changed {
        count: u32,
        lines: LineCounts,
        /// How many more paths it made or changed that no checkpoint holds.
        #[serde(default)]
        left_out: u32,
    },
    Unknown {
        why: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TurnsEvent {
    /// The turns that have ended, oldest first.
    Snapshot {
        turns: Vec<Turn>,
        last_rewind: Option<LastRewind>,
    },
    /// Added or replaced.
    Ended {
        turn: Box<Turn>,
    },
    Rewound {
        last_rewind: Option<LastRewind>,
    },
}

/// Where a turn begins and ends in the agent's own history, by the agent's own ids.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VendorIds {
    pub start: Option<String>,
    pub end: Option<String>,
}
