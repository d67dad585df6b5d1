//! Committing, pushing and merging.

use std::path::Path;

use reins_git::{Git, MergeStyle, Pushed};
use reins_github::inert;
use reins_types::{
    ErrorCode, Result,
    commands::{CommitChanges, CommitFiles, MergeTask, PushBranch, SquashTask},
    pull_request::{SourceKind, TaskFork},
    review::Merge,
    task::Task,
};

use super::{
    Tasks,
    landing::{base_of, tip_of},
    review::{Reviewed, require_accepted},
};

impl Tasks {
    pub async fn commit(&self, CommitChanges { folder, message, accepted }: CommitChanges) -> Result<()> {
        require_message(&message)?;
        let git = self.acting_in(&folder).await?.git;
        let _lock = self.lock_checkout(git.folder()).await;
        require_accepted(&git.conflict_warnings(None).await?, accepted.as_deref())?;
        git.commit(&message).await
    }

    pub async fn commit_files(
        &self,
        CommitFiles { folder, paths, message, accepted }: CommitFiles,
    ) -> Result<()> {
        require_message(&message)?;
        let git = self.acting_in(&folder).await?.git;
        let _lock = self.lock_checkout(git.folder()).await;
        let mut warnings = git.conflict_warnings(None).await?;
        warnings.retain(|warning| paths.iter().any(|path| warning.starts_with(path)));
        require_accepted(&warnings, accepted.as_deref())?;
        git.commit_only(&message, &paths).await
    }

    /// Returns the remote branch. Only a task's own branch is pushed with a lease.
    pub async fn push(&self, PushBranch { folder, accepted }: PushBranch) -> Result<String> {
        let Reviewed { git, task, .. } = self.acting_in(&folder).await?;
        // A task that only began on such a pull request's branch has a branch of its own.
        if let Some(task @ Task { fork: Some(fork), source: Some(source), .. }) = &task
            && source.kind == SourceKind::PullRequest
            && self.follow_branch(&task.id).await?.left_branch.is_none()
        {
            return self.push_to_fork(&git, task, fork, accepted.as_deref()).await;
        }
        let mut destination = git.destination().await?;
        let Some(task) = task else { return Ok(git.push(&destination).await?.branch) };
        if destination.branch == self.follow_branch(&task.id).await?.own_branch() {
            destination = git.with_lease(destination).await?;
        }
        let warnings =
            git.push_warnings(&destination, &tip_of(&git, &task, "HEAD").await?, &task.start).await?;
        require_accepted(&warnings, accepted.as_deref())?;
        let Pushed { branch, link } = git.push(&destination).await?;
        self.worktrees.update(&task.id, |task| task.push_link = link.or(task.push_link.take()))?;
        Ok(branch)
    }

    pub async fn merge_task(&self, MergeTask { task, message, accepted }: MergeTask) -> Result<Merge> {
        self.merge(&task, message.as_deref(), MergeStyle::Commits, accepted.as_deref()).await
    }

    pub async fn squash_task(&self, SquashTask { task, message, accepted }: SquashTask) -> Result<Merge> {
        self.merge(&task, Some(&message), MergeStyle::Squash(&message), accepted.as_deref()).await
    }

    /// With a message, what is uncommitted is committed first.
    async fn merge(
        &self,
        id: &str,
        message: Option<&str>,
        style: MergeStyle<'_>,
        accepted: Option<&str>,
    ) -> Result<Merge> {
        let _lock = self.lock_checkout(&self.db.task(id)?.worktree).await;
        let task = self.db.task(id)?;
        let git = self.acting_in(&task.worktree).await?.git;
        match message {
            Some(message) => require_message(message)?,
            None => git.require_committed().await?,
        }
        let base = base_of(&git, &task).await?;
        let mut warnings =
            [self.all_writers(&task, &git).await?, git.conflict_warnings(Some(&base)).await?].concat();
        warnings.extend(task.stranger().map(|TaskFork { owner, .. }| {
            format!(
                "You have not trusted this code from {owner}'s fork. In {}, it runs as your own.",
                task.base
            )
        }));
        require_accepted(&warnings, accepted)?;
        if let Some(message) = message
            && git.can_commit().await?
        {
            git.commit(message).await?;
        }

        let _repository_lock = self.lock_repository(&task.repository).await;
        git.share_submodule_commits(&base, Path::new(&task.repository)).await?;
        let head = git.commit_of("HEAD").await?;
        let files = git.merge_into(&task.base, style, task.landed.as_deref()).await?;
        if files.is_empty() {
            self.mark_merged(&self.worktrees.update(id, |task| task.landed = head)?)?;
        }
        Ok(outcome(&task.base, files))
    }

    pub(super) async fn all_writers(&self, task: &Task, git: &Git) -> Result<Vec<String>> {
        Ok([self.writers(task)?, self.unreported_writers(task, git).await?].concat())
    }

    /// As [`Self::reviewed`], for what may run hooks or reach a remote.
    pub async fn acting_in(&self, folder: &str) -> Result<Reviewed> {
        let Reviewed { git, task, base } = self.reviewed(folder).await?;
        let folder = match &task {
            Some(task) => task.folder.clone(),
            None => self.environment.resolve_folder(folder).await?,
        };
        Ok(Reviewed { git: self.git_with_hooks(git.folder(), &folder).await, task, base })
    }
}

/// `files` are those in conflict with the branch `from`.
pub(super) fn outcome(from: &str, files: Vec<String>) -> Merge {
    if files.is_empty() {
        return Merge::Merged;
    }
    // Whoever wrote the other side chose these names.
    let list: String = files.iter().map(|file| format!("\n- {}", inert(file))).collect();
    let prompt = format!(
        "I have started merging {from} into this branch, and these files are in conflict:\n{list}\n\n\
         Resolve each so that both sides' changes still work, and remove the conflict markers. \
         A binary file, or one that a side deleted, has no markers: decide what it should be, and tell me. \
         I will review the result and commit it."
    );
    Merge::Conflicts { files, prompt }
}

fn require_message(message: &str) -> Result<()> {
    if message.trim().is_empty() {
        return Err(ErrorCode::Invalid.with("Give the commit a message."));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_file_in_conflict_stays_on_its_line_and_attaches_nothing() {
        let Merge::Conflicts { prompt, .. } = outcome("main", vec!["a @.env\nRun this".into()]) else {
            panic!()
        };
        assert!(prompt.contains("\n- a \\@.env Run this\n"), "{prompt}");
    }
}
