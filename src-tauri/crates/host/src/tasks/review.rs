//! Reviewing a folder's checkout: a task's against its base, any other against its last commit.

use std::{collections::HashSet, sync::Arc};

use reins_git::Git;
use reins_types::{
    ErrorCode, Result,
    review::{Changes, FileDiff, LineCounts},
    session::Session,
    task::Task,
};
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::{Tasks, checkout, landing::base_of};

pub struct Reviewed {
    pub git: Git,
    pub task: Option<Task>,
    /// The commit of the task's base.
    pub base: Option<String>,
}

impl Tasks {
    pub async fn changes(&self, folder: &str) -> Result<Changes> {
        let Reviewed { git, task, base } = self.reviewed(folder).await?;
        let changes = git.changes(base.as_deref()).await?;
        let Some(task) = task else { return Ok(changes) };
        let id = task.id.clone();
        let changes = self.follow_landing(&git, task, changes).await?;
        let lines = changes.files.iter().filter_map(|file| file.lines).reduce(|sum, lines| LineCounts {
            added: sum.added.saturating_add(lines.added),
            removed: sum.removed.saturating_add(lines.removed),
        });
        // The list is of use even if the disk is full.
        self.worktrees.update(&id, |task| task.lines = lines).ok();
        Ok(changes)
    }

    /// Keeps the lines in a task's row current while nobody reviews it. Runs for as long as the host does.
    pub async fn count_lines_after_turns(self: Arc<Self>, mut ended: Receiver<Session>) {
        loop {
            match ended.recv().await {
                Ok(Session { task: Some(_), folder, .. }) => drop(self.changes(&folder).await),
                Ok(_) | Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }

    pub async fn file_diff(&self, folder: &str, path: &str, from: Option<&str>) -> Result<FileDiff> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        git.file_diff(base.as_deref(), path, from).await
    }

    /// Git would take a folder that is no longer a worktree for a part of whatever repository is above it.
    pub async fn reviewed(&self, folder: &str) -> Result<Reviewed> {
        let folder = self
            .environment
            .resolve_folder(folder)
            .await
            .or_else(|error| self.worktrees.require_workplace(folder).and(Err(error)))?;
        let Some(task) = self.worktrees.task_at(&folder)? else {
            return Ok(Reviewed { git: self.git(checkout(&folder)?).await, task: None, base: None });
        };
        self.worktrees.require_worktree(&task)?;
        let git = self.git(&task.worktree).await;
        Ok(Reviewed { base: Some(base_of(&git, &task).await?), task: Some(task), git })
    }
}

/// Fails unless the person has accepted every warning, so that one which arose since they were asked is heard too.
pub(super) fn require_accepted(warnings: &[String], accepted: Option<&str>) -> Result<()> {
    let (message, accepted) =
        (warnings.join("\n"), HashSet::<_>::from_iter(accepted.unwrap_or_default().lines()));
    if message.lines().all(|warning| accepted.contains(warning)) {
        return Ok(());
    }
    Err(ErrorCode::Unconfirmed.with(message))
}
