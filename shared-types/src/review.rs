//! What has changed in a checkout: a task's against its base, any other against its last commit.

use serde::{Deserialize, Serialize};

use crate::{Error, session::Timestamp};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Changes {
    /// Absent while no branch is checked out.
    pub branch: Option<String>,
    /// By path.
    pub files: Vec<Change>,
    /// How many more there are than `files` can hold.
    pub unlisted: u32,
    /// How many paths differ from the last commit.
    pub uncommitted: u32,
    /// A merge is under way, which the next commit ends.
    pub merging: bool,
    /// Commits that the base lacks.
    pub ahead: u32,
    /// Commits of the base that this checkout lacks.
    pub behind: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    /// From the top of the checkout. A byte that is not UTF-8 is written as U+FFFD and two hex digits.
    pub path: String,
    /// The path that it was renamed from.
    pub from: Option<String>,
    pub kind: FileStatus,
    /// Absent where lines were not counted, as in a binary file.
    pub lines: Option<LineCounts>,
    pub uncommitted: bool,
    /// Changes whenever the file's diff may have changed.
    pub stamp: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
    Conflicted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileDiff {
    /// Unified hunks, from the first `@@`.
    Text {
        hunks: String,
    },
    Binary,
    TooLarge {
        limit_mb: u32,
    },
    /// No line differs: the file is empty, or only its name or mode changed.
    NoLines,
    /// An untracked repository inside this one.
    Repository,
}

/// A discarded change that can still be brought back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Discard {
    pub id: String,
    pub path: String,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChangesEvent {
    Changes { changes: Changes, discards: Vec<Discard> },
    Failed { error: Error },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Merge {
    Merged,
    /// `prompt` asks an agent to resolve them, once `update_from_base` has put them in the task's files.
    Conflicts {
        files: Vec<String>,
        prompt: String,
    },
}

/// How updating a task went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Update {
    #[serde(flatten)]
    pub merge: Merge,
    /// What was done, in a sentence or two.
    #[serde(default)]
    pub summary: String,
    /// Why nothing was fetched, followed by git's output. The update went on with what was here.
    #[serde(default)]
    pub offline: Option<String>,
}
