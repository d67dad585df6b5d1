//! The list of what differs between a checkout's files and a commit, untracked files included.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::Path,
};

use reins_types::{
    Result,
    review::{Change, Changes, FileStatus, LineCounts},
};

use crate::{
    Git, off_thread,
    paths::{on_disk, path_of},
    run::{records, text},
};

pub(crate) const MAX_LISTED: usize = 10_000;
/// How much of the untracked files is read to count their lines.
const COUNTING_BUDGET: u64 = 16 << 20;
/// As far as git looks for a NUL to call a file binary.
pub(crate) const BINARY_PROBE: usize = 8000;

/// How a path differs from the last commit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Uncommitted {
    Changed,
    Untracked,
    Conflicted,
}

impl Git {
    /// `base` is a commit. With none, the changes are those since the last commit.
    pub async fn changes(&self, base: Option<&str>) -> Result<Changes> {
        let tracked = async {
            let point = self.fork_point(base).await?;
            let diff =
                self.call(["diff-index", "--raw", "--numstat", "-z", "-M", &point, "--"]).bytes().await?;
            Ok((point, diff))
        };
        let divergence = async {
            match base {
                Some(base) => self.divergence(base, "HEAD").await,
                None => Ok((0, 0)),
            }
        };
        let (dirty_paths, (point, diff), (behind, ahead), branch, merging) = tokio::try_join!(
            self.dirty_paths(),
            tracked,
            divergence,
            self.current_branch(),
            self.is_merging()
        )?;
        let top = self.folder.clone();
        off_thread(move || {
            let mut files = combine(read_diff(&diff), &dirty_paths);
            let unlisted = files.len().saturating_sub(MAX_LISTED) as u32;
            files.truncate(MAX_LISTED);
            let mut budget = COUNTING_BUDGET;
            for file in &mut files {
                let untracked = dirty_paths.get(&file.path) == Some(&Uncommitted::Untracked);
                stamp_and_count(&top, &point, file, untracked.then_some(&mut budget));
            }
            Changes { branch, files, unlisted, uncommitted: dirty_paths.len() as u32, merging, ahead, behind }
        })
        .await
    }

    /// The tracked paths whose files differ from a commit or tree.
    pub(crate) async fn changed_since(&self, tree: &str) -> Result<HashSet<String>> {
        // Unlike `diff-index`, this leaves out a binary file that was only touched.
        let diff =
            ["-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "--no-renames", "-z", tree, "--"];
        Ok(records(&self.call(diff).bytes().await?).map(path_of).collect())
    }

    /// Every path that differs from the last commit, whatever the user's configuration would hide.
    pub(crate) async fn dirty_paths(&self) -> Result<HashMap<String, Uncommitted>> {
        let status = ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=none"];
        let status = self.call(status).bytes().await?;
        let read = |record: &[u8]| {
            let dirty_paths = match record.get(..2)? {
                b"??" => Uncommitted::Untracked,
                [b'U', _] | [_, b'U'] | b"AA" | b"DD" => Uncommitted::Conflicted,
                _ => Uncommitted::Changed,
            };
            Some((path_of(record.get(3..)?), dirty_paths))
        };
        Ok(records(&status).filter_map(read).collect())
    }
}

/// All raw records come first, then the counts. A file that was only touched has no count, and is no change.
pub(crate) fn read_diff(diff: &[u8]) -> Vec<Change> {
    let (mut kinds, mut changes) = (HashMap::new(), Vec::new());
    let mut records = records(diff);
    while let Some(record) = records.next() {
        if record.starts_with(b":") {
            let kind = match record.rsplit(|byte| *byte == b' ').next().and_then(<[u8]>::first) {
                Some(b'A') => FileStatus::Added,
                Some(b'D') => FileStatus::Deleted,
                Some(b'R') => FileStatus::Renamed,
                _ => FileStatus::Modified,
            };
            kinds.extend(records.nth(usize::from(kind == FileStatus::Renamed)).map(|path| (path, kind)));
            continue;
        }
        let mut fields = record.splitn(3, |byte| *byte == b'\t');
        let mut count = || text(fields.next()?).parse().ok();
        let lines = count().zip(count()).map(|(added, removed)| LineCounts { added, removed });
        let (from, path) = match fields.next() {
            Some([]) => (records.next(), records.next()),
            path => (None, path),
        };
        if let Some((path, kind)) = path.and_then(|path| kinds.get_key_value(path)) {
            changes.push(Change { from: from.map(path_of), lines, ..change(path_of(path), *kind) });
        }
    }
    changes
}

fn change(path: String, kind: FileStatus) -> Change {
    Change { path, from: None, kind, lines: None, uncommitted: false, stamp: String::new() }
}

fn combine(tracked: Vec<Change>, dirty_paths: &HashMap<String, Uncommitted>) -> Vec<Change> {
    let mut files: BTreeMap<_, _> = tracked.into_iter().map(|file| (file.path.clone(), file)).collect();
    for (path, dirty_paths) in dirty_paths {
        let new = |kind| move || change(path.clone(), kind);
        match dirty_paths {
            Uncommitted::Untracked => drop(files.entry(path.clone()).or_insert_with(new(FileStatus::Added))),
            Uncommitted::Conflicted => {
                files.entry(path.clone()).or_insert_with(new(FileStatus::Modified)).kind =
                    FileStatus::Conflicted;
            }
            Uncommitted::Changed => {}
        }
        files.entry(path.clone()).and_modify(|file| file.uncommitted = true);
    }
    files.into_values().collect()
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(BINARY_PROBE)].contains(&0)
}

/// Stamps the file, and counts its lines while there is a budget for that.
fn stamp_and_count(top: &Path, point: &str, file: &mut Change, budget: Option<&mut u64>) {
    let path = top.join(on_disk(&file.path));
    file.stamp = point.chars().take(8).collect();
    let Ok(found) = path.symlink_metadata() else { return };
    file.stamp += &format!(" {}", reins_process::files::stamp(&found));
    let countable = found.is_file() && file.kind == FileStatus::Added;
    if let Some(budget) = budget.filter(|budget| countable && found.len() <= **budget / 4) {
        *budget -= found.len();
        let content = fs::read(path).ok().filter(|bytes| !is_binary(bytes));
        file.lines = content.map(|bytes| LineCounts {
            added: bytes.split_inclusive(|byte| *byte == b'\n').count() as u32,
            removed: 0,
        });
    }
}
