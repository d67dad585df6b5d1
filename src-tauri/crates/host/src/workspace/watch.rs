//! Keeps a client's copy of one file current.

use std::{path::Path, sync::Arc, time::Duration};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use reins_git::{off_thread, on_disk};
use reins_types::workspace::FileEvent;
use tokio::sync::Notify;

use super::{Workspace, without_dots};
use crate::streams::StreamSender;

/// Programs write in bursts.
const SETTLE: Duration = Duration::from_millis(80);
/// A file that keeps changing, such as a log, is sent at about this many bytes a second at most.
const BYTES_PER_SECOND: f32 = 2e6;

impl Workspace {
    pub async fn show_file(self, path: String, mut stream_sender: StreamSender) -> Option<()> {
        let (touched, mut shown, mut _watcher) = (Arc::new(Notify::new()), None, None);
        loop {
            let (this, path, heard) = (self.clone(), path.clone(), touched.clone());
            // The watch starts first, so that a change made during the read is not missed.
            let read;
            (_watcher, read) = off_thread(move || (this.watch(&path, heard), this.read(&path))).await.ok()?;
            let event = read.unwrap_or_else(|error| FileEvent::Failed { error });
            let size = match &event {
                FileEvent::Text { text, .. } => text.len(),
                FileEvent::Image { image } => image.base64.len(),
                FileEvent::Failed { .. } => 0,
            };
            if shown.as_ref() != Some(&event) {
                stream_sender.event(&event).await?;
                shown = Some(event);
            }
            let rest = tokio::time::sleep(Duration::from_secs_f32(size as f32 / BYTES_PER_SECOND));
            tokio::join!(touched.notified(), rest);
            tokio::time::sleep(SETTLE).await;
        }
    }

    /// Watches each folder on the way to the file, since programs save by renaming, and git removes and makes folders.
    /// Where the system has no watch to spare, the file is shown as it was read, and saving still checks it.
    fn watch(&self, path: &str, touched: Arc<Notify>) -> Option<RecommendedWatcher> {
        let named = without_dots(&self.top.join(on_disk(path)));
        let files = [self.inside(&named).unwrap_or_else(|_| named.clone()), named];
        let wanted = files.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let leads_there = |path: &Path| wanted.iter().any(|file| file.starts_with(path));
            let concerns = event.need_rescan() || event.paths.iter().any(|path| leads_there(path));
            if concerns && !matches!(event.kind, EventKind::Access(_)) {
                touched.notify_one();
            }
        })
        .ok()?;
        for folder in files.iter().flat_map(|file| file.ancestors().skip(1)) {
            if self.inside(folder).is_ok() {
                watcher.watch(folder, RecursiveMode::NonRecursive).ok();
            }
        }
        Some(watcher)
    }
}
