//! What a review compares, and each file of it with all of its lines.

use serde::{Deserialize, Serialize};

use crate::{
    Error,
    chat::Image,
    review::{Change, FileDiff},
    session::SessionId,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ReviewScope {
    /// What `list_changes` lists.
    All,
    Uncommitted,
    /// Against its first parent.
    Commit {
        commit: String,
    },
    Turn {
        session: SessionId,
        turn: u32,
    },
}

/// A commit or a turn that can be reviewed by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScopeChoice {
    pub scope: ReviewScope,
    pub title: String,
    pub detail: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScopeFiles {
    /// By path.
    pub files: Vec<Change>,
    /// How many more there are than `files` can hold.
    pub unlisted: u32,
    /// Paths that a turn's checkpoint does not hold.
    pub left_out: Vec<String>,
    pub warning: Option<String>,
}

/// `path` and `from` of a [`Change`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangedPath {
    pub path: String,
    pub from: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Comparison {
    Lines {
        /// A unified diff whose context is the whole file.
        hunks: String,
        /// The words that differ in changed lines: the line's index in `hunks`, and a range of UTF-16 units after
        /// its sign.
        words: Vec<(u32, u32, u32)>,
        version: String,
    },
    Images {
        before: Option<Image>,
        after: Option<Image>,
    },
    /// Anything but [`FileDiff::Text`].
    NoLines {
        why: FileDiff,
    },
    Failed {
        error: Error,
    },
}

/// Some lines of a [`Comparison::Lines`], by their indexes in its `hunks`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HunkRange {
    pub version: String,
    pub start: u32,
    /// The index after the last.
    pub end: u32,
}
