//! Reading a chat from outside: whether its work is over, its last words, and what it has changed.

use std::path::Path;

use reins_types::{
    PermissionMode, Result,
    review::{Change, FileDiff},
    worker::ChatReport,
};

use super::Workers;
use crate::{chat::Chat, folders};

/// The most bytes of diff in one reply, since more would crowd the parent's context.
const MAX_DIFF: usize = 100_000;

impl Workers {
    pub async fn report(&self, chat: &Chat) -> Result<ChatReport> {
        let (session, (progress, text)) = (chat.record.session(), chat.progress().await?);
        Ok(ChatReport { task: self.records.worktrees.task_at(&session.folder)?, session, progress, text })
    }

    /// Returns once the chat has nothing left to do.
    pub async fn settled(&self, chat: &Chat) {
        // A turn can end without a change of status, and a chat can fail without a turn.
        let (mut own, mut turns) = (chat.record.changes(), chat.events());
        let mut others = self.records.app.subscribe();
        while chat.is_at_work() {
            tokio::select! {
                _ = others.recv() => {}
                _ = own.changed() => {}
                _ = turns.recv() => {}
            }
        }
    }

    /// A unified diff, less the files that a reader in this mode could not read unasked.
    pub async fn diff_of(&self, worker: &Chat, reader: PermissionMode, only: Option<&str>) -> Result<String> {
        let folder = worker.record.session().folder;
        let (top, changes) = (folders::repository(Path::new(&folder)), self.tasks.changes(&folder).await?);
        let mut diff = String::new();
        for Change { path, from, .. } in
            changes.files.iter().filter(|file| only.is_none_or(|only| file.path == only))
        {
            let files = from.iter().chain([path]).map(|path| top.join(path).display().to_string());
            let mut body = if !worker.gate.reads_freely(files.collect(), reader) {
                "(Withheld: a rule or a guard covers this file.)\n".to_owned()
            } else if diff.len() > MAX_DIFF {
                "(Left out for length. Ask for this path alone.)\n".to_owned()
            } else {
                match self.tasks.file_diff(&folder, path, from.as_deref()).await? {
                    FileDiff::Text { hunks } => hunks,
                    FileDiff::NoLines => String::new(),
                    FileDiff::Binary | FileDiff::TooLarge { .. } | FileDiff::Repository => {
                        "(Not shown: it is not text, or is too large.)\n".to_owned()
                    }
                }
            };
            if body.len() > MAX_DIFF {
                body.replace_range(
                    body.floor_char_boundary(MAX_DIFF)..,
                    "\n(Cut short. Read the file itself.)\n",
                );
            }
            diff += &format!("--- a/{}\n+++ b/{path}\n{body}", from.as_ref().unwrap_or(path));
        }
        if changes.unlisted > 0 {
            diff += &format!("({} more files have changed.)\n", changes.unlisted);
        }
        Ok(diff)
    }
}
