//! New tasks. One that cannot be made leaves no branch, folder or record, even if the host is killed meanwhile.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use reins_git::{branch_name, first_free, is_checked_out, name_from};
use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    commands::CreateTask,
    task::{Bases, Task, TaskState},
};

use super::{Tasks, checkout, is_named};
use crate::{ids::new_id, worktrees::moved};

const MAX_NAME: usize = 100;

#[derive(PartialEq)]
enum MadeBy {
    Person,
    Agent,
}

impl Tasks {
    pub async fn bases(&self, folder: &str) -> Result<Bases> {
        let folder = self.worktrees.origin(&self.environment.resolve_folder(folder).await?);
        self.git(checkout(&folder)?).await.bases().await
    }

    /// Returns once the worktree is there. Its set-up may still be running, and agents wait for that.
    pub async fn create_task(self: &Arc<Self>, params: CreateTask) -> Result<Task> {
        self.make_task(params, MadeBy::Person).await
    }

    /// It branches from what the folder has checked out, and has no mode of its own, which would outlast the parent's.
    pub async fn create_worker_task(self: &Arc<Self>, folder: &str, prompt: &str) -> Result<Task> {
        self.branch_off(folder, prompt, MadeBy::Agent).await
    }

    /// As a worker's, but on the person's word.
    pub async fn create_fork_task(self: &Arc<Self>, folder: &str, title: &str) -> Result<Task> {
        self.branch_off(folder, title, MadeBy::Person).await
    }

    async fn branch_off(self: &Arc<Self>, folder: &str, prompt: &str, made_by: MadeBy) -> Result<Task> {
        let base = Some(self.reviewed(folder).await?.git.bases().await?.current);
        let (folder, prompt) = (folder.to_owned(), Some(prompt.to_owned()));
        self.make_task(CreateTask { folder, name: None, prompt, base, mode: None }, made_by).await
    }

    async fn make_task(self: &Arc<Self>, params: CreateTask, made_by: MadeBy) -> Result<Task> {
        let CreateTask { folder, name, prompt, base, mode } = params;
        let (project, repository) =
            self.project_for(&self.worktrees.origin(&self.environment.resolve_folder(&folder).await?))?;
        let git = self.git(&repository).await;
        // Hooks run outside the agent's sandbox, and meet no rule.
        let git = if made_by == MadeBy::Agent { git.without_editable_hooks().await? } else { git };
        let _lock = self.lock_repository(&repository).await;

        let base = match base {
            Some(base) => base,
            None => git.bases().await?.current,
        };
        let start = git.base_commit(&base).await?.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("{repository} has no branch or commit {base:?} to start from."))
        })?;
        let base = git.lasting_name(&base, &start).await?;
        let others = self.worktrees.list().await?;
        let taken = |name: &str| others.iter().any(|task| is_named(task, &repository, name));
        let name = match name {
            Some(name) => checked(name.trim(), taken)?,
            None => first_free(&name_from(&prompt.unwrap_or_default()), taken),
        };
        let worktree = self.free_worktree(&repository, &name, &others);
        let branch = git.unused_branch(&branch_name(&name)).await?;

        let worktree = worktree.display().to_string();
        let task = Task {
            id: new_id(),
            folder: moved(&project, &repository, &worktree),
            state: TaskState::Ready,
            setup: None,
            created: (self.now)(),
            removed: None,
            project,
            name,
            branch,
            left_branch: None,
            base,
            start,
            repository,
            worktree,
            mode,
        };
        self.change_unfinished(|tasks| tasks.push(task.clone()))?;
        let made = git.add_worktree(Path::new(&task.worktree), &task.branch, &task.start).await;
        if made.is_ok() {
            self.record_task(&task)?;
        }
        self.finish(&task).and(made)?;
        self.set_up_task(&task.id).await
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

fn checked(name: &str, taken: impl Fn(&str) -> bool) -> Result<String> {
    if name.is_empty() || name.chars().count() > MAX_NAME || name.contains(char::is_control) {
        Err(ErrorCode::Invalid
            .with(format!("Give the task a name of 1 to {MAX_NAME} characters, on one line.")))
    } else if taken(name) {
        Err(ErrorCode::Invalid.with(format!("There is already a task named {name}. Choose another name.")))
    } else {
        Ok(name.to_owned())
    }
}
