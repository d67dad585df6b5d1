//! The record of each task, and where its worktree is: what a session needs to know of tasks. They are made, reviewed
//! and removed in `tasks`.
//!
//! A folder inside a worktree stands for the same place in the project's own checkout ([`Worktrees::origin`]), so the
//! project's mode, allow rules and trust apply there, and a branch cannot bring its own.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    net::{Ipv4Addr, TcpListener},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_client::Profile;
use reins_git::{is_worktree, off_thread};
use reins_process::real_path;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    task::{Setup, SetupStatus, Task, TaskId, TaskState},
};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use crate::{feed::Feed, folders};

/// Below those that systems hand out by themselves.
const PORTS: Range<u16> = 20_000..30_000;
const PORTS_PER_TASK: usize = 10;

pub struct Worktrees {
    db: Arc<Db>,
    app: Feed<AppEvent>,
    /// Holds a folder for each repository, and in that one for each task.
    pub root: PathBuf,
    pub setups: Mutex<HashMap<TaskId, RunningSetup>>,
    /// Fires when a task's record has been written.
    pub changed: Notify,
    /// Fires when a merged task's has been.
    pub merged: watch::Sender<()>,
    /// Held during [`Self::check_all`], so that a disk that does not answer ties up one thread at most.
    checking: tokio::sync::Mutex<()>,
    assigning: tokio::sync::Mutex<()>,
}

#[derive(Clone, Default)]
pub struct RunningSetup {
    pub stop: CancellationToken,
    pub ended: CancellationToken,
}

impl Worktrees {
    pub fn new(profile: &Profile, db: Arc<Db>, app: Feed<AppEvent>) -> Self {
        let real = |path: PathBuf| real_path(&path).unwrap_or(path);
        let root = real(real(profile.data.clone()).join("worktrees"));
        Self {
            db,
            app,
            root,
            setups: Mutex::default(),
            changed: Notify::new(),
            merged: Default::default(),
            checking: Default::default(),
            assigning: Default::default(),
        }
    }

    pub fn get(&self, id: &str) -> Result<Task> {
        self.db.task(id)
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        self.db.delete_task(id)?;
        self.app.publish(&AppEvent::TaskDeleted { task: id.to_owned() });
        Ok(())
    }

    /// The task whose worktree holds the folder.
    pub fn task_at(&self, folder: &str) -> Result<Option<Task>> {
        let Ok(inside) = Path::new(folder).strip_prefix(&self.root) else { return Ok(None) };
        let worktree = self.root.join(inside.components().take(2).collect::<PathBuf>());
        self.db.task_with_worktree(&worktree.to_string_lossy())
    }

    /// Fails in a task with a stranger's code that the person has not trusted.
    pub fn require_no_stranger(&self, folder: &str) -> Result<()> {
        self.task_at(folder)?.map_or(Ok(()), |task| task.require_no_stranger())
    }

    /// If in doubt, it does.
    pub fn holds_stranger(&self, folder: &str) -> bool {
        self.require_no_stranger(folder).is_err()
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
        let problem = match self.check(task)?.state {
            TaskState::SettingUp | TaskState::Ready | TaskState::Merged => return Ok(()),
            TaskState::Removed => format!("The task {name} has been removed."),
            TaskState::Missing if Path::new(worktree).exists() => {
                format!("The folder of the task {name}, {worktree}, is no longer a git worktree.")
            }
            TaskState::Missing => format!("The folder of the task {name}, {worktree}, is gone."),
        };
        Err(ErrorCode::FolderGone.with(format!("{problem} Restore the task to go on.")))
    }

    /// Newest first, removed ones too, as they are stored when this is first polled.
    pub async fn list(&self) -> Result<Vec<Task>> {
        if self.db.has_tasks()? { self.db.read_as_of_now(Db::tasks).await } else { Ok(vec![]) }
    }

    /// As [`Self::check`], for every task. Their folders are looked at off the event loop, since a repository may be on
    /// a disk that does not answer.
    pub async fn check_all(&self) -> Result<()> {
        let _checking = self.checking.lock().await;
        let tasks = self.list().await?;
        if tasks.is_empty() {
            return Ok(());
        }
        let is_suspect =
            |task: &Task| task.state == TaskState::SettingUp || state_on_disk(task) != task.state;
        let suspects = off_thread(move || Vec::from_iter(tasks.into_iter().filter(is_suspect))).await?;
        // A task may have changed or gone meanwhile.
        let mut current = suspects.iter().filter_map(|task| self.db.task(&task.id).ok());
        current.try_for_each(|task| self.check(&task).map(drop))
    }

