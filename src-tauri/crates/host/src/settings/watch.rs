//! Brings edits made by hand to the open windows.

use std::{sync::Arc, time::Duration};

use notify::{RecursiveMode, Watcher};
use tokio::sync::Notify;

use super::SettingsStore;

/// Editors save in several steps, with the file empty or absent in between.
const SETTLE: Duration = Duration::from_millis(50);

impl SettingsStore {
    pub async fn watch(&self) -> notify::Result<()> {
        let touched = Arc::new(Notify::new());
        loop {
            // Folders are watched, since a save may replace the file; and anew, since a link may have moved.
            let files = [self.file.clone(), self.file.canonicalize().unwrap_or_else(|_| self.file.clone())];
            let names = files.clone().map(|file| file.file_name().map(ToOwned::to_owned));
            let signal = touched.clone();
            let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let Ok(event) = event else { return };
                let ours =
                    |path: &std::path::PathBuf| names.iter().any(|name| name.as_deref() == path.file_name());
                if !event.kind.is_access() && event.paths.iter().any(ours) {
                    signal.notify_one();
                }
            })?;
            for folder in files.iter().filter_map(|file| file.parent()) {
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
            self.current();
            touched.notified().await;
            tokio::time::sleep(SETTLE).await;
        }
    }
}
