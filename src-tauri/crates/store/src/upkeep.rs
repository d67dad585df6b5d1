//! Housekeeping that nobody waits for: deleting removed sessions and old decisions, indexing, checkpoints of the
//! write-ahead log (WAL), and giving disk space back. Writes ask for it, so an idle host has none. All that is left
//! to do can be read from the database, so the next host finishes what a killed one began.

use std::{
    sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use reins_types::{Result, session::Timestamp};
use tokio::sync::Notify;

use super::{Db, Words, search::BATCH};

/// A WAL of this many pages is copied into the database. It is SQLite's own default.
const CHECKPOINT_AT: i32 = 1000;
/// The WAL starts again only if nothing was written during a checkpoint. At this size, writers wait until it does.
const RESTART_AT: i32 = 16_000;
/// Fewer free pages than this are kept for the next writes, unless a session was removed.
const SHRINK_AT: i64 = 4096;
/// A reader keeps the WAL in use. This is how often, and how many times, upkeep looks whether it has finished.
const READER_WAIT: (Duration, u32) = (Duration::from_millis(50), 100);

#[derive(Default)]
pub(super) struct Signals {
    requested: Notify,
    stopped: AtomicBool,
    wal_pages: AtomicI32,
    item_changes: AtomicU32,
}

impl Signals {
    pub(super) fn wal_grew_to(&self, pages: i32) {
        self.wal_pages.store(pages, Relaxed);
        if pages >= CHECKPOINT_AT {
            self.requested.notify_one();
        }
    }
}

impl Db {
    /// Returns when there may be upkeep to do, which there is after opening.
    pub async fn upkeep_requested(&self) {
        self.shared.upkeep.requested.notified().await;
    }

    /// Does all that is due, for [`Db::in_background`]. A job that fails does not keep the others from running.
    pub fn upkeep(&self, now: Timestamp, words: Words) -> Result<()> {
        let removing = self.number("SELECT EXISTS (SELECT 1 FROM removed_sessions)", [])? != 0;
        let mut outcome = self.repeat(|| self.delete_removed_rows()).and(self.drop_old_decisions(now));
        if removing || self.index_is_behind()? {
            outcome = outcome.and(self.repeat(|| self.update_index(words)));
        }
        if removing || self.free_pages()? >= SHRINK_AT {
            outcome = outcome.and(self.shrink());
        }
        outcome
    }

    /// Makes upkeep return after its present slice, now and from now on.
    pub fn stop_upkeep(&self) {
        self.shared.upkeep.stopped.store(true, Relaxed);
        self.request_upkeep();
    }

    pub fn upkeep_is_stopped(&self) -> bool {
        self.shared.upkeep.stopped.load(Relaxed)
    }

    pub(super) fn request_upkeep(&self) {
        self.shared.upkeep.requested.notify_one();
    }

    pub(super) fn item_changed(&self) {
        if self.shared.upkeep.item_changes.fetch_add(1, Relaxed) % BATCH == BATCH - 1 {
            self.request_upkeep();
        }
    }

    /// Runs `step` for as long as it says that there is more to do.
    fn repeat(&self, step: impl Fn() -> Result<bool>) -> Result<()> {
        while !self.upkeep_is_stopped() {
            self.checkpoint_if_due()?;
            // On a full disk, a checkpoint lets the WAL use its own space again.
            if !step().or_else(|_| self.checkpoint().and_then(|_| step()))? {
                break;
            }
        }
        Ok(())
    }

    fn free_pages(&self) -> Result<i64> {
        if self.is_shrinkable()? { self.number("PRAGMA freelist_count", []) } else { Ok(0) }
    }

    fn shrink(&self) -> Result<()> {
        let free_some = || {
            // SQLite frees a page for each row that is read.
            self.all("PRAGMA incremental_vacuum(8)", [], |_| Ok(()))?;
            Ok(self.free_pages()? > 0)
        };
        self.repeat(|| self.write_slice(free_some))?;
        // The file is cut short by the checkpoint.
        let (pause, times) = READER_WAIT;
        for _ in 0..times {
            if self.upkeep_is_stopped() || self.empty_wal()? {
                break;
            }
            std::thread::sleep(pause);
        }
        Ok(())
    }

    pub(super) fn checkpoint_if_due(&self) -> Result<()> {
        match self.shared.upkeep.wal_pages.swap(0, Relaxed) {
            RESTART_AT.. => self.empty_wal().map(drop),
            CHECKPOINT_AT.. => self.checkpoint().map(drop),
            _ => Ok(()),
        }
    }

    /// Copies the WAL into the database while others go on writing. Returns whether readers let it copy all.
    fn checkpoint(&self) -> Result<bool> {
        let (busy, pages, copied): (bool, i64, i64) =
            self.with(|db| db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.try_into()))?;
        Ok(!busy && pages == copied)
    }

    /// Writers wait only while what they wrote during the first checkpoint is copied. Returns whether it is empty.
    pub(super) fn empty_wal(&self) -> Result<bool> {
        if !self.checkpoint()? {
            return Ok(false);
        }
        self.write(|db| {
            // Waiting for a reader here would make every writer wait too.
            let patience = db.query_row("PRAGMA busy_timeout", [], |row| row.get::<_, u32>(0))?;
            db.busy_timeout(Duration::ZERO)?;
            let busy = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            db.busy_timeout(Duration::from_millis(patience.into()))?;
            Ok(!busy?)
        })
    }
}
