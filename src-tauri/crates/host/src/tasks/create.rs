//! New tasks. One that cannot be made leaves no branch, folder or record, even if the host is killed meanwhile.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use futures_util::future::try_join_all;
use reins_git::{
    Git, Upstream, branch_name,
    checkpoint::{IfChanged, Step, Store},
    first_free, is_checked_out, name_from, off_thread,
};
use reins_store::Fact;
use reins_types::{
    Error, ErrorCode, Result,
    commands::CreateTask,
    pull_request::{TaskFork, TaskSource},
    task::{Bases, Task, TaskState},
};

use super::{
    Tasks, checkout, is_named,
    pull_requests::stranger_on,
    rename::checked,
    update::{BRIEF_FETCH, FULL_FETCH, fetch_upstream, went_on},
};
use crate::{ids::new_id, worktrees::moved};

/// A checkout's files at an earlier moment: its commit, and the steps from there.
#[derive(Clone, PartialEq)]
pub struct ForkFiles {
    pub commit: Option<String>,
    pub store: Store,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin<'a> {
    /// The person starts from the newest that the remote has.
    Remote,
    /// The person goes on from the files that a folder had.
    Fork(&'a ForkFiles),
    /// An agent goes on from exactly what a folder has checked out.
    Worker,
}

/// What a task that starts from a link is told of that.
#[derive(Default)]
pub(super) struct Provenance {
    pub source: Option<TaskSource>,
    pub fork: Option<TaskFork>,
}

impl Tasks {
    pub async fn bases(&self, folder: &str) -> Result<Bases> {
        let folder = self.worktrees.origin(&self.environment.resolve_folder(folder).await?);
        self.git(checkout(&folder)?).await.bases().await
    }

    /// Returns once the worktree is there. Its set-up may still be running, and agents wait for that.
    pub async fn create_task(self: &Arc<Self>, params: CreateTask) -> Result<Task> {
        self.create_task_from(params, Provenance::default()).await
    }

    pub(super) async fn create_task_from(
        self: &Arc<Self>,
        params: CreateTask,
        from: Provenance,
    ) -> Result<Task> {
        self.make_task(params, Origin::Remote, from).await
    }

    /// It branches from what the folder has checked out, and has no mode of its own, which would outlast the parent's.
    pub async fn create_worker_task(self: &Arc<Self>, folder: &str, prompt: &str) -> Result<Task> {
        self.branch_off(folder, prompt, Origin::Worker).await
    }

    /// It has the files before its set-up runs. Its base is what the folder has checked out.
    pub async fn create_fork_task(
        self: &Arc<Self>,
        folder: &str,
        title: &str,
        files: &ForkFiles,
    ) -> Result<Task> {
        self.branch_off(folder, title, Origin::Fork(files)).await
    }

    async fn branch_off(self: &Arc<Self>, folder: &str, prompt: &str, origin: Origin<'_>) -> Result<Task> {
        let base = Some(self.reviewed(folder).await?.git.bases().await?.current);
        let fork = self.worktrees.task_at(folder)?.and_then(|task| task.stranger().cloned());
        let (folder, prompt) = (folder.to_owned(), Some(prompt.to_owned()));
        self.make_task(
            CreateTask { folder, name: None, prompt, base, branch: None, mode: None },
            origin,
            Provenance { source: None, fork },
        )
        .await
    }

