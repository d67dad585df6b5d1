//! The full-text index of the transcripts.

use reins_types::{Result, chat::Item, session::SessionId};

use super::{Db, chats::read_item};

impl Db {
    /// Indexes up to `most` of the items that have changed, by the words given for each. Returns how many.
    pub fn index_items(&self, most: u32, words: impl Fn(Item) -> Option<String>) -> Result<u32> {
        self.atomically(|| {
            let ids: Vec<i64> = self.all("SELECT item FROM unindexed LIMIT ?", [most], |row| row.get(0))?;
            ids.into_iter().try_fold(0, |count, id| {
                let item =
                    self.one("SELECT position, parent, body FROM items WHERE id = ?", [id], read_item)?;
                if let Some(text) = item.and_then(&words) {
                    self.execute(
                        "INSERT OR REPLACE INTO item_words (rowid, text) VALUES (?, ?)",
                        (id, text),
                    )?;
                }
                self.execute("DELETE FROM unindexed WHERE item = ?", [id])?;
                Ok(count + 1)
            })
        })
    }

    /// The session and position of each item that an FTS5 expression matches, newest first.
    pub fn matching_items(&self, expression: &str, most: u32) -> Result<Vec<(SessionId, u32)>> {
        self.all(
            "SELECT session, position FROM item_words JOIN items ON items.id = item_words.rowid
             WHERE item_words MATCH ? ORDER BY item_words.rowid DESC LIMIT ?",
            (expression, most),
            |row| row.try_into(),
        )
    }
}
