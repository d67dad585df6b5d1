//! Tasks: branches with worktrees of their own, kept in the profile's data folder.
//!
//! A folder inside a worktree stands for the same place in the project's own checkout ([`Services::origin`]),
//! so the project's mode, rules and trust apply there, and a branch cannot bring its own.

mod branches;
mod create;
mod discards;
pub mod project_file;
mod remove;
mod review;
mod sessions;
mod setup;
mod watch;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_client::Profile;
use reins_git::Git;
use reins_process::real_path;
use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    task::{SetupStatus, Task, TaskId, TaskState},
};
use tokio::sync::{Notify, OwnedMutexGuard};

use crate::{folders, services::Services};

pub struct Tasks {
    /// Holds a folder for each repository, and in that one for each task.
    pub root: PathBuf,
    setups: Mutex<HashMap<TaskId, setup::Running>>,
    turns: Mutex<HashMap<PathBuf, Arc<tokio::sync::Mutex<()>>>>,
    /// Fires when a task's record has been written.
    changed: Notify,
    /// Wakes the streams that list discards.
    discards_changed: tokio::sync::watch::Sender<()>,
}

impl Tasks {
    pub fn new(profile: &Profile) -> Self {
        let real = |path: PathBuf| real_path(&path).unwrap_or(path);
        Self {
            root: real(real(profile.data.clone()).join("worktrees")),
            setups: Mutex::default(),
            turns: Mutex::default(),
            changed: Notify::new(),
            discards_changed: Default::default(),
        }
    }

    /// Changes to one checkout take turns.
    async fn turn(&self, checkout: impl Into<PathBuf>) -> OwnedMutexGuard<()> {
        let lock = self.turns.lock().entry(checkout.into()).or_default().clone();
        lock.lock_owned().await
    }

    /// For its branches and worktrees. A slow hook in one checkout does not hold this up.
    async fn repository_turn(&self, repository: &str) -> OwnedMutexGuard<()> {
        self.turn(Path::new(repository).join(".git")).await
    }

    async fn turns(&self, task: &Task) -> [OwnedMutexGuard<()>; 2] {
        [self.turn(&task.worktree).await, self.repository_turn(&task.repository).await]
    }
}

impl Services {
    /// The task whose worktree holds the folder.
    pub fn task_at(&self, folder: &str) -> Result<Option<Task>> {
        let Ok(inside) = Path::new(folder).strip_prefix(&self.tasks.root) else { return Ok(None) };
        let worktree = self.tasks.root.join(inside.components().take(2).collect::<PathBuf>());
        self.db.task_with_worktree(&worktree.to_string_lossy())
    }

    /// The folder whose mode, rules and trust apply in this one: itself, unless it is in a task.
    pub fn origin(&self, folder: &str) -> String {
        let task = self.task_at(folder).inspect_err(|error| tracing::warn!("{error}")).ok().flatten();
        task.map_or_else(|| folder.to_owned(), |task| moved(folder, &task.worktree, &task.repository))
    }

    /// Fails unless a program can run in the folder: it exists and, if it is a task's, is still a worktree.
    pub fn require_workplace(&self, folder: &str) -> Result<()> {
        self.task_at(folder)?.map_or(Ok(()), |task| self.require_worktree(&task))?;
        folders::require(Path::new(folder))
    }

    pub fn require_worktree(&self, task: &Task) -> Result<()> {
        let Task { name, worktree, .. } = task;
        let problem = match self.check_task(task)?.state {
            TaskState::SettingUp | TaskState::Ready | TaskState::Merged => return Ok(()),
            TaskState::Removed => format!("The task {name} has been removed."),
            TaskState::Missing if Path::new(worktree).exists() => {
                format!("The folder of the task {name}, {worktree}, is no longer a git worktree.")
            }
            TaskState::Missing => format!("The folder of the task {name}, {worktree}, is gone."),
        };
        Err(ErrorCode::FolderGone.with(format!("{problem} Restore the task to go on.")))
    }

    /// Newest first, removed ones too.
    pub fn list_tasks(&self) -> Result<Vec<Task>> {
        self.db.tasks()?.iter().map(|task| self.check_task(task)).collect()
    }

    /// Notices a worktree that was deleted, or put back, by hand, and a set-up that ended with an earlier host.
    fn check_task(&self, task: &Task) -> Result<Task> {
        if task.state == TaskState::SettingUp && !self.tasks.setups.lock().contains_key(&task.id) {
            let cut_short =
                setup::report(SetupStatus::Failed, "Reins was stopped while it set this task up.");
            return self.check_task(&self.end_setup(&task.id, Some(cut_short))?);
        }
        let state = match (task.state, reins_git::is_worktree(Path::new(&task.worktree))) {
            (TaskState::Missing, true) => TaskState::Ready,
            (TaskState::SettingUp | TaskState::Ready | TaskState::Merged, false) => TaskState::Missing,
            _ => return Ok(task.clone()),
        };
        self.update_task(&task.id, |task| task.state = state)
    }

    fn update_task(&self, id: &str, change: impl FnOnce(&mut Task)) -> Result<Task> {
        let before = self.db.task(id)?;
        let mut task = before.clone();
        change(&mut task);
        if task != before {
            self.put_task(&task)?;
        }
        Ok(task)
    }

    fn put_task(&self, task: &Task) -> Result<()> {
        self.db.put_task(task)?;
        self.tasks.changed.notify_one();
        self.app.publish(&AppEvent::Task { task: task.clone() });
        Ok(())
    }

    async fn git(&self, checkout: impl Into<PathBuf>) -> Git {
        Git::new(checkout, self.environment.login().await)
    }
}

fn is_named(task: &Task, repository: &str, name: &str) -> bool {
    task.state != TaskState::Removed && task.repository == repository && task.name == name
}

/// The same place under another top.
fn moved(folder: &str, from: &str, to: &str) -> String {
    format!("{to}{}", folder.strip_prefix(from).unwrap_or_default())
}

/// The top of the checkout that holds the folder.
fn checkout(folder: &str) -> Result<&Path> {
    Some(folders::repository(Path::new(folder))).filter(|top| top.join(".git").exists()).ok_or_else(|| {
        ErrorCode::NotRepository.with(format!(
            "{folder} is not in a git repository, which tasks and reviews need. Run `git init` there, or work in place."
        ))
    })
}
