//! Noticing pushes, whoever makes them, and finding the pull request of a branch that has been pushed.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::Arc,
    time::Instant,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use reins_git::PushedBranch;
use reins_github::{Candidate, Link, Repository};
use reins_types::{
    Result,
    pull_request::{PullRequest, PullRequestState},
    task::{Task, TaskState},
};
use tokio::sync::Notify;

use super::PullRequests;

/// Where to look for a task's pull request.
pub struct Search {
    pub target: Repository,
    from: Repository,
    pushed: PushedBranch,
}

/// Hears of changes to what repositories know of their remotes. Every push and fetch makes one.
#[derive(Default)]
pub struct RemoteRefs {
    watcher: Option<RecommendedWatcher>,
    repositories: HashSet<String>,
    pub touched: Arc<Notify>,
}

impl Search {
    pub fn question(&self) -> (&Repository, &str) {
        (&self.target, &self.pushed.branch)
    }

    /// Branch names are used again, so one that is over counts only if it ended at this branch's commit.
    pub fn pick(&self, candidates: &[Candidate]) -> Option<Link> {
        let own = || candidates.iter().filter(|candidate| candidate.is_from(&self.from));
        let found =
            own().find(|it| !it.closed).or_else(|| own().find(|it| it.head_ref_oid == self.pushed.commit));
        Some(Link { repository: self.target.clone(), number: found?.number })
    }
}

impl RemoteRefs {
    fn watch(&mut self, git_folder: PathBuf) -> notify::Result<()> {
        let touched = self.touched.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let mut paths = event.into_iter().flat_map(|event| event.paths);
            if paths.any(|path| path.iter().any(|part| part == "remotes" || part == "reftable")) {
                touched.notify_one();
            }
        };
        let watcher = match self.watcher.take() {
            Some(watcher) => watcher,
            None => {
                RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?
            }
        };
        let reftable = Some(git_folder.join("reftable")).filter(|folder| folder.is_dir());
        self.watcher
            .insert(watcher)
            .watch(&reftable.unwrap_or(git_folder.join("refs")), RecursiveMode::Recursive)
    }
}

impl PullRequests {
    pub(super) async fn watch_pushes(&self, tasks: &[Task], mut refs: RemoteRefs) -> RemoteRefs {
        let mut folders = Vec::new();
        for task in tasks.iter().filter(|task| refs.repositories.insert(task.repository.clone())) {
            folders.extend(self.tasks.git(&task.repository).await.common_folder().await);
        }
        if folders.is_empty() {
            return refs;
        }
        let watch = move || {
            for error in folders.into_iter().filter_map(|folder| refs.watch(folder).err()) {
                tracing::warn!("Pushes made outside Reins will be noticed late: {error}");
            }
            refs
        };
        reins_git::off_thread(watch).await.unwrap_or_default()
    }

    /// Reads what has been pushed of each task, with one call of git for each repository, and follows those that
    /// have moved. Returns the tasks that were not known to have been pushed.
    pub(super) async fn note_pushes<'a>(&self, tasks: &'a [Task]) -> Vec<&'a Task> {
        let (mut by_repository, mut first_seen) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        tasks.iter().for_each(|task| by_repository.entry(&task.repository).or_default().push(task));
        for (repository, tasks) in by_repository {
            let branches = Vec::from_iter(tasks.iter().map(|task| task.branch.as_str()));
            let Ok(pushed) = self.tasks.git(repository).await.pushed_branches(&branches).await else {
                continue;
            };
            for task in tasks {
                let own = pushed.iter().filter(|pushed| pushed.branch == task.branch);
                let Some(now) = own.max_by_key(|pushed| pushed.remote == "origin") else {
                    self.state.lock().pushed.remove(&task.id);
                    continue;
                };
                let before = self.state.lock().pushed.insert(task.id.clone(), now.clone());
                match before {
                    Some(before) if before != *now => self.expect_news(&task.id),
                    Some(_) => {}
                    None => first_seen.push(task),
                }
            }
        }
        first_seen
    }

    /// A push to a fork changes no ref here, and with no window open, none is watched.
    pub async fn note_push_in(&self, folder: &str) {
        let Ok(Some(task)) = self.tasks.worktrees.task_at(folder) else { return };
        if task.fork.is_some()
            && let Ok(Some(commit)) = self.tasks.git(&task.worktree).await.commit_of("HEAD").await
        {
            self.state.lock().pushed_to_fork.insert(task.id.clone(), commit);
        }
        self.expect_news(&task.id);
    }

    /// Looks soon at a task that has just been pushed, and goes on until GitHub has caught up.
    pub(super) fn expect_news(&self, id: &str) {
        self.state.lock().followed.insert(id.to_owned(), Instant::now());
        self.wake.notify_one();
    }

    /// `None` where there is nothing to look for: the branch has not been pushed, or its pull request is known.
    pub(super) async fn search_for(&self, task: &Task) -> Result<Option<Search>> {
        let Some(pushed) = self.state.lock().pushed.get(&task.id).cloned() else { return Ok(None) };
        let is_current = |known: &PullRequest| {
            known.is_open() || (known.state == PullRequestState::Merged && known.head == pushed.commit)
        };
        if task.pull_request.as_ref().is_some_and(is_current) || task.state == TaskState::Merged {
            return Ok(None);
        }
        let remotes = self.on_github(&self.tasks.git(&task.repository).await).await?;
        let from = remotes.iter().find(|(remote, _)| remote.name == pushed.remote);
        Ok(from.map(|(_, from)| Search { target: remotes[0].1.clone(), from: from.clone(), pushed }))
    }
}
