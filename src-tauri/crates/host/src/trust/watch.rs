//! Waits for files to change.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

/// For when the system will watch no more folders.
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Calls `look` now and after each change to the files, which are below `top`, until it finds something.
pub async fn until<T>(files: &BTreeSet<PathBuf>, top: &Path, look: impl Fn() -> Option<T>) -> T {
    let touched = Arc::new(Notify::new());
    // git replaces files and folders, so each folder on the way is watched, and anew after each change.
    let paths = files.iter().flat_map(|file| file.ancestors()).filter(|path| path.starts_with(top));
    let paths: BTreeSet<_> = paths.map(Path::to_owned).collect();
    // Through a link, a folder has several paths, and its events come under only one. So names are compared.
    let names: BTreeSet<_> = paths.iter().filter_map(|path| path.file_name()).map(OsStr::to_owned).collect();
    let is_wanted = move |path: &PathBuf| path.file_name().is_some_and(|name| names.contains(name));
    let signal = touched.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.ok().is_none_or(|it| it.need_rescan() || it.paths.iter().any(&is_wanted)) {
            signal.notify_one();
        }
    };
    let mut watcher =
        RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE));
    loop {
        let watching = watcher.as_mut().is_ok_and(|watcher| {
            let mut folders = paths.iter().filter(|path| path.is_dir());
            folders.all(|folder| watcher.watch(folder, RecursiveMode::NonRecursive).is_ok())
        });
        if let Some(found) = look() {
            return found;
        }
        if watching { touched.notified().await } else { tokio::time::sleep(LOOK_EVERY).await }
    }
}
