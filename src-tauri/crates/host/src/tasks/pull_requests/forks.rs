//! Tasks that hold a pull request from a fork.

use std::sync::Arc;

use reins_git::Git;
use reins_types::{ErrorCode, Result, pull_request::TaskFork, task::Task};

use crate::tasks::{Tasks, landing::tip_of, review::require_accepted};

impl Tasks {
    /// The person has looked at a stranger's code. The task then gets the set-up that was held back.
    pub async fn trust_fork(self: &Arc<Self>, id: &str) -> Result<Task> {
        let task = self.db.task(id)?;
        if task.stranger().is_none() {
            return Ok(task);
        }
        self.worktrees.require_worktree(&task)?;
        self.worktrees.update(id, |task| task.fork.iter_mut().for_each(|fork| fork.trusted = true))?;
        self.trust.announce_change()?;
        self.set_up_task(id).await
    }

    /// Returns the branch there. GitHub allows it if the pull request's author lets maintainers edit.
    pub(in crate::tasks) async fn push_to_fork(
        &self,
        git: &Git,
        task: &Task,
        fork: &TaskFork,
        accepted: Option<&str>,
    ) -> Result<String> {
        let TaskFork { owner, url, branch, .. } = fork;
        let gone = || {
            ErrorCode::NotFound.with(format!("{owner}'s fork has been deleted, so there is nowhere to push."))
        };
        let (url, base) = (url.as_ref().ok_or_else(gone)?, tip_of(git, task, "HEAD").await?);
        require_accepted(&git.fork_warnings(url, branch, owner, &base).await?, accepted)?;
        git.push_to_fork(url, branch, owner).await?;
        Ok(format!("{owner}:{branch}"))
    }
}

/// The stranger whose code one of these branches holds. A branch's task says so, and with no task, the branch itself.
pub(in crate::tasks) async fn stranger_on(
    git: &Git,
    branches: [&str; 2],
    tasks: &[&Task],
) -> Result<Option<TaskFork>> {
    for branch in branches {
        let own =
            Vec::from_iter(tasks.iter().filter(|task| [&*task.branch, task.own_branch()].contains(&branch)));
        let owner = match own.is_empty() {
            true => git.fork_owner(branch).await?,
            false => own.iter().find_map(|task| task.stranger()).map(|fork| fork.owner.clone()),
        };
        if let Some(owner) = owner {
            return Ok(Some(TaskFork { owner, url: None, branch: branch.to_owned(), trusted: false }));
        }
    }
    Ok(None)
}
