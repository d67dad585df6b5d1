//! Removing many things in one step: a project's merged tasks, or a whole project.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    task::{Task, TaskState},
};

use super::{
    Tasks, checkout, count,
    remove::UnmergedWork,
    review::require_accepted,
    update::{BRIEF_FETCH, fetch_upstream},
};

impl Tasks {
    /// `folder` is a project, or any folder of a repository for all of that one's tasks. Each can be restored.
    pub async fn clear_merged(&self, folder: &str) -> Result<Vec<Task>> {
        let folder = self.worktrees.origin(&self.environment.resolve_folder(folder).await?);
        let (top, is_project) = (checkout(&folder)?, self.projects.require(&folder).is_ok());
        let mut tasks = self.worktrees.list().await?;
        tasks.retain(|task| if is_project { task.project == folder } else { *top == *task.repository });
        tasks.retain(|task| matches!(task.state, TaskState::Ready | TaskState::Merged));
        let (git, bases) = (
            self.git_with_hooks(top, &folder).await,
            BTreeSet::from_iter(tasks.iter().map(|task| &task.base)),
        );
        // Offline, those that are known to be merged can still go.
        join_all(bases.iter().map(|base| fetch_upstream(&git, base, BRIEF_FETCH))).await;

        let mut removed = Vec::new();
        for Task { id, worktree, .. } in &tasks {
            if self.changes(worktree).await.is_ok() && self.db.task(id)?.state == TaskState::Merged {
                match self.remove_task(id, UnmergedWork::Refuse).await {
                    Err(error) if error.code == ErrorCode::Unmerged => {}
                    task => removed.push(task?),
                }
            }
        }
        Ok(removed)
    }

    pub async fn remove_project(&self, path: &str, accepted: Option<&str>) -> Result<()> {
        let (mut sessions, mut tasks) =
            tokio::try_join!(self.db.in_background(Db::sessions), self.worktrees.list())?;
        sessions.retain(|session| session.project == path);
        tasks.retain(|task| task.project == path);
        let removed = tasks.iter().filter(|task| task.state == TaskState::Removed).count();
        let counts =
            [(sessions.len(), "session"), (tasks.len() - removed, "task"), (removed, "removed task")];
        let held = Vec::from_iter(counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| count(*n, what)));
        let mut warnings = Vec::from_iter(
            (!held.is_empty())
                .then(|| format!("This deletes the project's {} for good.", held.join(" and "))),
        );
        warnings
            .extend((removed > 0).then(|| "A removed task may hold work that was never merged.".to_owned()));
        for task in tasks.iter().filter(|task| task.state != TaskState::Removed) {
            warnings.extend(self.require_merged(task).await.err().map(|error| error.message));
        }
        require_accepted(&warnings, accepted)?;

        for task in &tasks {
            self.remove_task(&task.id, UnmergedWork::Archive).await?;
            self.delete_task(&task.id).await?;
        }
        for session in sessions.iter().filter(|session| session.task.is_none()) {
            self.sessions.remove(&session.id).await?;
        }
        self.projects.remove(path)
    }
}
