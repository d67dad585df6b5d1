//! The profile's SQLite database. A write that has returned survives the host being killed.
//!
//! The host's event loop calls a [`Db`] directly for single rows. Whatever grows with the user's data goes through
//! [`Db::in_background`], to a thread and a connection of its own. A read never waits for another connection. Writes
//! take turns, so a long one is made in slices of about a millisecond, which is all that the loop can wait for.

mod chats;
mod devices;
mod log;
mod open;
mod removal;
mod rewinds;
mod screens;
mod search;
mod sessions;
mod tasks;
#[cfg(test)]
mod tests;
mod trust;
mod turns;
mod upkeep;
mod usage;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, ReentrantMutex};
use reins_types::{Error, ErrorCode, Result};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

pub use rewinds::{ChatPlace, StoredRewind};
pub use screens::LastScreen;
pub use search::Words;
pub use sessions::StoredSession;
pub use trust::Author;

/// How long background work writes before it lets others write, and how long it then pauses.
const SLICE: Duration = Duration::from_millis(1);

const UNWRITABLE: &str = "Check the disk's free space and the file's permissions.";
const DAMAGED: &str = "It is damaged. With Reins stopped, restore it from a backup, or move it away to start \
                       with no sessions. Your settings and worktrees are not in it.";

/// One connection to the database.
pub struct Db {
    /// Reentrant, so that [`Db::atomically`] can span other calls.
    connection: ReentrantMutex<Connection>,
    shared: Arc<Shared>,
}

/// What all connections to one database have in common.
#[derive(Default)]
struct Shared {
    path: PathBuf,
    /// Held for each write, and taken before `connection`. SQLite's own lock would make a waiting writer poll.
    writing: ReentrantMutex<()>,
    /// Held while a screen is stored, which takes several writes.
    storing_screen: Mutex<()>,
    /// Held while the search index's file is open.
    using_index: Mutex<()>,
    upkeep: upkeep::Signals,
}

