//! Keeps a client's list of changes current. Git is asked again only after the file system has reported something.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use notify::{
    EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{CreateKind, ModifyKind},
};
use parking_lot::Mutex;
use reins_git::off_thread;
use reins_types::{
    ErrorCode, Result,
    review::ChangesEvent,
    task::{Task, TaskState},
};
use tokio::{sync::Notify, task::JoinHandle, time::Instant};

use super::Tasks;
use crate::streams::StreamSender;

/// Programs write in bursts.
const SETTLE: Duration = Duration::from_millis(80);
/// While files keep changing, the pause between git runs is this many times as long as the last run.
const REST: u32 = 2;

#[derive(Default)]
struct Signals {
    touched: Notify,
    /// Folders that appeared or were renamed, or whose ignore rules changed.
    reshaped: Mutex<HashSet<PathBuf>>,
}

struct Watch {
    watcher: RecommendedWatcher,
    top: PathBuf,
    signals: Arc<Signals>,
}

impl Tasks {
    pub async fn show_changes(
        self: Arc<Self>,
        folder: String,
        mut stream_sender: StreamSender,
    ) -> Option<()> {
        let (mut shown, mut watch) = (None, None);
        let mut discards_changed = self.discards_changed.subscribe();
        loop {
            let began = Instant::now();
            let listed = async {
                // The watch starts first, so that a change made while git runs is not missed.
                watch = Some(self.watch_checkout(&folder, watch.take()).await?);
                tokio::try_join!(self.changes(&folder), self.discards(&folder))
            };
            let event = match listed.await {
                Ok((changes, discards)) => ChangesEvent::Changes { changes, discards },
                Err(error) => ChangesEvent::Failed { error },
            };
            let rested = Instant::now() + began.elapsed() * REST;
            if shown.as_ref() != Some(&event) {
                stream_sender.event(&event).await?;
                shown = Some(event);
            }
            tokio::select! {
                () = watch.as_ref()?.signals.touched.notified() => {}
                _ = discards_changed.changed() => {}
            }
            tokio::time::sleep_until(rested.max(Instant::now() + SETTLE)).await;
        }
    }

    /// Work can reach a merged task from an editor or a shell while nobody reviews it. Listing its changes reopens it.
    async fn watch_merged(self: Arc<Self>, id: String) -> Option<()> {
        let merged = || self.db.task(&id).ok().filter(|task| task.state == TaskState::Merged);
        let mut watch = None;
        loop {
            let (began, folder) = (Instant::now(), merged()?.worktree);
            watch = self.watch_checkout(&folder, watch).await.ok();
            self.changes(&folder).await.ok();
            let rested = Instant::now() + began.elapsed() * REST;
            merged()?;
            watch.as_ref()?.signals.touched.notified().await;
            tokio::time::sleep_until(rested.max(Instant::now() + SETTLE)).await;
        }
    }

    /// Watches each merged task, in case it gets new work. Runs for as long as the host does.
    pub async fn watch_merged_tasks(self: Arc<Self>) {
        let (mut watches, mut merged) =
            (HashMap::<_, JoinHandle<_>>::new(), self.worktrees.merged.subscribe());
        loop {
            watches.retain(|_, watch| !watch.is_finished());
            let tasks = self.worktrees.list().await.into_iter().flatten();
            for Task { id, .. } in tasks.filter(|task| task.state == TaskState::Merged) {
                watches.entry(id.clone()).or_insert_with(|| tokio::spawn(self.clone().watch_merged(id)));
            }
            merged.changed().await.ok();
        }
    }

    async fn watch_checkout(&self, folder: &str, watch: Option<Watch>) -> Result<Watch> {
        let watched = match watch {
            Some(mut watch) => off_thread(move || watch.extend().map(|()| watch)).await?,
            None => {
                let git = self.reviewed(folder).await?.git;
                let (own, common) = tokio::try_join!(git.own_folder(), git.common_folder())?;
                off_thread(move || Watch::new(git.folder(), &own, &common)).await?
            }
        };
        watched.map_err(|error| {
            ErrorCode::System.with(format!(
                "Cannot watch {folder} for changes: {error}. On Linux, raise fs.inotify.max_user_watches."
            ))
        })
    }
}

impl Watch {
    fn new(top: &Path, own: &Path, common: &Path) -> notify::Result<Self> {
        let signals = Arc::new(Signals::default());
        let heard = signals.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            event.into_iter().for_each(|event| heard.take(event));
        })?;
        watcher.watch(own, RecursiveMode::NonRecursive)?;
        for refs in ["refs/heads", "refs/remotes", "reftable"] {
            watcher.watch(&common.join(refs), RecursiveMode::Recursive).ok();
        }
        let mut watch = Self { watcher, top: top.to_owned(), signals };
        if cfg!(target_os = "linux") {
            watch.add([top.to_owned()].into())?;
        } else {
            watch.watcher.watch(top, RecursiveMode::Recursive)?;
        }
        Ok(watch)
    }

    fn extend(&mut self) -> notify::Result<()> {
        let reshaped = std::mem::take(&mut *self.signals.reshaped.lock());
        if !cfg!(target_os = "linux") || !reshaped.iter().any(|folder| folder.is_dir()) {
            return Ok(());
        }
        self.add(reshaped)
    }

    /// Linux watches one folder at a time, and only so many, so ignored ones are left out.
    fn add(&mut self, reshaped: HashSet<PathBuf>) -> notify::Result<()> {
        let leads: HashSet<_> =
            reshaped.iter().flat_map(|folder| folder.ancestors().map(Path::to_owned)).collect();
        let wanted =
            move |path: &Path| leads.contains(path) || path.ancestors().any(|above| reshaped.contains(above));
        let mut walk = ignore::WalkBuilder::new(&self.top);
        walk.hidden(false).ignore(false).parents(false).filter_entry(move |entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && entry.file_name() != ".git"
                && wanted(entry.path())
        });
        for folder in walk.build().flatten() {
            match self.watcher.watch(folder.path(), RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                // It has gone again, or git cannot read it either.
                Ok(()) | Err(_) => {}
            }
        }
        Ok(())
    }
}

impl Signals {
    fn take(&self, event: notify::Event) {
        let paths = event.paths.iter();
        match event.kind {
            EventKind::Access(_) => return,
            _ if event.need_rescan() => drop(self.reshaped.lock().insert("/".into())),
            EventKind::Create(CreateKind::Folder) | EventKind::Modify(ModifyKind::Name(_)) => {
                self.reshaped.lock().extend(paths.clone().cloned());
            }
            _ => {}
        }
        let rules = paths.filter(|path| path.ends_with(".gitignore")).filter_map(|path| path.parent());
        self.reshaped.lock().extend(rules.map(Path::to_owned));
        self.touched.notify_one();
    }
}
