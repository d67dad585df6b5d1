//! Reviewing a folder's checkout: a task's against its base, and any other against its last commit.

use reins_git::Git;
use reins_types::{
    Result,
    review::{Changes, FileDiff},
    task::Task,
};

use super::checkout;
use crate::services::Services;

impl Services {
    pub async fn changes(&self, folder: &str) -> Result<Changes> {
        let (git, task) = self.reviewed(folder).await?;
        git.changes(base_of(&git, task.as_ref()).await?.as_deref()).await
    }

    pub async fn file_diff(&self, folder: &str, path: &str, from: Option<&str>) -> Result<FileDiff> {
        let (git, task) = self.reviewed(folder).await?;
        git.file_diff(base_of(&git, task.as_ref()).await?.as_deref(), path, from).await
    }

    /// Git would take a folder that is no longer a worktree for a part of whatever repository is above it.
    pub(super) async fn reviewed(&self, folder: &str) -> Result<(Git, Option<Task>)> {
        self.task_at(folder)?.map_or(Ok(()), |task| self.require_worktree(&task))?;
        let folder = self.resolve_folder(folder)?;
        Ok(match self.task_at(&folder)? {
            Some(task) => (self.git(&task.worktree).await, Some(task)),
            None => (self.git(checkout(&folder)?).await, None),
        })
    }
}

/// Once its base has been deleted, a task is compared with where it began.
pub(super) async fn base_of(git: &Git, task: Option<&Task>) -> Result<Option<String>> {
    let Some(task) = task else { return Ok(None) };
    Ok(Some(git.base_commit(&task.base).await?.unwrap_or_else(|| task.start.clone())))
}
