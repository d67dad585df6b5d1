//! Brings edits made by hand to the open windows.

use std::{sync::Arc, time::Duration};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use reins_process::real_path;

use super::SettingsStore;

/// Editors save in several steps, with the file empty or absent in between.
const SETTLE: Duration = Duration::from_millis(50);

/// Every tool call reads the file, and may write to a database beside it. Neither should wake the watcher, and
/// Linux can tell of a write when it is closed.
const SAVES: EventKindMask = if cfg!(target_os = "linux") {
    EventKindMask::CORE.difference(EventKindMask::MODIFY_DATA).union(EventKindMask::ACCESS_CLOSE)
} else {
    EventKindMask::CORE
};

impl SettingsStore {
    pub async fn watch(&self) -> notify::Result<()> {
        let touched = Arc::new(Notify::new());
        loop {
            // Folders are watched, since a save may replace the file; and anew, since a link may have moved.
            let files = [self.file.clone(), real_path(&self.file).unwrap_or_else(|_| self.file.clone())];
            let names = files.clone().map(|file| file.file_name().map(ToOwned::to_owned));
            let signal = touched.clone();
            let on_event = move |event: notify::Result<notify::Event>| {
                let Ok(event) = event else { return };
                let ours =
                    |path: &std::path::PathBuf| names.iter().any(|name| name.as_deref() == path.file_name());
                if event.paths.iter().any(ours) {
                    signal.notify_one();
                }
            };
            let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(SAVES))?;
            for folder in files.iter().filter_map(|file| file.parent()) {
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
            self.current();
            touched.notified().await;
            tokio::time::sleep(SETTLE).await;
        }
    }
}
