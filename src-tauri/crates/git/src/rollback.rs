//! Undoing a git command that stopped part-way. Git writes a checkout's files one by one, so an unwritable folder
//! or a failing filter leaves some changed and some missing.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use reins_process::files::stamp;
use reins_types::{ErrorCode, Result};

use crate::{
    Git, files, off_thread,
    paths::{bytes_of, on_disk, path_of},
    run::records,
};

/// A path, and the stamp of the file or link that was there.
type Before = (PathBuf, Option<String>);

impl Git {
    /// If `action` fails, the paths get back their files and their entries in the index. The files come from
    /// copies, since the filter that failed would fail again.
    pub(crate) async fn all_or_nothing<T>(
        &self,
        paths: &[String],
        action: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (own, entries) = tokio::try_join!(self.own_folder(), self.index_entries(paths))?;
        let (top, places) = (self.folder.clone(), Vec::from_iter(paths.iter().map(|path| on_disk(path))));
        let (copies, before) = off_thread(move || -> Result<_> {
            let copies = tempfile::Builder::new().prefix("reins-before-").tempdir_in(&own);
            let copies = copies.map_err(files::cannot("write in", &own))?.keep();
            let before = copy_all(&top, places, &copies).inspect_err(|_| drop(files::remove(&copies)))?;
            Ok((copies, before))
        })
        .await??;
        let outcome = action.await;
        if let Err(error) = &outcome {
            let (top, from) = (self.folder.clone(), copies.clone());
            let put_back = off_thread(move || put_back(&top, &before, &from)).await?;
            put_back.and(self.set_index_entries(paths, &entries).await).map_err(|cause| {
                ErrorCode::GitFailed.with(format!(
                    "Git stopped part-way, and some files in {} are still changed. Copies from before are in {}.\n{}\n{cause}",
                    self.folder.display(),
                    copies.display(),
                    error.message.split_once('\n').unwrap_or_default().1,
                ))
            })?;
            // Otherwise git takes the files that were put back for changed until it has read them.
            self.call(["update-index", "-q", "--refresh"]).output().await.ok();
        }
        off_thread(move || files::remove(&copies).ok()).await?;
        outcome
    }

    /// As `ls-files --stage` prints them: a path in conflict has up to three.
    pub(crate) async fn index_entries(&self, paths: &[String]) -> Result<Vec<String>> {
        let paths: HashSet<_> = paths.iter().map(String::as_str).collect();
        let listed = self.call(["ls-files", "--stage", "-z"]).bytes().await?;
        let is_wanted = |entry: &String| entry.split_once('\t').is_some_and(|(_, path)| paths.contains(path));
        Ok(records(&listed).map(path_of).filter(is_wanted).collect())
    }

    pub(crate) async fn set_index_entries(&self, paths: &[String], entries: &[String]) -> Result<()> {
        let present = self.index_entries(paths).await?;
        if present == entries {
            return Ok(());
        }
        // Mode 0 removes a path.
        let removals = present.iter().filter_map(|entry| Some(format!("0 {}", entry.split_once(' ')?.1)));
        let lines: String = removals.chain(entries.iter().cloned()).map(|line| line + "\0").collect();
        self.call(["update-index", "-z", "--index-info"]).input(&bytes_of(&lines))?.bytes().await.map(drop)
    }
}

fn stamp_of(top: &Path, path: &Path) -> Option<String> {
    let found = files::unlinked(top, path)?.symlink_metadata().ok()?;
    (!found.is_dir()).then(|| stamp(&found))
}

fn copy_all(top: &Path, paths: Vec<PathBuf>, copies: &Path) -> Result<Vec<Before>> {
    let copy = |path: PathBuf| {
        let stamp = stamp_of(top, &path);
        if stamp.is_some() {
            files::copy(&top.join(&path), &copies.join(&path))?;
        }
        Ok((path, stamp))
    };
    paths.into_iter().map(copy).collect()
}

/// All that is new goes first, since a file may stand where a folder was, or the other way round.
fn put_back(top: &Path, before: &[Before], copies: &Path) -> Result<()> {
    let changed: Vec<_> = before.iter().filter(|(path, stamp)| stamp_of(top, path) != *stamp).collect();
    let mut outcome = Ok(());
    for (path, _) in changed.iter().filter(|(path, _)| stamp_of(top, path).is_some()) {
        outcome = outcome.and(files::remove(&top.join(path)));
    }
    for (path, _) in before.iter().filter(|(path, stamp)| stamp.is_none() && !files::exists(&top.join(path)))
    {
        let folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        // Only an empty folder can be removed this way.
        for folder in folders.filter_map(|folder| files::unlinked(top, folder)) {
            fs::remove_dir(folder).ok();
        }
    }
    for (path, _) in changed.iter().filter(|(_, stamp)| stamp.is_some()) {
        outcome = outcome.and(files::copy(&copies.join(path), &top.join(path)));
    }
    outcome
}
