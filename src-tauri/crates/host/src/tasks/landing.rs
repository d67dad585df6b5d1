//! What a task is compared with, and noticing that its work has reached its base, here or on the remote.

use reins_git::Git;
use reins_types::{
    Result,
    review::Changes,
    task::{Task, TaskState},
};

use super::Tasks;

impl Tasks {
    /// Marks the task as merged, or as ready again, by its changes. Returns them as they are after that.
    pub(super) async fn follow_landing(&self, git: &Git, task: Task, changes: Changes) -> Result<Changes> {
        let Some(landed) = self.newly_landed(git, &task).await? else {
            if task.state == TaskState::Merged && has_work(&changes) {
                self.worktrees.reopen(&task.id)?;
            }
            return Ok(changes);
        };
        let task = self.worktrees.update(&task.id, |task| task.landed = Some(landed))?;
        let changes = git.changes(Some(&base_of(git, &task).await?)).await?;
        if has_work(&changes) {
            self.worktrees.reopen(&task.id)?;
        } else {
            self.mark_merged(&task)?;
        }
        Ok(changes)
    }

    /// Unless an agent is at work in it.
    pub(super) fn mark_merged(&self, task: &Task) -> Result<()> {
        if self.writers(task)?.is_empty() {
            self.worktrees.update(&task.id, |task| {
                if task.state == TaskState::Ready {
                    task.state = TaskState::Merged;
                }
            })?;
        }
        Ok(())
    }

    /// Looking is slow, so it is done only after the task or its base has moved.
    async fn newly_landed(&self, git: &Git, task: &Task) -> Result<Option<String>> {
        let Some(head) = git.commit_of("HEAD").await?.filter(|head| *head != task.start) else {
            return Ok(None);
        };
        let pair = [tip_of(git, task, &head).await?, head];
        if self.compared.lock().get(&task.id) == Some(&pair) {
            return Ok(None);
        }
        let landed = git.landed_in(&pair[0], &task.start).await?;
        let is_known = match landed.as_ref().zip(task.landed.as_ref()) {
            Some((landed, known)) => git.is_ancestor(landed, known).await.unwrap_or(false),
            None => false,
        };
        self.compared.lock().insert(task.id.clone(), pair);
        Ok(landed.filter(|_| !is_known))
    }
}

fn has_work(changes: &Changes) -> bool {
    changes.uncommitted > 0 || changes.ahead > 0
}

/// The newest commit of the task's base. Once that has been deleted, it is where the task began.
pub(super) async fn tip_of(git: &Git, task: &Task, head: &str) -> Result<String> {
    Ok(git.base_tip(&task.base, head).await?.unwrap_or_else(|| task.start.clone()))
}

/// The commit that the task's worktree is compared with.
pub(super) async fn base_of(git: &Git, task: &Task) -> Result<String> {
    base_for(git, task, "HEAD").await
}

pub(super) async fn base_for(git: &Git, task: &Task, head: &str) -> Result<String> {
    git.compared_with(tip_of(git, task, head).await?, task.landed.as_deref(), head).await
}
