//! What each ended terminal last showed.

use reins_types::{Result, terminal::TerminalSize};

use super::{Db, Json};

pub struct LastScreen {
    pub size: TerminalSize,
    /// Draws the scrollback and the screen.
    pub snapshot: Vec<u8>,
    pub code: Option<i32>,
}

impl Db {
    pub fn last_screen(&self, session: &str) -> Result<Option<LastScreen>> {
        self.one("SELECT size, snapshot, code FROM screens WHERE session = ?", [session], |row| {
            Ok(LastScreen { size: super::json_column(row)?, snapshot: row.get(1)?, code: row.get(2)? })
        })
    }

    pub fn put_last_screen(&self, session: &str, screen: &LastScreen) -> Result<()> {
        let row = (session, Json(screen.size), screen.code, &screen.snapshot);
        self.execute("INSERT OR REPLACE INTO screens VALUES (?, ?, ?, ?)", row)
    }

    pub fn remove_last_screen(&self, session: &str) -> Result<()> {
        self.execute("DELETE FROM screens WHERE session = ?", [session])
    }
}
