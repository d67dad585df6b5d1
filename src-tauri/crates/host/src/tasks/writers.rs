//! Warnings about programs that may be half-way through changing a task's files.

use std::time::Duration;

use reins_git::Git;
use reins_session::Machine;
use reins_types::{
    Result,
    session::{SHELL, Session, Status},
    task::{Task, TaskState},
};

use super::Tasks;
use crate::sessions::LiveSession;

/// How long an agent without our hook must print and write nothing to count as resting.
const QUIET: Duration = Duration::from_secs(2);

impl Tasks {
    /// For the set-up, and for each agent that has said that it is at work.
    pub(super) fn writers(&self, task: &Task) -> Result<Vec<String>> {
        let sessions = self.db.sessions_in_task(&task.id)?.into_iter().filter(Session::is_listed);
        let working = sessions.filter(|session| matches!(session.status, Status::Working | Status::NeedsYou));
        let setup =
            (task.state == TaskState::SettingUp).then(|| "The task is still being set up.".to_owned());
        Ok(working.map(|session| still_at_work(&session.agent)).chain(setup).collect())
    }

    /// An agent without our hook never says that it is at work, so its terminal and the task's files are watched for
    /// a moment. With no such agent running, this returns at once.
    pub(super) async fn unreported_writers(&self, task: &Task, git: &Git) -> Result<Vec<String>> {
        let mut watched = Vec::new();
        for live in self.sessions_of(&task.id)? {
            let agent = live.record().session().agent;
            if let LiveSession::Terminal(terminal) = &live
                && agent != SHELL
                && !live.record().read(Machine::has_gate)
            {
                watched.extend(terminal.output().map(|output| (agent, output)));
            }
        }
        if watched.is_empty() {
            return Ok(Vec::new());
        }
        let before = git.changes(None).await?;
        tokio::time::sleep(QUIET).await;
        let written = git.changes(None).await? != before;
        // The output closes when its program ends.
        watched.retain(|(_, output)| output.has_changed().is_ok_and(|printed| printed || written));
        Ok(watched.iter().map(|(agent, _)| still_at_work(agent)).collect())
    }
}

fn still_at_work(agent: &str) -> String {
    format!("An agent ({agent}) is still at work in this task, so its changes may be half made.")
}
