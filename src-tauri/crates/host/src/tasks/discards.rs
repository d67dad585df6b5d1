//! Discarded changes. Each is a folder in the profile's `discarded/`, with a record and copies of the files, so the
//! list outlasts the host and is the same on every device.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use reins_git::{Git, Saved, off_thread};
use reins_types::{
    ErrorCode, Result,
    commands::{DiscardFile, DiscardHunk},
    comparison::ReviewScope,
    review::Discard,
    session::Timestamp,
};
use serde::{Deserialize, Serialize};

use super::{Tasks, review::require_accepted};
use crate::{files, ids::new_id};

const KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const RECORD: &str = "record.json";
const COPIES: &str = "files";
const MAX_RECORD: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct StoredDiscard {
    id: String,
    checkout: PathBuf,
    at: Timestamp,
    saved: Saved,
    /// The fingerprint of the files just after the discard. If they differ now, they hold newer work.
    left: Vec<String>,
}

impl Tasks {
    /// Newest first.
    pub async fn discards(&self, folder: &str) -> Result<Vec<Discard>> {
        let records = self.discard_records(&self.reviewed(folder).await?.git).await?;
        Ok(records.iter().map(StoredDiscard::listed).collect())
    }

    /// Returns the discard's id.
    pub async fn discard(&self, DiscardFile { folder, path, scope }: DiscardFile) -> Result<String> {
        let (git, base) = self.on_disk(&folder, &scope.unwrap_or(ReviewScope::All)).await?;
        let _lock = self.lock_checkout(git.folder()).await;
        let record = self.keep(&git, git.paths_to_discard(base.as_deref(), &path).await?).await?;
        let (id, discarded) = (record.id.clone(), git.discard(base.as_deref(), &record.saved).await);
        self.settle(&git, vec![record], discarded).await.map(|()| id)
    }

    /// The discard holds the whole file as it was.
    pub async fn discard_hunk(
        &self,
        DiscardHunk { folder, scope, file, hunk }: DiscardHunk,
    ) -> Result<String> {
        let (git, base) = self.on_disk(&folder, &scope).await?;
        let _lock = self.lock_checkout(git.folder()).await;
        let rewrite = git.without_hunk(base.as_deref(), &file, &hunk).await?;
        let record = self.keep(&git, vec![file.path]).await?;
        let (id, discarded) = (record.id.clone(), off_thread(move || files::rewrite(&rewrite)).await?);
        self.settle(&git, vec![record], discarded).await.map(|()| id)
    }

    /// Newer work that this replaces becomes a discard itself.
    pub async fn undo_discard(&self, folder: &str, id: &str, accepted: Option<&str>) -> Result<()> {
        let git = self.reviewed(folder).await?.git;
        let _lock = self.lock_checkout(git.folder()).await;
        let record = self.discard_records(&git).await?.into_iter().find(|record| record.id == id);
        let record = record.ok_or_else(|| {
            ErrorCode::NotFound.with("That file has already been brought back, or is no longer kept.")
        })?;
        let mut replaced = Vec::new();
        if git.fingerprint(&record.saved.paths).await? != record.left {
            let warning = format!(
                "{} has changed since it was discarded. The newer version would be discarded in its place.",
                record.listed().path
            );
            require_accepted(&[warning], accepted)?;
            replaced.push(self.keep(&git, record.saved.paths.clone()).await?);
        }
        let brought_back = git.restore_saved(&record.saved, &self.discard_folder(id).join(COPIES)).await;
        self.settle(&git, replaced, brought_back).await?;
        self.forget_discard(id).await
    }

    /// Each file that was edited during the merge becomes a discard.
    pub async fn abort_merge(&self, folder: &str) -> Result<()> {
        let git = self.reviewed(folder).await?.git;
        let _lock = self.lock_checkout(git.folder()).await;
        let mut records = Vec::new();
        for path in git.resolutions().await? {
            records.push(self.keep(&git, vec![path]).await?);
        }
        self.settle(&git, records, git.abort_merge().await).await
    }

    /// The record is written before any file changes, so that a crash cannot leave the copies unlisted.
    async fn keep(&self, git: &Git, paths: Vec<String>) -> Result<StoredDiscard> {
        let id = new_id();
        let folder = self.discard_folder(&id);
        reins_process::files::create_folder(&folder).map_err(|error| {
            ErrorCode::System.with(format!("Cannot create {}: {error}.", folder.display()))
        })?;
        let left = git.fingerprint(&paths).await?;
        let saved = git.save(paths, &folder.join(COPIES)).await?;
        let record = StoredDiscard { id, checkout: git.folder().to_owned(), at: (self.now)(), saved, left };
        self.write_discard(&record).await?;
        Ok(record)
    }

    /// Records the files' fingerprints after a discard or an aborted merge. If that failed, drops the records of
    /// unchanged files.
    async fn settle(&self, git: &Git, records: Vec<StoredDiscard>, outcome: Result<()>) -> Result<()> {
        for record in records {
            let left = git.fingerprint(&record.saved.paths).await?;
            if outcome.is_err() && left == record.left {
                self.forget_discard(&record.id).await?;
            } else {
                self.write_discard(&StoredDiscard { left, ..record }).await?;
            }
        }
        outcome
    }

    async fn write_discard(&self, record: &StoredDiscard) -> Result<()> {
        let file = self.discard_folder(&record.id).join(RECORD);
        let text =
            serde_json::to_string(record).map_err(|error| ErrorCode::System.with(error.to_string()))?;
        off_thread(move || files::save(&file, &text)).await??;
        self.discards_changed.send_replace(());
        Ok(())
    }

    /// For a deleted task. A new one of the same name gets the same folder, and must not inherit them.
    pub(super) async fn forget_discards(&self, git: &Git) -> Result<()> {
        for record in self.discard_records(git).await? {
            self.forget_discard(&record.id).await?;
        }
        Ok(())
    }

    async fn forget_discard(&self, id: &str) -> Result<()> {
        let folder = self.discard_folder(id);
        off_thread(move || fs::remove_dir_all(folder).ok()).await?;
        self.discards_changed.send_replace(());
        Ok(())
    }

    async fn discard_records(&self, git: &Git) -> Result<Vec<StoredDiscard>> {
        let all = self.discard_folder("");
        let mut records = off_thread(move || read_and_prune(&all)).await?;
        records.retain(|record| record.checkout == git.folder());
        records.sort_by_key(|record| Reverse(record.at));
        Ok(records)
    }

    fn discard_folder(&self, id: &str) -> PathBuf {
        self.profile.data.join("discarded").join(id)
    }
}

impl StoredDiscard {
    fn listed(&self) -> Discard {
        Discard {
            id: self.id.clone(),
            path: self.saved.paths.last().cloned().unwrap_or_default(),
            at: self.at,
        }
    }
}

fn read_and_prune(all: &Path) -> Vec<StoredDiscard> {
    let read = |entry: fs::DirEntry| {
        if entry.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|age| age > KEPT) {
            fs::remove_dir_all(entry.path()).ok();
        }
        serde_json::from_str(&files::read_text(&entry.path().join(RECORD), MAX_RECORD).ok()?).ok()
    };
    fs::read_dir(all).into_iter().flatten().flatten().filter_map(read).collect()
}
