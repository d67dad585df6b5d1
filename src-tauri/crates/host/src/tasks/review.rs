//! Reviewing a folder's checkout, and acting on it: a task's against its base, any other against its last commit.

use std::{fs, path::Path, time::Duration};

use reins_git::{Git, off_thread};
use reins_types::{
    ErrorCode, Result,
    review::{Changes, FileDiff, Merge},
    task::{Task, TaskState},
};

use super::checkout;
use crate::services::{Services, new_id};

const DISCARDS_KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) struct Reviewed {
    pub git: Git,
    task: Option<Task>,
    /// The commit of the task's base.
    base: Option<String>,
}

impl Services {
    pub async fn changes(&self, folder: &str) -> Result<Changes> {
        let Reviewed { git, task, base } = self.reviewed(folder).await?;
        let changes = git.changes(base.as_deref()).await?;
        let has_work = changes.uncommitted > 0 || changes.ahead > 0;
        if let Some(task) = task.filter(|task| task.state == TaskState::Merged && has_work) {
            self.reopen_task(&task.id)?;
        }
        Ok(changes)
    }

    pub async fn file_diff(&self, folder: &str, path: &str, from: Option<&str>) -> Result<FileDiff> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        git.file_diff(base.as_deref(), path, from).await
    }

    /// Returns the id of the copy. With the id of an earlier copy, puts that one back instead.
    pub async fn discard(
        &self,
        folder: &str,
        path: &str,
        from: Option<&str>,
        undo: Option<&str>,
    ) -> Result<String> {
        let Reviewed { git, base, .. } = self.reviewed(folder).await?;
        let _turn = self.tasks.turn(git.folder()).await;
        let (all, id) = (self.profile.data.join("discarded"), new_id());
        let paths: Vec<_> = from.into_iter().chain([path]).collect();
        match undo {
            None => git.discard(base.as_deref(), &paths, &all.join(&id)).await?,
            Some(saved)
                if saved.chars().all(char::is_alphanumeric)
                    && !saved.is_empty()
                    && all.join(saved).is_dir() =>
            {
                git.undo_discard(&paths, &all.join(saved), &all.join(&id)).await?;
            }
            Some(_) => return Err(ErrorCode::NotFound.with(format!("The copy of {path} is no longer kept."))),
        }
        off_thread(move || forget_old(&all)).await?;
        Ok(id)
    }

    pub async fn commit(&self, folder: &str, message: &str) -> Result<()> {
        if message.trim().is_empty() {
            return Err(ErrorCode::Invalid.with("Give the commit a message."));
        }
        let git = self.reviewed(folder).await?.git;
        let _turn = self.tasks.turn(git.folder()).await;
        git.commit(message).await
    }

    pub async fn push(&self, folder: &str) -> Result<String> {
        self.reviewed(folder).await?.git.push().await
    }

    pub async fn merge_task(&self, id: &str) -> Result<Merge> {
        let task = self.db.task(id)?;
        let _turns = self.tasks.turns(&task).await;
        let git = self.reviewed(&task.worktree).await?.git;
        git.share_submodule_commits(&base_of(&git, &task).await?, Path::new(&task.repository)).await?;
        let files = git.merge_into(&task.base).await?;
        if files.is_empty() {
            self.update_task(id, |task| task.state = TaskState::Merged)?;
        }
        Ok(outcome(&task, files))
    }

    /// Reins starts the merge, since an agent's sandbox may let it edit files but not write to git's own.
    pub async fn update_from_base(&self, id: &str) -> Result<Merge> {
        let task = self.db.task(id)?;
        let _turn = self.tasks.turn(&task.worktree).await;
        let git = self.reviewed(&task.worktree).await?.git;
        Ok(outcome(&task, git.update_from(&task.base, &base_of(&git, &task).await?).await?))
    }

    /// Git would take a folder that is no longer a worktree for a part of whatever repository is above it.
    pub(super) async fn reviewed(&self, folder: &str) -> Result<Reviewed> {
        let folder =
            self.resolve_folder(folder).or_else(|error| self.require_workplace(folder).and(Err(error)))?;
        let Some(task) = self.task_at(&folder)? else {
            return Ok(Reviewed { git: self.git(checkout(&folder)?).await, task: None, base: None });
        };
        self.require_worktree(&task)?;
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
         I will review the result and commit it."
    );
    Merge::Conflicts { files, prompt }
}

fn forget_old(copies: &Path) {
    for entry in fs::read_dir(copies).into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|found| found.modified()).ok().and_then(|made| made.elapsed().ok());
        if age.is_some_and(|age| age > DISCARDS_KEPT) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
