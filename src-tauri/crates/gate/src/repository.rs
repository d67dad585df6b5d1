//! What the gate reads of git's own files: which repository a folder is in, which files are tracked, and whose work
//! is on the stash. It runs no git, which would run whatever the repository's configuration names.

use std::path::{Path, PathBuf};

use crate::{Disk, Entry, Files, paths};

const MAX_TEXT: u64 = 1 << 20;
const MAX_INDEX: u64 = 64 << 20;
/// An index entry's times, ids, mode, size and SHA-1, which its flags and its path follow.
const ENTRY_HEAD: usize = 60;

pub(crate) struct Checkout<'a> {
    pub top: &'a Path,
    /// Its git folder, and the one that all worktrees share.
    pub own: PathBuf,
    common: PathBuf,
}

fn text(files: &dyn Files, file: &Path) -> Option<String> {
    files.bytes(file, MAX_TEXT).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
}

impl<'a> Checkout<'a> {
    pub fn holding(folder: &'a Path, files: &dyn Files) -> Option<Self> {
        let top = folder.ancestors().find(|above| files.entry(&above.join(".git")).is_some())?;
        let own = match paths::target(&top.join(".git"), files)? {
            Entry::Folder => top.join(".git"),
            Entry::File | Entry::Link(_) => {
                top.join(text(files, &top.join(".git"))?.strip_prefix("gitdir:")?.trim())
            }
        };
        let common = Self::common_folder(&own, files);
        Some(Self { top, own, common })
    }

    pub fn common_folder(own: &Path, files: &dyn Files) -> PathBuf {
        own.join(text(files, &own.join("commondir")).unwrap_or_default())
    }
}

/// Whether the folder is in another checkout than the workspace. A worktree of the workspace's repository that lies
/// inside it, as a subagent's does, is not another.
pub(crate) fn is_other(folder: &Path, workspace: &Path, files: &dyn Files) -> bool {
    let top = |folder: &Path| {
        let real = paths::resolve(folder, files);
        // From the root down, so that a long path that does not exist costs little.
        let existing =
            Vec::from_iter(real.ancestors()).into_iter().rev().take_while(|it| files.entry(it).is_some());
        existing.filter(|it| files.entry(&it.join(".git")).is_some()).last().map(Path::to_owned)
    };
    let common = |top: &Path| Checkout::holding(top, files).map(|it| paths::resolve(&it.common, files));
    match (top(folder), top(workspace)) {
        (None, _) => false,
        (Some(_), None) => true,
        (Some(other), Some(own)) => {
            other != own && !(other.starts_with(&own) && common(&other) == common(&own))
        }
    }
}

/// The branch that made this entry of the stash, or any entry, unless it is the one that is checked out.
pub(crate) fn other_stasher(folder: &Path, entry: Option<usize>, files: &dyn Files) -> Option<String> {
    let Checkout { own, common, .. } = Checkout::holding(folder, files)?;
    if files.entry(&common.join("reftable")).is_some() {
        let is_shared = files.entry(&common.join("worktrees")).is_some();
        return is_shared.then(|| "a branch that Reins cannot tell in a reftable repository".into());
    }
    let head = text(files, &own.join("HEAD"))?;
    let current = head.strip_prefix("ref: refs/heads/").unwrap_or("(no branch)");
    let log = text(files, &common.join("logs/refs/stash"))?;
    let lines = log.lines().rev().skip(entry.unwrap_or(0)).take(entry.map_or(usize::MAX, |_| 1));
    // A message is "WIP on main: ..." or "On main: ...", unless the entry was stored by hand or by an autostash.
    let mut branches = lines.map(|line| {
        let message = line.split_once('\t')?.1;
        Some(message.strip_prefix("WIP on ").or_else(|| message.strip_prefix("On "))?.split_once(':')?.0)
    });
    let other = branches.find(|branch| *branch != Some(current))?;
    Some(other.unwrap_or("an unknown branch").to_owned())
}

/// Those in the folder. `None` if there is no index, or one of a kind that is not understood here.
pub(crate) fn tracked_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let Checkout { top, own, .. } = Checkout::holding(folder, &Disk)?;
    let paths = index_paths(&Disk.bytes(&own.join("index"), MAX_INDEX)?)?;
    Some(paths.into_iter().map(|path| top.join(path)).filter(|path| path.starts_with(folder)).collect())
}

/// Reads versions 2 and 3, as gitformat-index(5) describes them.
fn index_paths(index: &[u8]) -> Option<Vec<String>> {
    let ([0, 0, 0, 2 | 3], rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()? else { return None };
    let (count, mut rest) = rest.split_first_chunk()?;
    let mut paths = Vec::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = u16::from_be_bytes(*rest.get(ENTRY_HEAD..)?.first_chunk()?);
        let start = ENTRY_HEAD + if flags & 0x4000 == 0 { 2 } else { 4 };
        let path = rest.get(start..)?.split(|byte| *byte == 0).next()?;
        // A split index leaves paths out, and one with longer hashes does not line up.
        if path.is_empty() || path.len().min(0xfff) != usize::from(flags & 0xfff) {
            return None;
        }
        paths.push(String::from_utf8_lossy(path).into_owned());
        rest = rest.get((start + path.len() + 1).next_multiple_of(8)..)?;
    }
    Some(paths)
}
