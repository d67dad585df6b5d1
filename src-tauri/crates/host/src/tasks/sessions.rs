//! A task and the sessions in it.

use futures_util::future::join_all;
use reins_session::Pick;
use reins_types::{PermissionMode, Result};

use super::Tasks;
use crate::sessions::LiveSession;

impl Tasks {
    /// The task's sessions all follow, each in its own conversation. With no mode, they keep theirs.
    pub async fn set_task_mode(&self, id: &str, mode: Option<PermissionMode>) -> Result<()> {
        self.worktrees.update(id, |task| task.mode = mode)?;
        let Some(mode) = mode else { return Ok(()) };
        // One that fails must not leave the others in a looser mode.
        let mut sessions = self.sessions_of(id)?;
        sessions.retain(|live| live.record().session().is_listed());
        join_all(sessions.iter().map(|live| follow(live, mode))).await.into_iter().collect()
    }

    pub(super) fn sessions_of(&self, task: &str) -> Result<Vec<LiveSession>> {
        self.db.sessions_in_task(task)?.iter().map(|session| self.sessions.get(&session.id)).collect()
    }
}

/// A shell has no mode, and nor has an agent that can only run as it was typed.
async fn follow(live: &LiveSession, mode: PermissionMode) -> Result<()> {
    let pick = Pick::TaskMode(mode);
    if live.record().read(|machine| machine.mode_for(pick).is_ok()) { live.pick(pick).await } else { Ok(()) }
}