    async fn make_task(
        self: &Arc<Self>,
        params: CreateTask,
        origin: Origin<'_>,
        from: Provenance,
    ) -> Result<Task> {
        let CreateTask { folder, name, prompt, base, branch: existing, mode } = params;
        let (project, repository) =
            self.project_for(&self.worktrees.origin(&self.environment.resolve_folder(&folder).await?))?;
        let git = match origin {
            Origin::Remote | Origin::Fork(_) => self.git_with_hooks(Path::new(&repository), &project).await,
            // Hooks run outside the agent's sandbox, and meet no rule.
            Origin::Worker => self.git(&repository).await.without_editable_hooks().await?,
        };
        let base = match base {
            Some(base) => base,
            None => git.bases().await?.current,
        };
        let existing = existing.as_deref().map(str::trim);
        let (upstream, offline) = match origin {
            Origin::Remote => fetch(&git, &base, existing).await?,
            Origin::Fork(_) | Origin::Worker => (None, None),
        };

        let _lock = self.lock_repository(&repository).await;
        let mut start = git.base_commit(&base).await?.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("{repository} has no branch or commit {base:?} to start from."))
        })?;
        let base = git.lasting_name(&base, &start).await?;
        if origin == Origin::Remote {
            start = git.base_tip(&base, &start).await?.unwrap_or(start);
        } else if let Origin::Fork(ForkFiles { commit: Some(commit), .. }) = origin {
            start.clone_from(commit);
        }
        let others = self.worktrees.list().await?;
        let taken = |name: &str| others.iter().any(|task| is_named(task, &repository, name));
        let name = name.map(|name| checked(&name, taken)).transpose()?;
        let (name, branch, keeps_branch) = match existing {
            Some(wanted) if wanted == base => {
                return Err(
                    ErrorCode::Invalid.with(format!("{base} cannot be its own base. Choose another base."))
                );
            }
            Some(wanted) => {
                let local = upstream.iter().map(|upstream| &*upstream.branch).chain([wanted]);
                let was_here = try_join_all(local.map(|name| git.branch_commit(name))).await?;
                let branch = git.track(wanted, upstream.as_ref()).await?;
                let tip = git.branch_commit(&branch).await?.unwrap_or_default();
                start = git.merge_base(&start, &tip).await?.unwrap_or(tip);
                let name = name.unwrap_or_else(|| first_free(&branch, taken));
                (name, branch, was_here.iter().any(Option::is_some))
            }
            None => {
                let name = name.unwrap_or_else(|| first_free(&name_from(&prompt.unwrap_or_default()), taken));
                let branch = git.unused_branch(&branch_name(&name)).await?;
                (name, branch, false)
            }
        };
        let worktree = self.free_worktree(&repository, &name, &others);
        // A stranger's branch was made for this task. One that began at another task's is as little trusted.
        let keeps_branch = keeps_branch && from.fork.is_none();
        let siblings = Vec::from_iter(others.iter().filter(|other| other.repository == repository));
        let fork = match from.fork {
            None => stranger_on(&git, [&branch, &base], &siblings).await?,
            fork => fork,
        };

        let worktree = worktree.display().to_string();
        let task = Task {
            id: new_id(),
            folder: moved(&project, &repository, &worktree),
            state: TaskState::Ready,
            setup: None,
            created: (self.now)(),
            removed: None,
            source: from.source,
            fork,
            pull_request: None,
            project,
            name,
            branch,
            left_branch: None,
            keeps_branch,
            keeps_remote_branch: existing.is_some(),
            landed: None,
            lines: None,
            push_link: None,
            port: None,
            notice: offline.map(|error| went_on(&error, "The task starts from what was fetched earlier.")),
            base,
            start,
            repository,
            worktree,
            mode,
        };
        self.change_unfinished(|tasks| tasks.push(task.clone()))?;
        let git = if task.stranger().is_some() { git.without_hooks() } else { git };
        let made = match existing {
            Some(_) => git.open_worktree(Path::new(&task.worktree), &task.branch).await,
            None => git.add_worktree(Path::new(&task.worktree), &task.branch, &task.start).await,
        };
        let made = match (made, origin) {
            (Ok(()), Origin::Fork(files)) => fill(&git, &task, files.clone()).await,
            (made, _) => made,
        };
        if made.is_ok() {
            self.record_task(&task)?;
        }
        self.finish(&task).and(made)?;
        if let Some(TaskFork { owner, .. }) = task.stranger().filter(|_| !task.keeps_branch) {
            git.set_fork_owner(&task.branch, owner).await?;
        }
        self.worktrees.assign_port(&task.id).await?;
        if task.stranger().is_some() { self.db.task(&task.id) } else { self.set_up_task(&task.id).await }
    }

    /// Deals with the tasks that an earlier host was making when it was killed. One that has its files is listed,
    /// and any other is undone.
    pub async fn recover_all(&self) -> Result<()> {
        for task in self.unfinished()? {
            if let Err(error) = self.recover(&task).await.and_then(|()| self.finish(&task)) {
                tracing::warn!("The unfinished task {} stays in {}: {error}", task.name, task.worktree);
            }
        }
        Ok(())
    }

    async fn recover(&self, task: &Task) -> Result<()> {
        let worktree = Path::new(&task.worktree);
        if self.db.task_with_worktree(&task.worktree)?.is_some() {
            Ok(())
        } else if is_checked_out(worktree) {
            // A set-up that no host is running shows as cut short, and can be tried again.
            self.record_task(&Task { state: TaskState::SettingUp, ..task.clone() })
        } else if task.keeps_branch {
            self.git(&task.repository).await.undo_open_worktree(worktree).await
        } else {
            self.git(&task.repository).await.undo_add_worktree(worktree, &task.branch, &task.start).await
        }
    }

    fn unfinished(&self) -> Result<Vec<Task>> {
        Ok(self.db.fact(Fact::UnfinishedTasks)?.unwrap_or_default())
    }

    fn change_unfinished(&self, change: impl FnOnce(&mut Vec<Task>)) -> Result<()> {
        let mut tasks = self.unfinished()?;
        change(&mut tasks);
        self.db.set_fact(Fact::UnfinishedTasks, &tasks)
    }

    fn finish(&self, task: &Task) -> Result<()> {
        self.change_unfinished(|tasks| tasks.retain(|other| other.id != task.id))
    }

    fn record_task(&self, task: &Task) -> Result<()> {
        self.projects.add(&task.project)?;
        // The base may be from before the project's folder was added.
        std::fs::create_dir_all(&task.folder).ok();
        self.worktrees.put(task)
    }

    /// The nearest project that holds the folder, or else the top of its repository; and that top.
    fn project_for(&self, folder: &str) -> Result<(String, String)> {
        let top = checkout(folder)?;
        let (known, settings) = (self.db.projects()?, self.settings.current());
        let mut above = Path::new(folder).ancestors().take_while(|above| above.starts_with(top));
        let project = above.find(|above| {
            known.iter().chain(settings.settings.projects.keys()).any(|path| Path::new(path) == *above)
        });
        Ok((project.unwrap_or(top).display().to_string(), top.display().to_string()))
    }

    /// A removed task keeps its path, because agents find their conversations by it.
    fn free_worktree(&self, repository: &str, name: &str, others: &[Task]) -> PathBuf {
        let flat = |name: &str| branch_name(name).replace('/', "-");
        let group = Path::new(repository).file_name().unwrap_or_default().to_string_lossy();
        let group = self.worktrees.root.join(flat(&group));
        group.join(first_free(&flat(name), |name| {
            let path = group.join(name);
            let lower = path.to_string_lossy().to_lowercase();
            path.symlink_metadata().is_ok() || others.iter().any(|task| task.worktree.to_lowercase() == lower)
        }))
    }
}

