//! Checkpoints: what a checkout's files were at a moment, what changed since, and putting that back.
//!
//! A [`Snapshot`] is the commit that is checked out, and a copy of each file that `git status` says differs from it.
//! So it costs one `git status`, and writes nothing to the repository: no object, ref or index. The copies are exact
//! bytes in a [`Store`] of our own, as are both sides of every [`Step`], which therefore outlives `git gc`.

mod capture;
mod compare;
mod filters;
mod restore;
mod store;
mod unknown;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

pub use compare::net;
pub use restore::{IfChanged, Plan};
pub use store::Store;

/// A larger file is left out.
pub const MAX_FILE_MB: u64 = 20;
/// Once one snapshot has copied so many bytes, further files are left out.
const MAX_BYTES: u64 = 512 << 20;
/// With more changed files than this there is no checkpoint.
const MAX_FILES: usize = 20_000;

/// One file's content and kind.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Version {
    /// Of its bytes, or of a link's target.
    digest: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    File { mode: u32 },
    Link,
}

/// As for git, the only permission that makes a difference is the one to run the file.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { mode }, Self::File { mode: other }) => (mode ^ other) & 0o100 == 0,
            (Self::Link, Self::Link) => true,
            _ => false,
        }
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest && self.kind == other.kind
    }
}

/// One change of one file. An absent side means that there was no file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub path: String,
    before: Option<Version>,
    after: Option<Version>,
}

impl Step {
    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), before: self.after.clone(), after: self.before.clone() }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// Absent before the first commit.
    pub head: Option<String>,
    /// The paths that differ from `head`.
    files: BTreeMap<String, Option<Version>>,
    /// Here and below, a folder ends in a slash.
    ignored: BTreeSet<String>,
    /// Too large, unreadable, or a repository of its own.
    left_out: BTreeSet<String>,
    /// Of the files whose copies need not be made again while these stay the same.
    #[serde(skip)]
    stamps: HashMap<String, String>,
}

impl Snapshot {
    /// The same commit, with no file changed.
    pub fn as_committed(&self) -> Self {
        Self { head: self.head.clone(), ..Self::default() }
    }

    /// Whether the snapshot knows what was at this path. If not, the path is never changed on its account.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        !folders.chain([path]).any(|it| self.ignored.contains(it) || self.left_out.contains(it))
    }
}

/// What is kept of a turn or a rewind.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The files as a turn found them.
    pub start: Snapshot,
    /// Oldest first. A file has several if another session worked in between.
    pub steps: Vec<Step>,
    pub left_out: BTreeSet<String>,
    /// Why the steps may be more or less than what the turn did.
    pub warning: Option<String>,
    /// Where each message that joined the turn did so, by its position in the transcript.
    #[serde(default)]
    pub marks: BTreeMap<u32, Mark>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mark {
    /// How many steps came before it.
    pub steps: usize,
    pub files: Snapshot,
}

impl Checkpoint {
    /// As if the turn had begun at that mark.
    pub fn since(mut self, position: u32) -> Option<Self> {
        let Mark { steps, files } = self.marks.remove(&position)?;
        Some(Self { start: files, steps: self.steps.get(steps..)?.to_vec(), ..self })
    }

    /// How many paths were left out that the turn did not find so.
    pub fn newly_left_out(&self) -> usize {
        self.left_out.difference(&self.start.left_out).count()
    }

    fn digests(&self) -> impl Iterator<Item = &String> {
        let stepped = self.steps.iter().flat_map(|step| [&step.before, &step.after]);
        let marked = self.marks.values().flat_map(|mark| mark.files.files.values());
        self.start.files.values().chain(marked).chain(stepped).flatten().map(|version| &version.digest)
    }
}
