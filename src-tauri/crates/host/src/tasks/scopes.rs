//! The parts of a checkout's changes that git can show by themselves: all, the uncommitted ones, or one commit's.

use futures_util::future::join_all;
use reins_git::{Compared, Git};
use reins_types::{
    ErrorCode, Result,
    comparison::{ChangedPath, ReviewScope, ScopeChoice, ScopeFiles},
    review::Changes,
};

use super::{Tasks, review::Reviewed};

impl Tasks {
    pub async fn commits(&self, folder: &str) -> Result<Vec<ScopeChoice>> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        git.commits(base.as_deref()).await
    }

    pub async fn scope_files(&self, folder: &str, scope: &ReviewScope) -> Result<ScopeFiles> {
        if let ReviewScope::Commit { commit } = scope {
            return self.reviewed(folder).await?.git.files_of_commit(commit).await;
        }
        let (git, base) = self.on_disk(folder, scope).await?;
        let Changes { files, unlisted, .. } = git.changes(base.as_deref()).await?;
        Ok(ScopeFiles { files, unlisted, ..ScopeFiles::default() })
    }

    pub async fn compare(
        &self,
        folder: &str,
        scope: &ReviewScope,
        files: &[ChangedPath],
    ) -> Result<Vec<Result<Compared>>> {
        let (sides, git) = if let ReviewScope::Commit { commit } = scope {
            let git = self.reviewed(folder).await?.git;
            (git.sides_of_commit(commit).await?, git)
        } else {
            let (git, base) = self.on_disk(folder, scope).await?;
            (git.sides_on_disk(base.as_deref()).await?, git)
        };
        Ok(join_all(files.iter().map(|file| git.compare(&sides, file))).await)
    }

    /// The checkout and its base, for a scope that compares the files on disk.
    pub(super) async fn on_disk(&self, folder: &str, scope: &ReviewScope) -> Result<(Git, Option<String>)> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        match scope {
            ReviewScope::All => Ok((git, base)),
            ReviewScope::Uncommitted => Ok((git, None)),
            ReviewScope::Commit { .. } | ReviewScope::Turn { .. } => Err(ErrorCode::Invalid.with(
                "Nothing is discarded from one commit or turn. Choose all changes, or the uncommitted ones.",
            )),
        }
    }
}