/// Fetches the base, and the branch to work on if there is one. Returns that one's upstream, and why the remote
/// could not be asked.
async fn fetch(git: &Git, base: &str, branch: Option<&str>) -> Result<(Option<Upstream>, Option<Error>)> {
    let Some(branch) = branch else { return Ok((None, fetch_upstream(git, base, BRIEF_FETCH).await.err())) };
    let is_local = git.branch_commit(branch).await?.is_some();
    let upstream = match git.upstream_of(branch).await? {
        None if !is_local => git.default_remote().await?.map(|remote| Upstream::new(&remote, branch)),
        upstream => upstream,
    };
    let is_known =
        is_local || git.commit_of(upstream.as_ref().map_or(branch, Upstream::name)).await?.is_some();
    let limit = if is_known { BRIEF_FETCH } else { FULL_FETCH };
    let fetch_own = async { git.fetch_branch(upstream.as_ref()?, limit).await.err() };
    match tokio::join!(fetch_upstream(git, base, BRIEF_FETCH), fetch_own) {
        (base, Some(error)) if error.code == ErrorCode::NotFound => Ok((upstream, base.err())),
        (_, Some(error)) if !is_known => Err(error),
        (base, own) => Ok((upstream, own.or(base.err()))),
    }
}

async fn fill(git: &Git, task: &Task, ForkFiles { store, steps, .. }: ForkFiles) -> Result<()> {
    let (top, folder) = (PathBuf::from(&task.worktree), PathBuf::from(&task.folder));
    let filled = off_thread(move || store.apply(&top, &steps, &folder, IfChanged::Skip)).await?;
    if filled.is_err() {
        git.undo_add_worktree(Path::new(&task.worktree), &task.branch, &task.start).await?;
    }
    filled
}
