//! Tasks, and the review of changes.

use reins_types::{
    Result,
    chat::Message,
    commands::*,
    review::{Changes, FileDiff},
    session::Session,
    task::{Bases, Port, ProjectFile, Task, TaskState},
};

use super::Connection;
use crate::{ids::new_id, project_file, sessions::LiveSession, tasks::remove::UnmergedWork};

impl Connection {
    pub async fn list_tasks(&self, _: ListTasks) -> Result<Vec<Task>> {
        let host = &self.host;
        host.worktrees.check_all().await?;
        // A host that has only just started has not yet looked whether its merged tasks have new work.
        for task in host.worktrees.list().await?.iter().filter(|task| task.state == TaskState::Merged) {
            host.tasks.changes(&task.worktree).await.ok();
        }
        host.worktrees.list().await
    }

    pub async fn list_bases(&self, ListBases { folder }: ListBases) -> Result<Bases> {
        self.host.tasks.bases(&folder).await
    }

    pub async fn create_task(&self, params: CreateTask) -> Result<Task> {
        self.host.tasks.create_task(params).await
    }

    pub async fn list_changes(&self, ListChanges { folder }: ListChanges) -> Result<Changes> {
        self.host.tasks.changes(&folder).await
    }

    pub async fn read_diff(&self, ReadDiff { folder, path, from }: ReadDiff) -> Result<FileDiff> {
        self.host.tasks.file_diff(&folder, &path, from.as_deref()).await
    }

    pub async fn set_task_mode(&self, SetTaskMode { task, mode }: SetTaskMode) -> Result<()> {
        self.host.tasks.set_task_mode(&task, mode).await
    }

    pub async fn remove_task(&self, RemoveTask { task, force }: RemoveTask) -> Result<Task> {
        let unmerged = if force { UnmergedWork::Archive } else { UnmergedWork::Refuse };
        self.host.tasks.remove_task(&task, unmerged).await
    }

    pub async fn rename_task(&self, RenameTask { task, name }: RenameTask) -> Result<Task> {
        self.host.tasks.rename_task(&task, &name).await
    }

    pub async fn clear_merged(&self, ClearMerged { folder }: ClearMerged) -> Result<Vec<Task>> {
        self.host.tasks.clear_merged(&folder).await
    }

    pub async fn dismiss_notice(&self, DismissNotice { task }: DismissNotice) -> Result<()> {
        self.host.worktrees.update(&task, |task| task.notice = None).map(drop)
    }

    pub async fn restore_task(&self, RestoreTask { task }: RestoreTask) -> Result<Task> {
        self.host.tasks.restore_task(&task).await
    }

    pub async fn delete_task(&self, DeleteTask { task }: DeleteTask) -> Result<()> {
        self.host.tasks.delete_task(&task).await
    }

    pub async fn run_setup(&self, RunSetup { task }: RunSetup) -> Result<()> {
        self.host.tasks.set_up_task(&task).await.map(drop)
    }

    pub async fn await_setup(&self, AwaitSetup { task }: AwaitSetup) -> Result<Task> {
        let host = &self.host;
        self.left.run_until_cancelled(host.worktrees.ready(&host.db.task(&task)?.folder)).await;
        host.db.task(&task)
    }

    pub async fn dismiss_setup(&self, DismissSetup { task }: DismissSetup) -> Result<()> {
        self.host.worktrees.dismiss_setup(&task).await
    }

    pub async fn run_script(&self, params: RunScript) -> Result<Session> {
        self.host.tasks.run_script(params).await
    }

    pub async fn list_ports(&self, ListPorts { folder }: ListPorts) -> Result<Vec<Port>> {
        Ok(self.host.sessions.ports(&folder).await)
    }

    pub async fn watch_ports(&self, WatchPorts { stream, folder }: WatchPorts) -> Result<()> {
        self.streams
            .open(stream, |stream_sender| self.host.sessions.clone().show_ports(folder, stream_sender))
    }

    pub async fn get_project_file(&self, GetProjectFile { project }: GetProjectFile) -> Result<ProjectFile> {
        project_file::read(&self.host.environment.resolve_folder(&project).await?)
    }

    pub async fn set_project_file(
        &self,
        SetProjectFile { project, file }: SetProjectFile,
    ) -> Result<ProjectFile> {
        let project = self.host.environment.resolve_folder(&project).await?;
        let before = project_file::read(&project)?;
        let saved = project_file::write(&project, file)?;
        let scripts =
            saved.scripts.iter().filter(|(name, command)| before.scripts.get(*name) != Some(command));
        let setup = saved.setup.iter().filter(|_| saved.setup != before.setup);
        for command in setup.chain(scripts.map(|(_, command)| command)) {
            self.host.trust.trust_own_setup(&project, command).await?;
        }
        Ok(saved)
    }

    pub async fn watch_changes(&self, WatchChanges { stream, folder }: WatchChanges) -> Result<()> {
        self.streams.open(stream, |stream_sender| self.host.tasks.clone().show_changes(folder, stream_sender))
    }

    pub async fn discard_file(&self, params: DiscardFile) -> Result<String> {
        self.host.tasks.discard(params).await
    }

    pub async fn undo_discard(&self, UndoDiscard { folder, discard, accepted }: UndoDiscard) -> Result<()> {
        self.host.tasks.undo_discard(&folder, &discard, accepted.as_deref()).await
    }

    pub async fn abort_merge(&self, AbortMerge { folder }: AbortMerge) -> Result<()> {
        self.host.tasks.abort_merge(&folder).await
    }

    pub async fn tell_agent(&self, TellAgent { session, text }: TellAgent) -> Result<()> {
        self.host.callers.note_use(&session, &self.caller);
        match self.host.sessions.get(&session)? {
            LiveSession::Chat(chat) => {
                chat.send(Message { id: new_id(), text, images: vec![], unattended: false, verbatim: true })
            }
            LiveSession::Terminal(terminal) => terminal.send_message(text).await,
        }
    }
}
