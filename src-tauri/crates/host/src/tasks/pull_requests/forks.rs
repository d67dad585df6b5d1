//! Tasks that hold a pull request from a fork.

use std::sync::Arc;

use reins_git::Git;
use reins_types::{ErrorCode, Result, pull_request::TaskFork, task::Task};

use crate::tasks::Tasks;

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
    pub(in crate::tasks) async fn push_to_fork(&self, git: &Git, fork: &TaskFork) -> Result<String> {
        let TaskFork { owner, url, branch, .. } = fork;
        let gone = || {
            ErrorCode::NotFound.with(format!("{owner}'s fork has been deleted, so there is nowhere to push."))
        };
        git.push_to_fork(url.as_ref().ok_or_else(gone)?, branch, owner).await?;
        Ok(format!("{owner}:{branch}"))
    }
}
