//! Committing, pushing, updating and merging.

use reins_types::{
    Result,
    commands::*,
    review::{Merge, Update},
};

use super::Connection;
use crate::{tasks::update::UpdateMethod, workers::draft::Subject};

impl Connection {
    pub async fn commit_changes(&self, params: CommitChanges) -> Result<()> {
        self.host.tasks.commit(params).await
    }

    pub async fn commit_files(&self, params: CommitFiles) -> Result<()> {
        self.host.tasks.commit_files(params).await
    }

    pub async fn draft_commit(&self, DraftCommit { folder, paths, agent }: DraftCommit) -> Result<String> {
        self.host.workers.draft_commit_message(&folder, agent, Subject::Uncommitted(paths.as_deref())).await
    }

    pub async fn draft_squash(&self, DraftSquash { task, agent }: DraftSquash) -> Result<String> {
        self.host.workers.draft_commit_message(&self.host.db.task(&task)?.folder, agent, Subject::Task).await
    }

    pub async fn push_branch(&self, params: PushBranch) -> Result<String> {
        let folder = params.folder.clone();
        let pushed = self.host.tasks.push(params).await?;
        self.host.pull_requests.note_push_in(&folder).await;
        Ok(pushed)
    }

    pub async fn merge_task(&self, params: MergeTask) -> Result<Merge> {
        let repository = self.host.db.task(&params.task)?.repository;
        self.host.records.checkpoints.as_person(&repository, self.host.tasks.merge_task(params)).await
    }

    pub async fn squash_task(&self, params: SquashTask) -> Result<Merge> {
        let repository = self.host.db.task(&params.task)?.repository;
        self.host.records.checkpoints.as_person(&repository, self.host.tasks.squash_task(params)).await
    }

    pub async fn update_from_base(&self, UpdateFromBase { task }: UpdateFromBase) -> Result<Update> {
        self.update_task(&task, UpdateMethod::Merge).await
    }

    pub async fn rebase_task(&self, RebaseTask { task, accepted }: RebaseTask) -> Result<Update> {
        self.update_task(&task, UpdateMethod::Rebase(accepted.as_deref())).await
    }

    /// What an agent edits during the fetch is still its own.
    async fn update_task(&self, id: &str, method: UpdateMethod<'_>) -> Result<Update> {
        let fetched = self.host.tasks.fetch_for_update(id).await?;
        let worktree = self.host.db.task(id)?.worktree;
        self.host.records.checkpoints.as_person(&worktree, self.host.tasks.update(fetched, method)).await
    }
}
