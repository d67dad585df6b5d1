//! Committing everything.

use reins_types::{ErrorCode, Result};

use crate::Git;

impl Git {
    /// Whether there are changes to commit, or a merge to end.
    pub async fn can_commit(&self) -> Result<bool> {
        Ok(self.uncommitted().await? > 0 || self.is_merging().await?)
    }

    /// Commits every change, untracked files too. After a failure, what is staged or in conflict is as it was before.
    pub async fn commit(&self, message: &str) -> Result<()> {
        if !self.can_commit().await? {
            return Err(ErrorCode::Invalid.with("There is nothing to commit."));
        }
        let paths: Vec<_> =
            self.dirty_paths().await?.into_keys().map(|path| path.trim_end_matches('/').into()).collect();
        let staged = self.index_entries(&paths).await?;
        let commit = async {
            self.call(["add", "--all"]).run_with_hooks("Nothing was committed.").await?;
            let commit = self.call(["commit", "--quiet", "--file=-"]).input(message.as_bytes())?;
            commit.run_with_hooks("Nothing was committed: git or one of its hooks refused.").await
        };
        let committed = commit.await;
        if committed.is_err() {
            self.set_index_entries(&paths, &staged).await.ok();
        }
        committed
    }
}
