//! The files of a workspace: the checkout that holds a folder, or the folder itself outside git. Paths are relative
//! to its top, with slashes.

use serde::{Deserialize, Serialize};

use crate::{Error, chat::Image};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FolderEntries {
    /// Folders first. A folder's name ends in a slash.
    pub names: Vec<String>,
    /// How many more there are than `names` can hold.
    pub unlisted: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileEvent {
    Text {
        /// Its lines end in `\n`, whatever they end in on disk.
        text: String,
        version: String,
        /// Why it cannot be edited here.
        read_only: Option<String>,
    },
    Image {
        image: Image,
    },
    /// Also for a file that is binary or too large.
    Failed {
        error: Error,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MergedText {
    pub text: String,
    /// How many places have conflict markers.
    pub conflicts: u32,
}

/// Where a text names a file. `start` and `end` count UTF-16 units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PathLink {
    pub start: u32,
    pub end: u32,
    pub path: String,
    pub line: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LineMatch {
    pub path: String,
    pub line: u32,
    /// The line, or the part of a long one that is around the match.
    pub text: String,
    /// Of the match in `text`, in UTF-16 units.
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MatchesEvent {
    Found {
        matches: Vec<LineMatch>,
        /// The search stopped at these.
        more: bool,
        /// How many files were too large to search.
        skipped: u32,
    },
    Failed {
        error: Error,
    },
}
