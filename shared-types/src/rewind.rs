//! Going back in a session: its files, its conversation, or both.

use serde::{Deserialize, Serialize};

use crate::{chat::Message, review::Change};

/// The moment before one of the person's messages.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Before {
    /// Counts from 1, without the messages that have been rewound. In a terminal it counts turns.
    Message { number: u32 },
    /// A message by its position in the transcript, which no rewind changes.
    Item { position: u32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RewindParts {
    /// In a terminal, the files.
    Both,
    Files,
    Chat,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RewindRequest {
    To {
        before: Before,
        parts: RewindParts,
    },
    /// Undoes the last rewind. With a number, it is refused unless that is still the last.
    Undo {
        number: Option<u32>,
    },
}

/// What a rewind, or the undoing of one, does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rewind {
    /// What happens to each file, from how it is now.
    pub files: Vec<Change>,
    /// Files that stay as they are, because a later edit is in the way.
    pub kept: Vec<String>,
    /// Paths that no checkpoint holds.
    pub left_out: Vec<String>,
    /// How many of the person's messages leave the conversation, with their turns.
    pub dropped: u32,
    /// How many come back.
    pub restored: u32,
    /// What returns to the composer.
    pub message: Option<Message>,
    pub warnings: Vec<String>,
    /// The number of the rewind that this undoes.
    #[serde(default)]
    pub undoes: Option<u32>,
}

/// The rewind that can be undone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LastRewind {
    pub number: u32,
    /// The number of the session's last turn at the time.
    pub after_turn: u32,
    pub summary: String,
}

/// The items from `first` up to, but without, `end`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub first: u32,
    pub end: u32,
}

pub fn is_within(spans: &[Span], position: u32) -> bool {
    spans.iter().any(|span| (span.first..span.end).contains(&position))
}
