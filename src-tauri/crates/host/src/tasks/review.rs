//! Reviewing a folder's checkout, and acting on it: a task's against its base, any other against its last commit.

use std::{collections::HashSet, path::Path, sync::Arc};

use reins_git::Git;
use reins_types::{
    ErrorCode, Result,
    commands::{CommitChanges, MergeTask, PushBranch},
    review::{Changes, FileDiff, Merge},
    task::{Task, TaskState},
};

use super::{Tasks, checkout};

pub(super) struct Reviewed {
    pub git: Git,
    task: Option<Task>,
    /// The commit of the task's base.
    pub base: Option<String>,
}

impl Tasks {
    pub async fn changes(&self, folder: &str) -> Result<Changes> {
        let Reviewed { git, task, base } = self.reviewed(folder).await?;
        let changes = git.changes(base.as_deref()).await?;
        let has_work = changes.uncommitted > 0 || changes.ahead > 0;
        if let Some(task) = task.filter(|task| task.state == TaskState::Merged && has_work) {
            self.worktrees.reopen(&task.id)?;
        }
        Ok(changes)
    }

    pub async fn file_diff(&self, folder: &str, path: &str, from: Option<&str>) -> Result<FileDiff> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        git.file_diff(base.as_deref(), path, from).await
    }

    pub async fn commit(&self, CommitChanges { folder, message, accepted }: CommitChanges) -> Result<()> {
        require_message(&message)?;
        let git = self.reviewed(&folder).await?.git;
        let _lock = self.lock_checkout(git.folder()).await;
        require_accepted(&git.conflict_warnings(None).await?, accepted.as_deref())?;
        git.commit(&message).await
    }

    pub async fn push(&self, PushBranch { folder, accepted }: PushBranch) -> Result<String> {
        let Reviewed { git, task, base } = self.reviewed(&folder).await?;
        let destination = git.destination().await?;
        if let Some((task, base)) = task.zip(base) {
            require_accepted(
                &git.push_warnings(&destination, &base, &task.start).await?,
                accepted.as_deref(),
            )?;
        }
        git.push(&destination).await
    }

    pub async fn merge_task(
        self: &Arc<Self>,
        MergeTask { task, message, accepted }: MergeTask,
    ) -> Result<Merge> {
        let task = self.db.task(&task)?;
        let _lock = self.lock_checkout(&task.worktree).await;
        let git = self.reviewed(&task.worktree).await?.git;
        match &message {
            Some(message) => require_message(message)?,
            None => git.require_committed().await?,
        }
        let base = base_of(&git, &task).await?;
        let writers = [self.writers(&task)?, self.unreported_writers(&task, &git).await?].concat();
        let warnings = [writers, git.conflict_warnings(Some(&base)).await?].concat();
        require_accepted(&warnings, accepted.as_deref())?;
        if let Some(message) = message
            && git.can_commit().await?
        {
            git.commit(&message).await?;
        }

        let _repository_lock = self.lock_repository(&task.repository).await;
        git.share_submodule_commits(&base, Path::new(&task.repository)).await?;
        let files = git.merge_into(&task.base).await?;
        if files.is_empty() && self.writers(&task)?.is_empty() {
            self.worktrees.update(&task.id, |task| task.state = TaskState::Merged)?;
            tokio::spawn(self.clone().watch_merged(task.id.clone()));
        }
        Ok(outcome(&task, files))
    }

    /// Reins starts the merge, since an agent's sandbox may let it edit files but not write to git's own.
    pub async fn update_from_base(&self, id: &str) -> Result<Merge> {
        let task = self.db.task(id)?;
        let _lock = self.lock_checkout(&task.worktree).await;
        let git = self.reviewed(&task.worktree).await?.git;
        Ok(outcome(&task, git.update_from(&task.base, &base_of(&git, &task).await?).await?))
    }

    /// Git would take a folder that is no longer a worktree for a part of whatever repository is above it.
    pub(super) async fn reviewed(&self, folder: &str) -> Result<Reviewed> {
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

/// Once its base has been deleted, a task is compared with where it began.
pub(super) async fn base_of(git: &Git, task: &Task) -> Result<String> {
    Ok(git.base_commit(&task.base).await?.unwrap_or_else(|| task.start.clone()))
}

fn outcome(Task { base, .. }: &Task, files: Vec<String>) -> Merge {
    if files.is_empty() {
        return Merge::Merged;
    }
    let list: String = files.iter().map(|file| format!("\n- {file}")).collect();
    let prompt = format!(
        "I have started merging {base} into this branch, and these files are in conflict:\n{list}\n\n\
         Resolve each so that both sides' changes still work, and remove the conflict markers. \
         A binary file, or one that a side deleted, has no markers: decide what it should be, and tell me. \
         I will review the result and commit it."
    );
    Merge::Conflicts { files, prompt }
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

fn require_message(message: &str) -> Result<()> {
    if message.trim().is_empty() {
        return Err(ErrorCode::Invalid.with("Give the commit a message."));
    }
    Ok(())
}
