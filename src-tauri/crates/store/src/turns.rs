//! Stored turns, of chats and terminals alike.

use reins_types::{
    ErrorCode, Result,
    chat::{TurnOutcome, Usage},
    session::Timestamp,
    turn::{Turn, TurnFiles, VendorIds},
};
use rusqlite::Row;

use super::{Db, Json};

impl Db {
    pub fn begin_turn(
        &self,
        session: &str,
        number: u32,
        message: Option<&str>,
        first_item: u32,
        at: Timestamp,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO turns (session, number, message, first_item, started) VALUES (?, ?, ?, ?, ?)",
            (session, number, message, first_item, at),
        )
    }

    /// `end_item` is the position after the turn's last item.
    pub fn end_turn(
        &self,
        session: &str,
        number: u32,
        end_item: u32,
        outcome: &TurnOutcome,
        at: Timestamp,
    ) -> Result<()> {
        self.execute(
            "UPDATE turns SET end_item = ?, outcome = ?, ended = ? WHERE session = ? AND number = ?",
            (end_item, Json(outcome), at, session, number),
        )
    }

    /// `None` keeps the id that is stored.
    pub fn set_turn_ids(
        &self,
        session: &str,
        number: u32,
        start: Option<&str>,
        end: Option<&str>,
    ) -> Result<()> {
        self.execute(
            "UPDATE turns SET vendor_start = coalesce(?, vendor_start), vendor_end = coalesce(?, vendor_end)
             WHERE session = ? AND number = ?",
            (start, end, session, number),
        )
    }

    pub fn set_turn_usage(&self, session: &str, number: u32, usage: &Usage) -> Result<()> {
        let values = (Json(usage), session, number);
        self.atomically(|| {
            self.execute(
                "UPDATE turns SET usage = ? WHERE session = ? AND number = ?",
                (&values.0, session, number),
            )?;
            self.execute(
                "INSERT OR REPLACE INTO spending
                 SELECT session, number, started, record ->> '$.session.agent', tasks.id,
                        coalesce(task ->> 'name', sessions.project), ?
                 FROM turns JOIN sessions ON sessions.id = session
                 LEFT JOIN tasks ON tasks.id = record ->> '$.session.task'
                 WHERE session = ? AND number = ? AND started IS NOT NULL",
                values,
            )
        })
    }

    /// Adds tokens to the session's latest turn, if it has had one.
    pub fn add_to_last_turn(&self, session: &str, more: &Usage) -> Result<()> {
        let Some(turn) = self.last_turn(session)? else { return Ok(()) };
        let mut usage = turn.usage.unwrap_or_default();
        usage.input_tokens = usage.input_tokens.saturating_add(more.input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(more.output_tokens);
        self.set_turn_usage(session, turn.number, &usage)
    }

    pub fn set_turn_conversation(&self, session: &str, number: u32, conversation: &str) -> Result<()> {
        self.execute(
            "UPDATE turns SET conversation = ? WHERE session = ? AND number = ?",
            (conversation, session, number),
        )
    }

    pub fn set_turn_planning(&self, session: &str, number: u32) -> Result<()> {
        self.execute("UPDATE turns SET planning = 1 WHERE session = ? AND number = ?", (session, number))
    }

    pub fn set_turn_checkpoint(&self, session: &str, number: u32, name: &str) -> Result<()> {
        self.execute(
            "UPDATE turns SET checkpoint = ? WHERE session = ? AND number = ?",
            (name, session, number),
        )
    }

    pub fn set_turn_files(&self, session: &str, number: u32, files: &TurnFiles) -> Result<()> {
        self.execute(
            "UPDATE turns SET files = ? WHERE session = ? AND number = ?",
            (Json(files), session, number),
        )
    }

    /// For a turn that was taken elsewhere.
    pub fn put_turn(&self, session: &str, turn: &Turn) -> Result<()> {
        let (outcome, usage, files) =
            (turn.outcome.as_ref().map(Json), turn.usage.as_ref().map(Json), turn.files.as_ref().map(Json));
        self.execute(
            "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                session,
                turn.number,
                &turn.message,
                turn.first_item,
                turn.end_item,
                turn.started,
                turn.ended,
                outcome,
                &turn.vendor_ids.start,
                &turn.vendor_ids.end,
                usage,
                &turn.checkpoint,
                files,
                &turn.conversation,
                turn.planning,
            ),
        )
    }

    pub fn turn(&self, session: &str, number: u32) -> Result<Turn> {
        self.one("SELECT * FROM turns WHERE session = ? AND number = ?", (session, number), read_turn)?
            .ok_or_else(|| ErrorCode::NotFound.with(format!("This session has no turn {number}.")))
    }

    pub fn last_turn(&self, session: &str) -> Result<Option<Turn>> {
        self.one("SELECT * FROM turns WHERE session = ? ORDER BY number DESC LIMIT 1", [session], read_turn)
    }

    /// Oldest first.
    pub fn turns(&self, session: &str) -> Result<Vec<Turn>> {
        self.all("SELECT * FROM turns WHERE session = ? ORDER BY number", [session], read_turn)
    }
}

fn read_turn(row: &Row) -> rusqlite::Result<Turn> {
    Ok(Turn {
        number: row.get("number")?,
        message: row.get("message")?,
        first_item: row.get("first_item")?,
        end_item: row.get("end_item")?,
        started: row.get("started")?,
        ended: row.get("ended")?,
        outcome: row.get::<_, Option<Json<_>>>("outcome")?.map(|json| json.0),
        vendor_ids: VendorIds { start: row.get("vendor_start")?, end: row.get("vendor_end")? },
        usage: row.get::<_, Option<Json<_>>>("usage")?.map(|json| json.0),
        checkpoint: row.get("checkpoint")?,
        files: row.get::<_, Option<Json<_>>>("files")?.map(|json| json.0),
        conversation: row.get("conversation")?,
        planning: row.get("planning")?,
    })
}
