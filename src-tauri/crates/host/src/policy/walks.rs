//! Keeps walks through folders off the host's one thread. Most calls need none, and are judged with no change of thread.

use std::{
    cell::{Cell, RefCell},
    path::{Path, PathBuf},
};

use reins_gate::{Disk, Entry, Files, Grants, Operation, Search};
use reins_types::{ErrorCode, PermissionMode, Result, rules::Verdict};

use super::Policy;

/// How much of the disk the gate may read while it judges a call.
pub(super) enum DiskView<'a> {
    /// No folder is listed. The cell is set if a listing was needed, and the verdict is then invalid.
    NoListing(&'a Cell<bool>),
    /// Searches walk the disk. The list collects the files that a rule or guard covers, and any folder that was too
    /// large to search.
    Whole(&'a RefCell<Vec<PathBuf>>),
    /// Searches find only these files, which an earlier walk collected.
    Replay(&'a [PathBuf]),
}

impl Policy {
    /// Also gives the covered files that the call's searches met, so that nothing need walk for it again.
    pub async fn judge_off_thread(
        &self,
        call: &Operation,
        cwd: &Path,
        mode: PermissionMode,
        grants: &Grants,
    ) -> Result<(Verdict, Vec<PathBuf>)> {
        {
            let must_walk = Cell::new(false);
            let verdict = self.judge_on(&DiskView::NoListing(&must_walk), call, cwd, mode, grants);
            if !must_walk.get() {
                return Ok((verdict, vec![]));
            }
        }
        let (policy, call, cwd, grants) = (self.clone(), call.clone(), cwd.to_owned(), grants.clone());
        let walk = reins_process::spawn_blocking(move || {
            let covered = RefCell::default();
            (policy.judge_on(&DiskView::Whole(&covered), &call, &cwd, mode, &grants), covered.take())
        });
        walk.await
            .map_err(|error| ErrorCode::System.with(format!("Its files could not be searched: {error}.")))
    }
}

impl Files for DiskView<'_> {
    fn entry(&self, path: &Path) -> Option<Entry> {
        Disk.entry(path)
    }

    fn names(&self, folder: &Path, limit: usize) -> Vec<String> {
        match self {
            Self::NoListing(must_walk) => {
                must_walk.set(true);
                vec![]
            }
            Self::Whole(_) | Self::Replay(_) => Disk.names(folder, limit),
        }
    }

    fn searched(&self, folder: &Path, cwd: &Path, search: &Search, left: &mut usize) -> Vec<PathBuf> {
        match self {
            Self::NoListing(must_walk) => {
                must_walk.set(true);
                vec![]
            }
            Self::Whole(covered) => {
                let files = Disk.searched(folder, cwd, search, left);
                covered.borrow_mut().extend((*left == 0).then(|| folder.to_owned()));
                files
            }
            Self::Replay(covered) if covered.iter().any(|path| path == folder) => {
                *left = 0;
                vec![]
            }
            Self::Replay(covered) => {
                covered.iter().filter(|path| path.starts_with(folder)).cloned().collect()
            }
        }
    }

    fn bytes(&self, file: &Path, limit: u64) -> Option<Vec<u8>> {
        // The gate also reads git's own files, which no search finds.
        if let Self::Whole(covered) = self
            && !file.iter().any(|name| name == ".git")
        {
            covered.borrow_mut().push(file.to_owned());
        }
        Disk.bytes(file, limit)
    }
}
