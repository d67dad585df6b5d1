//! Running a project's scripts: in a terminal when the person asks, and `teardown` as a task is removed.

use std::{path::Path, time::Duration};

use reins_types::{
    ErrorCode, Result,
    commands::{CreateSession, RunScript},
    session::{Purpose, SHELL, Session, Surface},
    task::{Setup, TEARDOWN, Task},
};
use tokio_util::sync::CancellationToken;

use super::Tasks;

const TEARDOWN_MINUTES: u64 = 2;

impl Tasks {
    /// Each script has one terminal in a folder, which every later run uses again.
    pub async fn run_script(&self, RunScript { folder, name, size }: RunScript) -> Result<Session> {
        self.worktrees.require_workplace(&folder)?;
        let folder = self.environment.resolve_folder(&folder).await?;
        let folder = self.worktrees.task_at(&folder)?.map_or(folder, |task| task.folder);
        self.launcher.trusted_script(&folder, &name).await?;
        self.launcher.folder_ready(&folder).await;

        let _lock = self.lock_checkout(Path::new(&folder).join(".reins")).await;
        let purpose = Purpose::Script { name };
        let is_it =
            |session: &Session| session.folder == folder && session.purpose.as_ref() == Some(&purpose);
        let id = match self.sessions.records.list().await?.into_iter().find(is_it) {
            Some(session) => session.id,
            None => {
                let create = CreateSession {
                    folder,
                    task: None,
                    agent: SHELL.into(),
                    account: None,
                    surface: Surface::Terminal,
                    mode: None,
                    prompt: None,
                    own_args: None,
                    size,
                    without_gate: None,
                };
                self.sessions.create_for(purpose, create).await?.record().id().clone()
            }
        };
        let terminal = self.sessions.terminal(&id)?;
        size.into_iter().for_each(|size| terminal.resize(size));
        terminal.start().await.map(|()| terminal.record.session())
    }

    /// Whatever goes wrong becomes the task's notice, and does not keep it from being removed.
    pub(super) async fn tear_down(&self, task: &Task) -> Result<()> {
        let notice = match self.launcher.trusted_script(&task.folder, TEARDOWN).await {
            Err(error) if error.code == ErrorCode::NotFound => None,
            Err(error) => Some(error.message),
            Ok(command) => {
                let stop = CancellationToken::new();
                let step = self.run_step(task, "The teardown script", &command, &stop);
                match tokio::time::timeout(Duration::from_secs(TEARDOWN_MINUTES * 60), step).await {
                    Ok(ended) => ended
                        .err()
                        .map(|Setup { summary, output, .. }| format!("{summary}\n{}", output.trim_end())),
                    Err(_) => {
                        if let Some(tree) = self.callers.tree(&task.id) {
                            tree.stop().await;
                        }
                        Some(format!("The teardown script was stopped after {TEARDOWN_MINUTES} minutes."))
                    }
                }
            }
        };
        self.worktrees.update(&task.id, |task| (task.setup, task.notice) = (None, notice)).map(drop)
    }
}
