//! Stored projects and sessions.

use reins_gate::Grants;
use reins_types::{ErrorCode, Result, agent::Origin, launch::LaunchRequest, session::Session};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::{Db, Json, json_column};

// Each condition is spelled as its index is, or SQLite would read every session.
pub(super) const WORKERS: &str =
    "SELECT record FROM sessions WHERE record ->> '$.session.parent' = ? ORDER BY rowid";
pub(super) const IN_TASK: &str =
    "SELECT record FROM sessions WHERE record ->> '$.session.task' = ? ORDER BY rowid DESC";

/// A session, with what the host needs to start it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredSession {
    pub session: Session,
    /// What to compose for each start. It names the session's own mode, so no later default can reach it.
    pub launch: LaunchRequest,
    /// Why the recorded mode is not the one that was asked for at creation.
    pub note: Option<String>,
    /// What the person allowed for this session.
    pub grants: Grants,
    /// Every deny and ask rule that its project has had while it ran, until the person lets it go.
    #[serde(default)]
    pub known_rules: std::collections::BTreeSet<String>,
    /// The person chose to go on even if the gate's hook cannot be verified.
    pub gate_waived: bool,
    /// The process id of its agent's last supervisor.
    pub supervisor: Option<u32>,
    /// Set from a rewind, a fork or a loss until the agent has the conversation so far.
    #[serde(default)]
    pub origin: Option<Origin>,
}

impl StoredSession {
    pub fn next_launch(&self) -> LaunchRequest {
        LaunchRequest {
            account: self.session.same_account(),
            gate_waived: self.gate_waived,
            ..self.launch.clone()
        }
    }
}

impl Db {
    pub fn projects(&self) -> Result<Vec<String>> {
        self.all("SELECT path FROM projects ORDER BY rowid", [], |row| row.get(0))
    }

    pub fn add_project(&self, path: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO projects VALUES (?)", [path])
    }

    pub fn remove_project(&self, path: &str) -> Result<()> {
        if self.one("SELECT 1 FROM sessions WHERE project = ?", [path], |_| Ok(()))?.is_some() {
            return Err(ErrorCode::Invalid.with(format!("{path} still has sessions. Remove them first.")));
        }
        if self.one("SELECT 1 FROM tasks WHERE project = ?", [path], |_| Ok(()))?.is_some() {
            return Err(
                ErrorCode::Invalid.with(format!("{path} still has tasks. Remove and delete them first."))
            );
        }
        self.execute("DELETE FROM projects WHERE path = ?", [path])
    }

    /// Newest first. For [`Db::in_background`].
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.all("SELECT record FROM sessions ORDER BY rowid DESC", [], read_session)
    }

    /// Newest first.
    pub fn sessions_in_task(&self, task: &str) -> Result<Vec<Session>> {
        self.all(IN_TASK, [task], read_session)
    }

    /// The sessions that a killed host left running, or in timed Full access.
    pub fn running_sessions(&self) -> Result<Vec<StoredSession>> {
        self.all("SELECT record FROM sessions WHERE running", [], json_column)
    }

    /// Oldest first.
    pub fn workers(&self, parent: &str) -> Result<Vec<Session>> {
        self.all(WORKERS, [parent], read_session)
    }

    pub fn session(&self, id: &str) -> Result<StoredSession> {
        self.one("SELECT record FROM sessions WHERE id = ?", [id], json_column)?.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("There is no session {id:?}. `reins ls` lists them."))
        })
    }

    pub fn put_session(&self, record: &StoredSession) -> Result<()> {
        let Session { id, project, running, mode, .. } = &record.session;
        let running = *running || mode.as_ref().is_some_and(|mode| mode.timed.is_some());
        self.execute(
            "INSERT INTO sessions VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET running = ?3, record = ?4",
            (id, project, running, Json(record)),
        )
    }
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    /// The rest of a [`StoredSession`] is skipped, which is quicker than reading it.
    #[derive(Deserialize)]
    struct Listed {
        session: Session,
    }
    json_column::<Listed>(row).map(|listed| listed.session)
}
