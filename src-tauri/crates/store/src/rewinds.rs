//! Rewinds, and the copy of a chat that a fork starts with.

use std::collections::HashSet;

use reins_types::{Result, agent::Origin, rewind::Span};
use serde::{Deserialize, Serialize};

use super::{Db, Fact, Json, json_column};

/// A rewind, or the undoing of one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredRewind {
    /// Counts from 1 in each session.
    pub number: u32,
    /// The number of the session's last turn at the time.
    pub after_turn: u32,
    pub summary: String,
    pub can_undo: bool,
    /// The name of the checkpoint that holds what it did to files.
    pub checkpoint: Option<String>,
    /// The conversation as it was before, if this changed it.
    pub chat: Option<ChatPlace>,
    /// The text that it put into the draft.
    pub returned: Option<String>,
}

/// Where a chat's conversation stands. A rewind deletes nothing, so it only moves a chat from one place to another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChatPlace {
    pub rewound: Vec<Span>,
    /// How many items the transcript has.
    pub items: u32,
    pub conversation: Option<String>,
    pub origin: Option<Origin>,
    #[serde(default)]
    pub planning: bool,
}

impl Db {
    /// Oldest first.
    pub fn rewinds(&self, session: &str) -> Result<Vec<StoredRewind>> {
        self.all("SELECT record FROM rewinds WHERE session = ? ORDER BY number", [session], json_column)
    }

    pub fn put_rewind(&self, session: &str, rewind: &StoredRewind) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO rewinds VALUES (?, ?, ?)",
            (session, rewind.number, Json(rewind)),
        )
    }

    /// The names of all that a session or an unfinished rewind still refers to. For [`Db::in_background`].
    pub fn checkpoints(&self) -> Result<HashSet<String>> {
        let sql = "SELECT name FROM (
                       SELECT session, checkpoint AS name FROM turns
                       UNION ALL SELECT session, record ->> 'checkpoint' FROM rewinds
                   ) JOIN sessions ON sessions.id = session WHERE name IS NOT NULL
                   UNION ALL SELECT work.value ->> 'checkpoint' FROM facts, json_each(facts.value) AS work
                   WHERE facts.name = ?";
        Ok(self.all(sql, [Fact::UnfinishedRewinds.name()], |row| row.get(0))?.into_iter().collect())
    }

    /// The agents' ids of the conversations that sessions have had in Reins. For [`Db::in_background`].
    pub fn conversations(&self) -> Result<HashSet<String>> {
        let sql = "SELECT id FROM (
                       SELECT record ->> '$.session.conversation' AS id FROM sessions
                       UNION SELECT conversation FROM turns WHERE started IS NOT NULL
                   ) WHERE id IS NOT NULL";
        Ok(self.all(sql, [], |row| row.get(0))?.into_iter().collect())
    }

    /// The positions of the person's messages, in order. For [`Db::in_background`].
    pub fn message_positions(&self, session: &str) -> Result<Vec<u32>> {
        let sql = r#"SELECT position FROM items WHERE session = ? AND parent IS NULL AND body GLOB '{"type":"user",*'
                     ORDER BY position"#;
        self.all(sql, [session], |row| row.get(0))
    }

    /// Copies the items before `end`, and all images. For [`Db::in_background`].
    pub fn copy_items(&self, from: &str, to: &str, end: u32) -> Result<()> {
        let item = "INSERT INTO items (session, position, parent, open, body)
                    SELECT ?, position, parent, open, body FROM items WHERE session = ? AND position = ?";
        let mut positions = 0..end;
        let mut next =
            || positions.next().map_or(Ok(false), |at| self.execute(item, (to, from, at)).map(|()| true));
        while self.write_slice(&mut next)? {}
        self.request_upkeep();
        let image =
            "INSERT INTO images SELECT ?, id, media_type, data FROM images WHERE session = ? AND id = ?";
        let ids: Vec<String> =
            self.all("SELECT id FROM images WHERE session = ?", [from], |row| row.get(0))?;
        ids.iter().try_for_each(|id| self.execute(image, (to, from, id)))
    }
}
