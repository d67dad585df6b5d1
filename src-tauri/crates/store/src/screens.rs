//! What each terminal last showed. With its scrollback that can be many megabytes, so it is stored in parts.

use reins_types::{Result, terminal::TerminalSize};

use super::{Db, Json};

const PART_BYTES: usize = 128 << 10;

#[derive(Debug, PartialEq)]
pub struct LastScreen {
    pub size: TerminalSize,
    /// Draws the scrollback and the screen.
    pub snapshot: Vec<u8>,
    pub code: Option<i32>,
}

impl Db {
    /// For [`Db::in_background`].
    pub fn last_screen(&self, session: &str) -> Result<Option<LastScreen>> {
        let _storing = self.shared.storing_screen.lock();
        let sql = "SELECT size, snapshot, code, version FROM screens WHERE session = ?";
        let stored: Option<(_, Vec<u8>, _, i64)> = self.one(sql, [session], |row| row.try_into())?;
        let Some((Json(size), mut snapshot, code, version)) = stored else { return Ok(None) };
        let sql = "SELECT bytes FROM screen_parts WHERE session = ? AND version = ? ORDER BY number";
        for part in self.all(sql, (session, version), |row| row.get::<_, Vec<u8>>(0))? {
            snapshot.extend(part);
        }
        Ok(Some(LastScreen { size, snapshot, code }))
    }

    /// For [`Db::in_background`]. Calls take turns and `capture` runs in its own, so an older screen never replaces
    /// a newer one. The old screen stays whole until the new one is. Returns its size in bytes.
    pub fn put_last_screen(&self, session: &str, capture: impl FnOnce() -> LastScreen) -> Result<usize> {
        let _storing = self.shared.storing_screen.lock();
        let screen = capture();
        let sql = "SELECT coalesce(max(version), 0) + 1 FROM (
                       SELECT version FROM screens WHERE session = ?1
                       UNION ALL SELECT version FROM screen_parts WHERE session = ?1)";
        let version = self.number(sql, [session])?;
        let mut parts = (0u32..).zip(screen.snapshot.chunks(PART_BYTES));
        while self.write_slice(|| {
            if let Some((number, bytes)) = parts.next() {
                self.execute(
                    "INSERT INTO screen_parts VALUES (?, ?, ?, ?)",
                    (session, version, number, bytes),
                )?;
                return Ok(true);
            }
            let row = (session, Json(screen.size), screen.code, version);
            self.execute("INSERT OR REPLACE INTO screens VALUES (?, ?, ?, x'', ?)", row)?;
            Ok(false)
        })? {}
        let sql = "DELETE FROM screen_parts
                   WHERE rowid = (SELECT rowid FROM screen_parts WHERE session = ? AND version < ? LIMIT 1)";
        while self.write_slice(|| Ok(self.changes(sql, (session, version))? > 0))? {}
        Ok(screen.snapshot.len())
    }

    /// Its parts are deleted when the next screen is stored, or with the session.
    pub fn remove_last_screen(&self, session: &str) -> Result<()> {
        self.execute("DELETE FROM screens WHERE session = ?", [session])
    }
}
