//! Tasks: branches with worktrees of their own, kept in the profile's data folder.

mod branches;
mod clear;
mod create;
mod discards;
mod finish;
mod landing;
pub mod pull_requests;
pub mod remove;
mod rename;
pub mod review;
mod scopes;
mod scripts;
mod sessions;
mod setup;
pub mod update;
mod watch;
mod writers;

pub use create::ForkFiles;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_client::Profile;
use reins_git::Git;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    task::{Task, TaskId, TaskState},
};
use tokio::sync::{OwnedMutexGuard, watch::Sender};

use crate::{
    activity::Activity, callers::Callers, clock::Clock, environment::Environment, folders,
    launcher::Launcher, projects::Projects, sessions::Sessions, settings::SettingsStore, trust::TrustStore,
    worktrees::Worktrees,
};

pub struct Tasks {
    pub profile: Profile,
    pub db: Arc<Db>,
    pub environment: Arc<Environment>,
    pub settings: Arc<SettingsStore>,
    pub projects: Arc<Projects>,
    pub worktrees: Arc<Worktrees>,
    pub trust: Arc<TrustStore>,
    pub launcher: Arc<Launcher>,
    pub sessions: Arc<Sessions>,
    pub callers: Arc<Callers>,
    pub activity: Activity,
    pub now: Clock,
    pub locks: Mutex<HashMap<PathBuf, Arc<tokio::sync::Mutex<()>>>>,
    /// Wakes the streams that list discards.
    pub discards_changed: Sender<()>,
    /// For each task, its base's commit and its own when they were last compared for work that has landed.
    pub compared: Mutex<HashMap<TaskId, [String; 2]>>,
}

impl Tasks {
    /// Changes to one checkout go one at a time.
    pub async fn lock_checkout(&self, checkout: impl Into<PathBuf>) -> OwnedMutexGuard<()> {
        let lock = self.locks.lock().entry(checkout.into()).or_default().clone();
        lock.lock_owned().await
    }

    /// Held while the repository's branches or worktrees change. A slow hook in one checkout does not hold it up.
    async fn lock_repository(&self, repository: &str) -> OwnedMutexGuard<()> {
        self.lock_checkout(Path::new(repository).join(".git")).await
    }

    async fn lock_task(&self, task: &Task) -> [OwnedMutexGuard<()>; 2] {
        [self.lock_checkout(&task.worktree).await, self.lock_repository(&task.repository).await]
    }

    async fn git(&self, checkout: impl Into<PathBuf>) -> Git {
        let git = Git::new(checkout, self.environment.login().await);
        if self.worktrees.holds_stranger(&git.folder().to_string_lossy()) { git.without_hooks() } else { git }
    }

    /// For what the person asks for and may run hooks or reach a remote. Those get the environment of `folder`.
    async fn git_with_hooks(&self, checkout: &Path, folder: &str) -> Git {
        self.git(checkout).await.with_variables(self.launcher.variables_in(folder).await)
    }
}

fn is_named(task: &Task, repository: &str, name: &str) -> bool {
    task.state != TaskState::Removed && task.repository == repository && task.name == name
}

/// The top of the checkout that holds the folder.
fn checkout(folder: &str) -> Result<&Path> {
    Some(folders::repository(Path::new(folder))).filter(|top| top.join(".git").exists()).ok_or_else(|| {
        ErrorCode::NotRepository.with(format!(
            "{folder} is not in a git repository, which tasks and reviews need. Run `git init` there, or work in place."
        ))
    })
}

fn count(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}