    /// Notices a worktree that was deleted, or put back, by hand, and a set-up that ended with an earlier host.
    pub fn check(&self, task: &Task) -> Result<Task> {
        if task.state == TaskState::SettingUp && !self.setups.lock().contains_key(&task.id) {
            let cut_short = setup_report(SetupStatus::Failed, "Reins was stopped while it set this task up.");
            return self.check(&self.end_setup(&task.id, Some(cut_short))?);
        }
        let state = state_on_disk(task);
        if state == task.state { Ok(task.clone()) } else { self.update(&task.id, |task| task.state = state) }
    }

    pub fn update(&self, id: &str, change: impl FnOnce(&mut Task)) -> Result<Task> {
        let before = self.db.task(id)?;
        let mut task = before.clone();
        change(&mut task);
        if task != before {
            self.put(&task)?;
        }
        Ok(task)
    }

    pub fn put(&self, task: &Task) -> Result<()> {
        self.db.put_task(task)?;
        self.changed.notify_one();
        self.merged.send_if_modified(|()| task.state == TaskState::Merged);
        self.app.publish(&AppEvent::Task { task: Box::new(task.clone()) });
        Ok(())
    }

    /// Gives the task a block of ports that no other has. It keeps the one that it had, if it can.
    pub async fn assign_port(&self, id: &str) -> Result<Task> {
        let _assigning = self.assigning.lock().await;
        let others =
            self.list().await?.into_iter().filter(|task| task.id != id && task.state != TaskState::Removed);
        let taken = HashSet::<u16>::from_iter(others.filter_map(|task| task.port));
        // Starting from the id keeps apart the tasks of different hosts, whose ports may be forwarded side by side.
        let blocks = PORTS.step_by(PORTS_PER_TASK);
        let first = BuildHasherDefault::<DefaultHasher>::new().hash_one(id) as usize % blocks.len();
        let mut free = blocks.clone().skip(first).chain(blocks).filter(|port| !taken.contains(port));
        let is_unused = |port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
        self.update(id, |task| {
            task.port = task.port.filter(|port| !taken.contains(port)).or_else(|| free.find(is_unused));
        })
    }

    /// Waits while the folder's task is being set up.
    pub async fn ready(&self, folder: &str) {
        let task = self.task_at(folder).ok().flatten();
        if let Some(running) = task.and_then(|task| self.setups.lock().get(&task.id).cloned()) {
            running.ended.cancelled().await;
        }
    }

    /// Stops it if it is running, and otherwise forgets how it went.
    pub async fn dismiss_setup(&self, id: &str) -> Result<()> {
        let running = self.setups.lock().get(id).cloned();
        if let Some(running) = running {
            running.stop.cancel();
            running.ended.cancelled().await;
        }
        self.end_setup(id, None).map(drop)
    }

    pub fn end_setup(&self, id: &str, outcome: Option<Setup>) -> Result<Task> {
        self.update(id, |task| {
            task.setup = outcome;
            if task.state == TaskState::SettingUp {
                task.state = TaskState::Ready;
            }
        })
    }

    /// A merged task shows no mode, so it stops counting as merged as soon as there is more work.
    pub fn reopen(&self, id: &str) -> Result<Task> {
        self.update(id, |task| {
            if task.state == TaskState::Merged {
                task.state = TaskState::Ready;
            }
        })
    }
}

fn state_on_disk(task: &Task) -> TaskState {
    let exists = || is_worktree(Path::new(&task.worktree));
    match task.state {
        TaskState::Missing if exists() => TaskState::Ready,
        TaskState::SettingUp | TaskState::Ready | TaskState::Merged if !exists() => TaskState::Missing,
        state => state,
    }
}

/// The same place under another top.
pub fn moved(folder: &str, from: &str, to: &str) -> String {
    format!("{to}{}", folder.strip_prefix(from).unwrap_or_default())
}

pub fn setup_report(status: SetupStatus, summary: impl Into<String>) -> Setup {
    Setup { status, summary: summary.into(), output: String::new() }
}
