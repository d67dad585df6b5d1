//! The full-text index of the transcripts.
//!
//! It is a file of its own beside the database, since merging an index cannot be done in short slices and would
//! hold up other writes. Triggers note each changed item in `item_changes`, and the index catches up in batches.
//! Each batch leaves a new random stamp in both files. An index that lacks the database's stamp is missing, damaged or
//! from before a restored backup, and is built again.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use reins_types::{Error, Result, chat::Item, session::SessionId};
use rusqlite::{Connection, ErrorCode::*};

use super::{Db, UNWRITABLE, chats::read_item, explain, failure};

/// The text by which an item is found, if any.
pub type Words = fn(Item) -> Option<String>;

/// Changes to index at once. Fewer than this are left for the next search.
pub(super) const BATCH: u32 = 256;
/// Pages of the index to merge at once.
const MERGE_PAGES: u32 = 512;

const SCHEMA: &str = "
    PRAGMA auto_vacuum = FULL;
    CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
    );
    CREATE TABLE stamps (stamp INTEGER NOT NULL) STRICT;";

/// What can go wrong while both files are in use.
enum Fault {
    Database(Error),
    Index(rusqlite::Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Database(error)
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Index(error)
    }
}

impl Db {
    /// The session and position of each item that an FTS5 expression matches, newest first. For
    /// [`Db::in_background`].
    pub fn matching_items(&self, words: Words, expression: &str, most: u32) -> Result<Vec<(SessionId, u32)>> {
        self.with_index(|index| {
            while self.index_batch(index, words)? && !self.upkeep_is_stopped() {}
            let mut matches = index.prepare("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC")?;
            let (mut ids, mut found) = (matches.query([expression])?, Vec::new());
            while found.len() < most as usize
                && let Some(id) = ids.next()?
            {
                let sql = "SELECT session, position FROM items JOIN sessions ON sessions.id = session WHERE items.id = ?";
                found.extend(self.one(sql, [id.get::<_, i64>(0)?], |row| row.try_into())?);
            }
            Ok(found)
        })
    }

    pub(super) fn index_is_behind(&self) -> Result<bool> {
        let sql = "SELECT backlog > 0 OR EXISTS (SELECT 1 FROM item_changes LIMIT 1 OFFSET ? - 1) FROM search_index";
        Ok(self.number(sql, [BATCH])? != 0)
    }

    /// Indexes a batch, or else merges some of the index, which is what frees the space of deleted items. Returns
    /// whether there may be more to do.
    pub(super) fn update_index(&self, words: Words) -> Result<bool> {
        self.with_index(|index| {
            if self.index_batch(index, words)? {
                return Ok(true);
            }
            let before = index.total_changes();
            index.execute("INSERT INTO words (words, rank) VALUES ('merge', ?)", [MERGE_PAGES])?;
            // FTS5 documents this as the sign that it merged something.
            Ok(index.total_changes() - before >= 2)
        })
    }

    /// Returns whether more may be waiting.
    fn index_batch(&self, index: &Connection, words: Words) -> Result<bool, Fault> {
        let sql = "SELECT number, item FROM item_changes ORDER BY number LIMIT ?";
        let changes: Vec<(i64, i64)> = self.all(sql, [BATCH], |row| row.try_into())?;
        let sql =
            "SELECT id FROM items WHERE id <= (SELECT backlog FROM search_index) ORDER BY id DESC LIMIT ?";
        let backlog: Vec<i64> = self.all(sql, [BATCH], |row| row.get(0))?;
        if changes.is_empty() && self.number("SELECT backlog FROM search_index", [])? == 0 {
            return Ok(false);
        }

        let transaction = index.unchecked_transaction()?;
        // In rising order, or FTS5 would write a segment for each.
        let ids: BTreeSet<_> = changes.iter().map(|(_, id)| id).chain(&backlog).collect();
        for id in ids {
            // An item that cannot be read must not keep the others from being found.
            let sql = "SELECT position, parent, body FROM items WHERE id = ?";
            match self.one(sql, [id], |row| Ok(read_item(row).ok()))?.flatten().and_then(words) {
                Some(text) => index
                    .prepare_cached("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)")?
                    .execute((id, text))?,
                None => index.prepare_cached("DELETE FROM words WHERE rowid = ?")?.execute([id])?,
            };
        }
        // The old stamp stays, in case the host is killed before the database has the new one.
        let (old, new) = (self.stamp()?, self.number("SELECT random()", [])?);
        index.execute("DELETE FROM stamps", [])?;
        index.execute("INSERT INTO stamps VALUES (?), (?)", [old, new])?;
        transaction.commit()?;

        let last_change = changes.last().map_or(0, |(number, _)| *number);
        let backlog_left = backlog.get(BATCH as usize - 1).map_or(0, |id| id - 1);
        self.atomically(|| {
            self.execute("DELETE FROM item_changes WHERE number <= ?", [last_change])?;
            self.execute("UPDATE search_index SET stamp = ?, backlog = ?", [new, backlog_left])
        })?;
        Ok(changes.len() == BATCH as usize || backlog_left > 0)
    }

    fn stamp(&self) -> Result<i64> {
        self.number("SELECT stamp FROM search_index", [])
    }

    fn with_index<T>(&self, work: impl Fn(&Connection) -> Result<T, Fault>) -> Result<T> {
        let _using = self.shared.using_index.lock();
        let path = index_path(&self.shared.path);
        let first_try =
            self.matching_index(&path).and_then(|index| index.map(|index| work(&index)).transpose());
        let outcome = match first_try {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => self.new_index(&path).and_then(|index| work(&index)),
            Err(Fault::Index(error))
                if matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase)) =>
            {
                self.new_index(&path).and_then(|index| work(&index))
            }
            Err(fault) => Err(fault),
        };
        outcome.map_err(|fault| match fault {
            Fault::Database(error) => error,
            Fault::Index(error) => explain(&path, &error),
        })
    }

    /// `None` unless the file is there, and is this database's index.
    fn matching_index(&self, path: &Path) -> Result<Option<Connection>, Fault> {
        if !path.exists() {
            return Ok(None);
        }
        let index = Connection::open(path)?;
        let matches = index.table_exists(None, "stamps")?
            && index.prepare("SELECT 1 FROM stamps WHERE stamp = ?")?.exists([self.stamp()?])?;
        Ok(matches.then_some(index))
    }

    fn new_index(&self, path: &Path) -> Result<Connection, Fault> {
        let emptied = reins_process::files::append_to(path)
            .and_then(|_| std::fs::File::options().write(true).truncate(true).open(path));
        emptied.map_err(|error| failure(path, error, UNWRITABLE))?;
        self.execute(
            "UPDATE search_index SET stamp = random(), backlog = (SELECT coalesce(max(id), 0) FROM items)",
            [],
        )?;
        let index = Connection::open(path)?;
        index.execute_batch(SCHEMA)?;
        index.execute("INSERT INTO stamps VALUES (?)", [self.stamp()?])?;
        Ok(index)
    }
}

pub(super) fn index_path(database: &Path) -> PathBuf {
    database.with_file_name("search.db")
}
