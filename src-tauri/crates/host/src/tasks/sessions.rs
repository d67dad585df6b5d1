//! A task and the sessions in it.

use futures_util::future::join_all;
use reins_types::{
    ModeSource, PermissionMode, Result,
    task::{Task, TaskState},
};

use crate::{host::Host, services::Services, sessions::Live};

impl Host {
    /// The task's sessions all follow, each in its own conversation. With no mode, they keep theirs.
    pub async fn set_task_mode(&self, id: &str, mode: Option<PermissionMode>) -> Result<()> {
        self.services.update_task(id, |task| task.mode = mode)?;
        let Some(mode) = mode else { return Ok(()) };
        // One that fails must not leave the others in a looser mode.
        join_all(self.sessions_of(id)?.iter().map(|live| follow(live, mode))).await.into_iter().collect()
    }

    pub(super) fn sessions_of(&self, task: &str) -> Result<Vec<Live>> {
        let all = self.services.db.sessions()?.into_iter();
        all.filter(|session| session.task.as_deref() == Some(task))
            .map(|session| self.sessions.get(&session.id))
            .collect()
    }
}

impl Services {
    /// A merged task shows no mode, so it stops counting as merged as soon as there is more work.
    pub fn reopen_task(&self, id: &str) -> Result<Task> {
        self.update_task(id, |task| {
            if task.state == TaskState::Merged {
                task.state = TaskState::Ready;
            }
        })
    }
}

async fn follow(live: &Live, wanted: PermissionMode) -> Result<()> {
    let offered = live.entry().session().mode.map(|state| state.offered).unwrap_or_default();
    let Some(mode) = [wanted, PermissionMode::Ask].into_iter().find(|mode| offered.contains(mode)) else {
        return Ok(());
    };
    live.set_mode(mode, None).await?;
    live.entry().update(|record| {
        record.note = (mode != wanted).then(|| format!("This agent has no {wanted}, so it runs in {mode}."));
        if let Some(state) = &mut record.session.mode {
            state.source = ModeSource::Task;
            state.note = state.note.take().or(record.note.clone());
        }
    })
}