/// A single value that the host remembers.
#[derive(Clone, Copy)]
pub enum Fact<'a> {
    Onboarded,
    LastGoodSettings,
    ChatModeImported,
    /// Of the project's rules file at this path.
    LastGoodRules(&'a str),
    /// An agent's, and a project's path or nothing.
    Offer(&'a str, &'a str),
    /// The chat that the past session or the terminal of this id was opened as.
    Opened(&'a str),
    /// Of the plan of this agent and named account.
    Limits(&'a str, Option<&'a str>),
    /// The latest conversations in which an agent drafted a text.
    Drafts,
    /// What the person calls the project at this path.
    ProjectName(&'a str),
    WebToken,
    WebPort,
    DevicePort,
    Certificate,
    PushKey,
    /// The tasks whose worktrees are being made.
    UnfinishedTasks,
    /// Those whose files are being changed.
    UnfinishedRewinds,
    CheckpointsPruned,
    /// The chats that go on once a usage limit has been reset.
    AwaitingReset,
}

impl Fact<'_> {
    fn name(self) -> String {
        let name = match self {
            Self::LastGoodRules(file) => return format!("last_good_rules {file}"),
            Self::Offer(agent, project) => return format!("offer {agent} {project}"),
            Self::ProjectName(path) => return format!("project_name {path}"),
            Self::Opened(id) => return format!("opened {id}"),
            Self::Limits(agent, None) => return format!("limits {agent}"),
            Self::Limits(agent, Some(account)) => return format!("limits {agent} {account}"),
            Self::Drafts => "drafts",
            Self::Onboarded => "onboarded",
            Self::LastGoodSettings => "last_good_settings",
            Self::ChatModeImported => "chat_mode_imported",
            Self::WebToken => "web_token",
            Self::WebPort => "web_port",
            Self::DevicePort => "device_port",
            Self::Certificate => "certificate",
            Self::PushKey => "push_key",
            Self::UnfinishedTasks => "unfinished_tasks",
            Self::UnfinishedRewinds => "unfinished_rewinds",
            Self::AwaitingReset => "awaiting_reset",
            Self::CheckpointsPruned => "checkpoints_pruned",
        };
        name.to_owned()
    }
}

impl Db {
    /// Runs `work` on another thread, with a connection that is closed afterwards.
    pub async fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.shared.clone();
        self.on_another_thread(move || work(&Db::connect(shared)?)).await
    }

    /// As [`Db::in_background`], for a read that must not see any write made after it was first polled. A stream's
    /// snapshot needs that, or the events that follow it would be older than it.
    pub async fn read_as_of_now<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let db = Db::connect(self.shared.clone())?;
        // A transaction's view is fixed by its first read.
        db.with(|db| db.execute_batch("BEGIN; PRAGMA user_version"))?;
        self.on_another_thread(move || read(&db)).await
    }

    async fn on_another_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        reins_process::spawn_blocking(work)
            .await
            .map_err(|error| failure(&self.shared.path, error, "Try again."))?
    }

    /// Keeps all of the writes that `work` makes, or none. Does not nest.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _writing = self.shared.writing.lock();
        let connection = self.connection.lock();
        let transaction = connection.unchecked_transaction().map_err(|error| self.explain(&error))?;
        let value = work()?;
        transaction.commit().map_err(|error| self.explain(&error))?;
        Ok(value)
    }

    pub fn fact<T: DeserializeOwned>(&self, fact: Fact) -> Result<Option<T>> {
        self.one("SELECT value FROM facts WHERE name = ?", [fact.name()], json_column)
    }

    pub fn set_fact(&self, fact: Fact, value: &impl Serialize) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (fact.name(), Json(value)))
    }

    /// Repeats `step` in one short transaction, for as long as it says that there is more to do. Returns whether
    /// there still is.
    fn write_slice(&self, mut step: impl FnMut() -> Result<bool>) -> Result<bool> {
        let more = self.atomically(|| {
            let start = Instant::now();
            while step()? {
                if start.elapsed() >= SLICE {
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        if more {
            std::thread::sleep(SLICE);
        }
        Ok(more)
    }

    fn explain(&self, error: &rusqlite::Error) -> Error {
        explain(&self.shared.path, error)
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection.lock()).map_err(|error| self.explain(&error))
    }

    fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let _writing = self.shared.writing.lock();
        self.with(work)
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.changes(sql, params).map(drop)
    }

    /// Returns how many rows the statement changed.
    fn changes(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.write(|db| db.prepare_cached(sql)?.execute(params))
    }

    fn number(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.with(|db| db.prepare_cached(sql)?.query_row(params, |row| row.get(0)))
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Option<T>> {
        self.with(|db| db.prepare_cached(sql)?.query_row(params, read).optional())
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Vec<T>> {
        self.with(|db| db.prepare_cached(sql)?.query_map(params, read)?.collect())
    }
}

type ReadRow<T> = fn(&Row) -> rusqlite::Result<T>;

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    use rusqlite::{Error::FromSqlConversionFailure, ErrorCode::*};
    let advice = match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase) => DAMAGED,
        None if matches!(error, FromSqlConversionFailure(..)) => DAMAGED,
        Some(DiskFull) => "Free some space on that disk, then try again.",
        Some(DatabaseBusy) => "Close the other program that has it open.",
        _ => UNWRITABLE,
    };
    failure(path, error, advice)
}

fn failure(path: &Path, cause: impl std::fmt::Display, advice: &str) -> Error {
    ErrorCode::System.with(format!("Cannot use the database {}: {cause}. {advice}", path.display()))
}

/// A value kept as JSON text.
struct Json<T>(T);

fn json_column<T: DeserializeOwned>(row: &Row) -> rusqlite::Result<T> {
    row.get::<_, Json<T>>(0).map(|json| json.0)
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
