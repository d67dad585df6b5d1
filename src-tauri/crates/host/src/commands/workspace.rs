//! The files of a workspace.

use reins_git::{Git, off_thread};
use reins_launch::MASK;
use reins_types::{
    ErrorCode, Result,
    commands::*,
    workspace::{FolderEntries, MergedText, PathLink},
};

use super::Connection;
use crate::workspace::Workspace;

impl Connection {
    pub async fn list_entries(&self, ListEntries { folder, path }: ListEntries) -> Result<FolderEntries> {
        let workspace = self.workspace(&folder).await?;
        off_thread(move || workspace.entries(&path)).await?
    }

    pub async fn watch_file(&self, WatchFile { stream, folder, path }: WatchFile) -> Result<()> {
        let workspace = self.workspace(&folder).await?;
        self.streams.open(stream, |stream_sender| workspace.show_file(path, stream_sender))
    }

    pub async fn save_file(&self, SaveFile { folder, path, text, version }: SaveFile) -> Result<()> {
        if self.caller.access < Access::Owner && text.contains(MASK) {
            return Err(ErrorCode::Invalid.with(
                "In this file, the dots stand for a key that is hidden from this device. Edit it on the computer.",
            ));
        }
        let workspace = self.workspace(&folder).await?;
        // Of two saves of one version, the second must meet the first one's result.
        let _lock = self.host.tasks.lock_checkout(workspace.top().join(&path)).await;
        off_thread(move || workspace.save(&path, &text, &version)).await?
    }

    pub async fn merge_edit(
        &self,
        MergeEdit { folder, base, edited, on_disk }: MergeEdit,
    ) -> Result<MergedText> {
        let git = Git::new(self.workspace(&folder).await?.top(), self.host.environment.login().await);
        git.merge_texts(&base, &edited, &on_disk).await
    }

    pub async fn watch_matches(&self, WatchMatches { stream, folder, query }: WatchMatches) -> Result<()> {
        let workspace = self.workspace(&folder).await?;
        self.streams.open(stream, |stream_sender| workspace.show_matches(query, stream_sender))
    }

    pub async fn find_links(
        &self,
        FindLinks { folder, texts, within }: FindLinks,
    ) -> Result<Vec<Vec<PathLink>>> {
        self.workspace(&folder).await?.find_links(texts, within, &self.host.file_index).await
    }

    pub async fn get_editor_link(&self, params: GetEditorLink) -> Result<String> {
        let GetEditorLink { folder, path, line, editor, ssh } = params;
        let workspace = self.workspace(&folder).await?;
        off_thread(move || workspace.editor_link(editor, ssh.as_deref(), &path, line)).await?
    }

    /// A task's folder that is no longer a worktree would pass for a part of whatever repository is above it.
    async fn workspace(&self, folder: &str) -> Result<Workspace> {
        let resolved = self.host.environment.resolve_folder(folder).await;
        if let Some(task) = self.host.worktrees.task_at(resolved.as_deref().unwrap_or(folder))? {
            self.host.worktrees.require_worktree(&task)?;
        }
        let folder = resolved?;
        off_thread(move || Workspace::of(folder)).await
    }
}
