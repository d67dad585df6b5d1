//! Opening the database, and bringing an older one up to date. Each step is one transaction, so a kill or a full
//! disk leaves the file as it was before that step.

use std::{path::Path, sync::Arc};

use parking_lot::ReentrantMutex;
use reins_types::Result;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};

use super::{DAMAGED, Db, Shared, UNWRITABLE, explain, failure};

const MIGRATIONS: &[M] = &[M::up(include_str!("schema.sql")), M::up(include_str!("format-2.sql"))];
/// The system caches the file too, so each connection keeps 256 KB of it and not SQLite's usual 2 MB.
const PRAGMAS: &str =
    "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608;
                       PRAGMA cache_size = -256";
/// A database of up to this many bytes is rewritten in a second or two.
const QUICK_TO_REWRITE: i64 = 256 << 20;

impl Db {
    pub fn open(path: &Path) -> Result<Self> {
        reins_process::files::append_to(path).map_err(|error| failure(path, error, UNWRITABLE))?;
        let db = Self::connect(Arc::new(Shared { path: path.to_owned(), ..Shared::default() }))?;
        let format = db.number("PRAGMA user_version", [])?;
        if format == 0 {
            db.with(|db| db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL"))?;
        }
        db.with(|db| db.execute_batch("PRAGMA journal_mode = WAL"))?;
        let db = db.migrated()?;
        if let Err(error) = db.make_shrinkable() {
            tracing::warn!("The database cannot shrink until a later start: {error}");
            // The attempt may have filled the disk with its log.
            db.empty_wal().ok();
        }
        db.request_upkeep();
        Ok(db)
    }

    pub(super) fn connect(shared: Arc<Shared>) -> Result<Self> {
        let connect = || {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let mut connection = Connection::open_with_flags(&shared.path, flags)?;
            connection.execute_batch(PRAGMAS)?;
            // The hook replaces SQLite's own, which would run a checkpoint inside whichever write came next.
            let watcher = shared.clone();
            connection.wal_hook(Some(move |_: &mut _, pages| {
                watcher.upkeep.wal_grew_to(pages);
                Ok(())
            }))?;
            Ok(connection)
        };
        let connection = connect().map_err(|error| explain(&shared.path, &error))?;
        Ok(Self { connection: ReentrantMutex::new(connection), shared })
    }

    fn migrated(mut self) -> Result<Self> {
        let path = &self.shared.path;
        Migrations::from_slice(MIGRATIONS).to_latest(self.connection.get_mut()).map_err(
            |error| match error {
                rusqlite_migration::Error::MigrationDefinition(
                    MigrationDefinitionError::DatabaseTooFarAhead,
                ) => failure(path, "it was written by a newer Reins", "Upgrade to open it."),
                rusqlite_migration::Error::RusqliteError { err, .. } => explain(path, &err),
                error => failure(path, error, DAMAGED),
            },
        )?;
        Ok(self)
    }

    /// A file that was created in format 1 cannot give free pages back until it has been rewritten once. Nothing else
    /// can write meanwhile, so a large one waits for a start at which a quarter of it is free.
    fn make_shrinkable(&self) -> Result<()> {
        if self.is_shrinkable()? {
            return Ok(());
        }
        let (pages, free) =
            (self.number("PRAGMA page_count", [])?, self.number("PRAGMA freelist_count", [])?);
        if (pages - free) * self.number("PRAGMA page_size", [])? > QUICK_TO_REWRITE && free < pages / 4 {
            return Ok(());
        }
        // If the rewrite fills the disk, only a WAL that holds nothing else can still be emptied.
        self.empty_wal()?;
        self.write(|db| db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM"))?;
        self.empty_wal().map(drop)
    }

    pub(super) fn is_shrinkable(&self) -> Result<bool> {
        Ok(self.number("PRAGMA auto_vacuum", [])? != 0)
    }
}
