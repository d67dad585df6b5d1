//! Keeps each task's branch current when someone renames it, or switches to another, in the worktree.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use reins_types::{
    Result,
    task::{Task, TaskId, TaskState},
};
use tokio::sync::mpsc;

use super::Tasks;

/// In a worktree's git folder, the files that change with its branch. The second is for repositories with reftable.
const HEAD_FILES: [&str; 2] = ["HEAD", "reftable/tables.list"];

impl Tasks {
    /// Runs for as long as the host does.
    pub async fn follow_branches(self: Arc<Self>) {
        let (sender, mut touched) = mpsc::unbounded_channel();
        let (mut watcher, mut watched) = (None, HashMap::new());
        loop {
            let wanted = self.head_files().await.unwrap_or_default();
            if watcher.is_none() && !wanted.is_empty() {
                watcher = new_watcher(sender.clone()).inspect_err(|error| tracing::warn!("{error}")).ok();
            }
            let absent_from = |files: &HashMap<PathBuf, TaskId>, others: &HashMap<PathBuf, TaskId>| {
                files.keys().filter(|file| !others.contains_key(*file)).cloned().collect::<Vec<_>>()
            };
            let (gone, mut stale) = (absent_from(&watched, &wanted), absent_from(&wanted, &watched));
            // Git replaces these files, so it is their folders that are watched.
            if let Some(watcher) = &mut watcher {
                for folder in gone.iter().filter_map(|file| file.parent()) {
                    watcher.unwatch(folder).ok();
                }
                for folder in stale.iter().filter_map(|file| file.parent()) {
                    watcher.watch(folder, RecursiveMode::NonRecursive).ok();
                }
            }
            watched = wanted;
            if stale.is_empty() {
                tokio::select! {
                    () = self.worktrees.changed.notified() => {}
                    _ = touched.recv_many(&mut stale, usize::MAX) => {}
                }
            }
            for id in stale.iter().filter_map(|file| watched.get(file)).collect::<HashSet<_>>() {
                if let Err(error) = self.follow_branch(id).await {
                    tracing::warn!("Task {id}: {error}");
                }
            }
        }
    }

    /// Records the branch that the task has checked out. With none, as during a rebase, the last one stays.
    pub(super) async fn follow_branch(&self, id: &str) -> Result<Task> {
        let task = self.db.task(id)?;
        if !reins_git::is_worktree(Path::new(&task.worktree)) {
            return Ok(task);
        }
        let git = self.git(&task.worktree).await;
        let Some(branch) = git.current_branch().await?.filter(|branch| *branch != task.branch) else {
            return Ok(task);
        };
        let own = task.own_branch();
        let renamed = git.was_renamed(own, &branch).await?;
        if renamed {
            self.change_base(&task.repository, own, &branch).await?;
        }
        let left = (!renamed && own != branch).then(|| own.to_owned());
        self.worktrees.update(id, |task| (task.branch, task.left_branch) = (branch, left))
    }

    /// Gives a new base to the tasks whose base branch was renamed or removed, such as a removed task's workers.
    pub(super) async fn change_base(&self, repository: &str, old: &str, new: &str) -> Result<()> {
        for task in self
            .worktrees
            .list()
            .await?
            .iter()
            .filter(|task| task.repository == repository && task.base == old)
        {
            self.worktrees.update(&task.id, |task| new.clone_into(&mut task.base))?;
        }
        Ok(())
    }

    async fn head_files(&self) -> Result<HashMap<PathBuf, TaskId>> {
        let mut tasks = self.worktrees.list().await?;
        tasks.retain(|task| !matches!(task.state, TaskState::Removed | TaskState::Missing));
        if tasks.is_empty() {
            return Ok(HashMap::new());
        }
        let of_task = |task: Task| {
            let folder = reins_git::git_folder(Path::new(&task.worktree))?;
            Some(HEAD_FILES.map(|file| (folder.join(file), task.id.clone())))
        };
        reins_git::off_thread(move || tasks.into_iter().filter_map(of_task).flatten().collect()).await
    }
}

fn new_watcher(touched: mpsc::UnboundedSender<PathBuf>) -> notify::Result<RecommendedWatcher> {
    let on_event = move |event: notify::Result<notify::Event>| {
        for path in event.into_iter().flat_map(|event| event.paths) {
            if HEAD_FILES.iter().any(|file| path.ends_with(file)) {
                touched.send(path).ok();
            }
        }
    };
    RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
}
