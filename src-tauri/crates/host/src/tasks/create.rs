//! New tasks. One that cannot be made leaves no branch, folder or record.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use reins_git::{branch_name, first_free, name_from};
use reins_types::{
    ErrorCode, Result,
    commands::CreateTask,
    task::{Bases, Task, TaskState},
};

use super::{checkout, is_named, moved};
use crate::services::{Services, new_id};

const MAX_NAME: usize = 100;

impl Services {
    pub async fn bases(&self, folder: &str) -> Result<Bases> {
        let folder = self.origin(&self.resolve_folder(folder)?);
        self.git(checkout(&folder)?).await.bases().await
    }

    /// Returns once the worktree is there. Its set-up may still be running, and agents wait for that.
    pub async fn create_task(self: &Arc<Self>, params: CreateTask) -> Result<Task> {
        self.make_task(params, false).await
    }

    /// It branches from what the folder has checked out, and has no mode of its own, which would outlast the parent's.
    pub async fn create_worker_task(self: &Arc<Self>, folder: &str, prompt: &str) -> Result<Task> {
        let base = Some(self.reviewed(folder).await?.git.bases().await?.current);
        let (folder, prompt) = (folder.to_owned(), Some(prompt.to_owned()));
        self.make_task(CreateTask { folder, name: None, prompt, base, mode: None }, true).await
    }

    async fn make_task(self: &Arc<Self>, params: CreateTask, for_agent: bool) -> Result<Task> {
        let CreateTask { folder, name, prompt, base, mode } = params;
        let (project, repository) = self.project_for(&self.origin(&self.resolve_folder(&folder)?))?;
        let git = self.git(&repository).await;
        // Hooks run outside the agent's sandbox, and meet no rule.
        let git = if for_agent { git.without_editable_hooks().await? } else { git };
        let _turn = self.tasks.repository_turn(&repository).await;

        let base = match base {
            Some(base) => base,
            None => git.bases().await?.current,
        };
        let start = git.base_commit(&base).await?.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("{repository} has no branch or commit {base:?} to start from."))
        })?;
        let base = git.lasting_name(&base, &start).await?;
        let others = self.db.tasks()?;
        let taken = |name: &str| others.iter().any(|task| is_named(task, &repository, name));
        let name = match name {
            Some(name) => checked(name.trim(), taken)?,
            None => first_free(&name_from(&prompt.unwrap_or_default()), taken),
        };
        let worktree = self.free_worktree(&repository, &name, &others);
        let branch = git.add_worktree(&worktree, &branch_name(&name), &start).await?;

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
            base,
            start,
            repository,
            worktree,
            mode,
        };
        self.add_project(&task.project)?;
        // The base may be from before the project's folder was added.
        std::fs::create_dir_all(&task.folder).ok();
        self.put_task(&task)?;
        self.set_up_task(&task.id).await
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
        let group = self.tasks.root.join(flat(&group));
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
