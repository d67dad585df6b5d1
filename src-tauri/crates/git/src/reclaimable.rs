//! Reclaiming the space of an archived worktree, by deleting only what can be made again.
//!
//! That git calls a file unchanged is not enough, since it overlooks permissions and converts line endings. So the
//! files are checked out once more, and one is deleted only if that copy is exactly like it.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use reins_process::files::exact_path;
use reins_types::Result;

use crate::{
    Git,
    files::{self, exists},
    off_thread,
    run::records,
};

const CACHES: [&str; 2] = ["node_modules", "__pycache__"];

/// Whether tools fill this folder again. Some say so themselves, with a `CACHEDIR.TAG`.
pub(crate) fn is_cache(folder: &Path) -> bool {
    CACHES.iter().any(|name| folder.ends_with(name)) || exists(&folder.join("CACHEDIR.TAG"))
}

/// The paths that may not need keeping, as git lists them with `-z`.
pub(crate) struct Reclaimable {
    tracked: Vec<u8>,
    ignored: Vec<u8>,
    /// Holds the tracked files as git would bring them back.
    copies: PathBuf,
}

impl Git {
    /// `copies` is a folder to work in, which [`Reclaimable::delete`] removes.
    pub(crate) async fn reclaimable(&self, copies: PathBuf) -> Result<Reclaimable> {
        // A filter may need the network or a key, and either may be gone by the time of the restore.
        let tracked = self.call(["ls-files", "-z", "-v", "--", ":(attr:!filter)"]).bytes();
        let ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let (tracked, ignored) = tokio::try_join!(tracked, self.call(ignored).bytes())?;
        // Any other tag is a file in conflict, or one that git was told not to look at.
        let tracked = records(&tracked).filter_map(|record| record.strip_prefix(b"H "));
        let tracked = tracked.collect::<Vec<_>>().join(&0);
        let prefix = format!("--prefix={}/", copies.display());
        let copy = ["-c", "checkout.workers=8", "checkout-index", "--force", "-z", "--stdin", &prefix];
        // If this fails, as on a full disk, the files without a copy stay.
        self.call(copy).input(&tracked)?.output().await?;
        Ok(Reclaimable { tracked, ignored, copies })
    }

    /// Checks out those of the listed files that are absent.
    pub(crate) async fn check_out_absent(&self, listed: Vec<u8>) -> Result<()> {
        let top = self.folder.clone();
        let absent = off_thread(move || {
            let absent = records(&listed).filter(|path| !exists(&top.join(exact_path(path))));
            absent.collect::<Vec<_>>().join(&0)
        });
        let checkout = self.call(["checkout-index", "--index", "--quiet", "-z", "--stdin"]);
        checkout.input(&absent.await?)?.bytes().await.map(drop)
    }
}

impl Reclaimable {
    /// Deletes under `top`, after naming the tracked files in `list`. What cannot be deleted merely stays.
    pub fn delete(self, top: &Path, list: &Path) {
        let under = |top: &Path, path: &[u8]| files::unlinked(top, &exact_path(path));
        let has_copy = |path: &&[u8]| {
            let pair = under(top, path).zip(under(&self.copies, path));
            pair.is_some_and(|(file, copy)| is_identical(&file, &copy).unwrap_or(false))
        };
        let reclaimable: Vec<_> = records(&self.tracked).filter(has_copy).collect();
        files::remove(&self.copies).ok();
        if fs::write(list, reclaimable.join(&0)).is_ok() {
            for file in reclaimable.iter().filter_map(|path| under(top, path)) {
                fs::remove_file(file).ok();
            }
        }
        for folder in records(&self.ignored).filter_map(|path| under(top, path)) {
            if folder.symlink_metadata().is_ok_and(|found| found.is_dir()) && is_cache(&folder) {
                fs::remove_dir_all(folder).ok();
            }
        }
    }
}

/// Whether two plain files have the same permissions and bytes. An empty one takes no space, and does not count.
fn is_identical(file: &Path, copy: &Path) -> io::Result<bool> {
    let describe = |path: &Path| {
        path.symlink_metadata().map(|found| (found.is_file(), found.len(), found.permissions()))
    };
    let found = describe(file)?;
    if !matches!(found, (true, 1.., _)) || found != describe(copy)? {
        return Ok(false);
    }
    let (mut file, mut copy) = (BufReader::new(File::open(file)?), BufReader::new(File::open(copy)?));
    loop {
        let (ours, theirs) = (file.fill_buf()?, copy.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours == theirs);
        }
        file.consume(length);
        copy.consume(length);
    }
}
