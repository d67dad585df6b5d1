//! The profile's SQLite database. A write that has returned survives the host being killed.

mod chats;
mod devices;
mod log;
mod screens;
mod search;
mod sessions;
mod tasks;
mod trust;
mod turns;

use std::path::{Path, PathBuf};

use parking_lot::ReentrantMutex;
use reins_types::{Error, ErrorCode, Result};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};
use serde::{Serialize, de::DeserializeOwned};

pub use screens::LastScreen;
pub use sessions::StoredSession;

const MIGRATIONS: &[M] = &[M::up(include_str!("schema.sql")), M::up(include_str!("format-2.sql"))];
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
                       PRAGMA journal_size_limit = 8388608";

const UNWRITABLE: &str = "Check the disk's free space and the file's permissions.";
const DAMAGED: &str = "It is damaged. With Reins stopped, restore it from a backup, or move it away to start \
                       with no sessions. Your settings and worktrees are not in it.";

pub struct Db {
    /// Reentrant, so that [`Db::atomically`] can span other calls.
    connection: ReentrantMutex<Connection>,
    path: PathBuf,
}

/// A single value that the host remembers.
#[derive(Clone, Copy)]
pub enum Fact<'a> {
    Onboarded,
    LastGoodSettings,
    ChatModeImported,
    /// Of the project's rules file at this path.
    LastGoodRules(&'a str),
    WebToken,
    WebPort,
    DevicePort,
    Certificate,
    PushKey,
    /// Those whose worktrees are being made.
    UnfinishedTasks,
}

impl Fact<'_> {
    fn name(self) -> String {
        let name = match self {
            Self::LastGoodRules(file) => return format!("last_good_rules {file}"),
            Self::Onboarded => "onboarded",
            Self::LastGoodSettings => "last_good_settings",
            Self::ChatModeImported => "chat_mode_imported",
            Self::WebToken => "web_token",
            Self::WebPort => "web_port",
            Self::DevicePort => "device_port",
            Self::Certificate => "certificate",
            Self::PushKey => "push_key",
            Self::UnfinishedTasks => "unfinished_tasks",
        };
        name.to_owned()
    }
}

impl Db {
    pub fn open(path: &Path) -> Result<Self> {
        reins_process::files::append_to(path).map_err(|error| failure(path, error, UNWRITABLE))?;
        let mut connection = Connection::open(path).map_err(|error| explain(path, &error))?;
        connection.execute_batch(PRAGMAS).map_err(|error| explain(path, &error))?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(|error| match error {
            rusqlite_migration::Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => {
                failure(path, "it was written by a newer Reins", "Upgrade to open it.")
            }
            rusqlite_migration::Error::RusqliteError { err, .. } => explain(path, &err),
            error => failure(path, error, DAMAGED),
        })?;
        Ok(Self { connection: ReentrantMutex::new(connection), path: path.to_owned() })
    }

    /// Keeps all of the writes that `work` makes, or none. Does not nest.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let connection = self.connection.lock();
        let transaction = connection.unchecked_transaction().map_err(|error| explain(&self.path, &error))?;
        let value = work()?;
        transaction.commit().map_err(|error| explain(&self.path, &error))?;
        Ok(value)
    }

    pub fn fact<T: DeserializeOwned>(&self, fact: Fact) -> Result<Option<T>> {
        self.one("SELECT value FROM facts WHERE name = ?", [fact.name()], json_column)
    }

    pub fn set_fact(&self, fact: Fact, value: &impl Serialize) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (fact.name(), Json(value)))
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection.lock()).map_err(|error| explain(&self.path, &error))
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.with(|db| db.prepare_cached(sql)?.execute(params).map(drop))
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
