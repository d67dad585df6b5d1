//! Renaming a task. Its folder stays, because agents find their conversations by it.

use reins_git::{branch_name, is_worktree};
use reins_types::{ErrorCode, Result, task::Task};

use super::{Tasks, is_named};
use crate::projects::MAX_NAME;

impl Tasks {
    pub async fn rename_task(&self, id: &str, name: &str) -> Result<Task> {
        let _lock = self.lock_repository(&self.db.task(id)?.repository).await;
        let (task, others) = (self.follow_branch(id).await?, self.worktrees.list().await?);
        let taken =
            |name: &str| others.iter().any(|other| other.id != id && is_named(other, &task.repository, name));
        let name = checked(name, taken)?;
        let (git, wanted) = (self.git(&task.repository).await, branch_name(&name));
        let is_named_after_it = !task.keeps_branch && task.own_branch() == branch_name(&task.name);
        if is_named_after_it
            && !wanted.eq_ignore_ascii_case(task.own_branch())
            && task.left_branch.is_none()
            && is_worktree(task.worktree.as_ref())
            && git.upstream_of(&task.branch).await?.is_none()
        {
            // Git refuses during a rebase. The task is renamed all the same.
            git.rename_branch(&task.branch, &git.unused_branch(&wanted).await?).await.ok();
            self.follow_branch(id).await?;
        }
        self.worktrees.update(id, |task| task.name = name)
    }
}

pub(super) fn checked(name: &str, taken: impl Fn(&str) -> bool) -> Result<String> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME || name.contains(char::is_control) {
        Err(ErrorCode::Invalid
            .with(format!("Give the task a name of 1 to {MAX_NAME} characters, on one line.")))
    } else if taken(name) {
        Err(ErrorCode::Invalid.with(format!("There is already a task named {name}. Choose another name.")))
    } else {
        Ok(name.to_owned())
    }
}
