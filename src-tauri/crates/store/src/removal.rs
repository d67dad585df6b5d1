//! Removing a session. Its own row goes at once, which hides all that is stored of it; upkeep deletes the rest.

use reins_types::Result;

use super::Db;

/// Each deletes one row. A table that is missing here would keep a removed session's rows for ever.
pub(super) const DELETE_ONE_ROW: [&str; 8] = [
    "DELETE FROM items WHERE id = (SELECT id FROM items WHERE session = ?1 ORDER BY position DESC LIMIT 1)",
    "DELETE FROM images WHERE rowid = (SELECT rowid FROM images WHERE session = ?1 LIMIT 1)",
    "DELETE FROM screen_parts WHERE rowid = (SELECT rowid FROM screen_parts WHERE session = ?1 LIMIT 1)",
    "DELETE FROM turns WHERE session = ?1 AND number = (SELECT max(number) FROM turns WHERE session = ?1)",
    "DELETE FROM rewinds WHERE session = ?1",
    "DELETE FROM screens WHERE session = ?1",
    "DELETE FROM chats WHERE session = ?1",
    "DELETE FROM drafts WHERE session = ?1",
];

impl Db {
    /// Not for use inside [`Db::atomically`].
    pub fn remove_session(&self, id: &str) -> Result<()> {
        // With foreign keys on, SQLite would delete all of its rows here and now.
        let _writing = self.shared.writing.lock();
        self.with(|db| db.pragma_update(None, "foreign_keys", false))?;
        let removed = self.atomically(|| {
            self.execute("DELETE FROM sessions WHERE id = ?", [id])?;
            self.execute("INSERT OR IGNORE INTO removed_sessions VALUES (?)", [id])
        });
        self.with(|db| db.pragma_update(None, "foreign_keys", true))?;
        self.request_upkeep();
        removed
    }

    /// Deletes some rows of a removed session. Returns whether there was one.
    pub(super) fn delete_removed_rows(&self) -> Result<bool> {
        let next = self.one("SELECT id FROM removed_sessions LIMIT 1", [], |row| row.get::<_, String>(0))?;
        let Some(id) = next else { return Ok(false) };
        self.write_slice(|| {
            for sql in DELETE_ONE_ROW {
                if self.changes(sql, [&id])? > 0 {
                    return Ok(true);
                }
            }
            self.execute("DELETE FROM removed_sessions WHERE id = ?", [&id])?;
            Ok(false)
        })?;
        Ok(true)
    }
}
