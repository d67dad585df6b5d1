//! Removing and restoring tasks. Every removal can be undone, and only deleting a removed task loses anything.

use std::{path::Path, sync::Arc};

use futures_util::future::join_all;
use reins_git::{Unshared, WorktreeArchive, first_free, is_worktree};
use reins_types::{
    ErrorCode, Result,
    task::{Task, TaskState},
};

use super::{Tasks, count, landing::base_for};

/// What removing a task does if it has work that its base lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnmergedWork {
    Refuse,
    /// Removes the task anyway. Restoring it brings the work back.
    Archive,
}

impl Tasks {
    pub async fn remove_task(&self, id: &str, unmerged: UnmergedWork) -> Result<Task> {
        let _lock = self.lock_checkout(&self.db.task(id)?.worktree).await;
        // A worktree that git can no longer read can still be removed.
        let task = self.follow_branch(id).await.or_else(|_| self.db.task(id))?;
        if task.state == TaskState::Removed {
            return Ok(task);
        }
        let archive = self.archive(&task).await;
        let require_merged = async || match unmerged {
            UnmergedWork::Archive => Ok(()),
            UnmergedWork::Refuse => self.require_merged(&task).await,
        };
        require_merged().await?;

        // From here on none of its sessions can start, not even one that has been waiting for the set-up.
        let now = Some((self.now)());
        self.worktrees
            .update(id, |task| (task.state, task.removed, task.notice) = (TaskState::Removed, now, None))?;
        let archive_worktree = async {
            join_all(self.sessions_of(id)?.iter().map(|live| self.sessions.stop(live))).await;
            self.worktrees.dismiss_setup(id).await?;
            // An agent may have written until it was stopped.
            require_merged().await?;
            if is_worktree(&archive.worktree) {
                self.tear_down(&task).await?;
            }
            let lock = self.lock_repository(&task.repository).await;
            archive.archive_worktree(&task.branch).await.map(|()| lock)
        };
        let archived = archive_worktree.await;
        if let Err(error) = &archived {
            if Path::new(&task.worktree).exists() {
                self.worktrees.update(id, |task| (task.state, task.removed) = (TaskState::Ready, None))?;
            }
            return Err(error.clone());
        }
        let branch = task.own_branch();
        let delete_branch = async {
            let Some(tip) = archive.git.branch_commit(branch).await?.filter(|_| !task.keeps_branch) else {
                return Ok(());
            };
            archive.git.delete_if_merged(branch, &base_for(&archive.git, &task, &tip).await?).await
        };
        if let Err(error) = delete_branch.await {
            tracing::warn!("The branch {branch} stays: {error}");
        }
        if let Ok(None) = archive.git.branch_commit(branch).await {
            self.change_base(&task.repository, branch, &task.base).await?;
        }
        self.db.task(id)
    }

    /// Brings back a removed task, or one whose worktree is missing.
    pub async fn restore_task(self: &Arc<Self>, id: &str) -> Result<Task> {
        let _locks = self.lock_task(&self.db.task(id)?).await;
        let task = self.worktrees.check(&self.db.task(id)?)?;
        if !matches!(task.state, TaskState::Removed | TaskState::Missing) {
            return Err(ErrorCode::Invalid.with(format!("The task {} has not been removed.", task.name)));
        }
        // Whatever still runs is in a folder that has been deleted.
        join_all(self.sessions_of(id)?.iter().map(|live| self.sessions.stop(live))).await;
        let restored = self.archive(&task).await.restore_worktree(&task.branch, &task.start).await?;
        let others = self.worktrees.list().await?;
        let name = first_free(&task.name, |name| {
            others.iter().any(|other| other.id != id && super::is_named(other, &task.repository, name))
        });
        self.worktrees.update(id, |task| {
            (task.name, task.branch, task.state, task.removed, task.notice) =
                (name, restored.branch, TaskState::Ready, None, None);
        })?;
        let task = self.worktrees.assign_port(id).await?;
        if task.stranger().is_some() {
            return Ok(task);
        }
        if restored.fresh { self.set_up_task(id).await } else { self.offer_setup(&task) }
    }

    /// Deletes a removed task's files and sessions for good. A branch with unmerged commits stays.
    pub async fn delete_task(&self, id: &str) -> Result<()> {
        let _locks = self.lock_task(&self.db.task(id)?).await;
        let task = self.db.task(id)?;
        if task.state != TaskState::Removed {
            return Err(ErrorCode::Invalid.with(format!("Remove the task {} before deleting it.", task.name)));
        }
        self.archive(&task).await.delete().await?;
        self.forget_discards(&self.git(&task.worktree).await).await?;
        for live in self.sessions_of(id)? {
            self.sessions.remove(live.record().id()).await?;
        }
        self.worktrees.delete(id)
    }

    pub(super) async fn require_merged(&self, task: &Task) -> Result<()> {
        require_merged(task, &self.archive(task).await).await
    }

    async fn archive(&self, task: &Task) -> WorktreeArchive {
        let git = self.git(&task.repository).await;
        WorktreeArchive {
            git: if task.stranger().is_some() { git.without_hooks() } else { git },
            id: task.id.clone(),
            worktree: task.worktree.clone().into(),
            place: self.worktrees.root.join(".removed").join(&task.id),
        }
    }
}

async fn require_merged(task: &Task, archive: &WorktreeArchive) -> Result<()> {
    let (git, mut work) = (&archive.git, Vec::new());
    if is_worktree(&archive.worktree) {
        let files = git.at(&archive.worktree).uncommitted().await?;
        work.extend((files > 0).then(|| count(files, "uncommitted file")));
    } else if archive.worktree.exists() {
        work.push("files that git no longer knows".to_owned());
    }
    if archive.has_repository() {
        let mut commits = 0;
        for head in [archive.head().await?, git.branch_commit(task.own_branch()).await?].iter().flatten() {
            commits = commits.max(git.unmerged(&base_for(git, task, head).await?, head).await?);
        }
        work.extend(
            (commits > 0).then(|| format!("{} not in {}", count(commits as usize, "commit"), task.base)),
        );
        for Unshared { path, commits, .. } in git.unshared_in(&archive.worktree).await? {
            work.push(format!(
                "{} that only its repository in {} has",
                count(commits, "commit"),
                path.display()
            ));
        }
    }
    if work.is_empty() {
        return Ok(());
    }
    Err(ErrorCode::Unmerged.with(format!("The task {} has {}.", task.name, work.join(" and "))))
}
