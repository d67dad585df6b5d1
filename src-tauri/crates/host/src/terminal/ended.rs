//! A terminal whose program has ended costs no memory: its screen and scrollback wait in the database.

use reins_terminal::{Extent, MAX_PIECE, Screen};
use reins_types::{Result, terminal::TerminalEvent};

use super::TerminalSession;
use crate::{connection::Outlet, db::LastScreen};

impl TerminalSession {
    /// If the database does not take it, the screen stays in memory.
    pub(super) fn put_away(&self) -> Result<()> {
        let Some(run) = self.current.borrow().clone() else { return Ok(()) };
        let terminal = &run.terminal;
        let screen =
            LastScreen { size: terminal.size(), snapshot: terminal.snapshot(), code: terminal.exit_code() };
        self.entry.services.db.put_last_screen(&self.entry.id, &screen)?;
        // Those who are watching have it all already, so they are not told.
        self.current.send_if_modified(|current| {
            *current = None;
            false
        });
        Ok(())
    }

    pub(super) async fn show_ended(&self, outlet: &mut Outlet) -> Option<()> {
        let LastScreen { size, snapshot, code } = self.last_screen().await;
        outlet.event(TerminalEvent::Snapshot { size, length: snapshot.len() as u32 }).await?;
        for piece in snapshot.chunks(MAX_PIECE) {
            outlet.bytes(piece).await?;
        }
        outlet.event(TerminalEvent::Exited { code }).await
    }

    /// At the size that a viewer has asked for. Blank if the program never ran, or the host was killed under it.
    async fn last_screen(&self) -> LastScreen {
        let (services, id, asked) = (&self.entry.services, &self.entry.id, *self.size.lock());
        let blank = || LastScreen { size: asked.unwrap_or_default(), snapshot: Vec::new(), code: None };
        let stored =
            services.db.last_screen(id).inspect_err(|error| tracing::warn!("Terminal {id}: {error}"));
        let last = stored.ok().flatten().unwrap_or_else(blank);
        let Some(size) = asked.filter(|size| *size != last.size) else { return last };
        let rewrap = move || {
            let mut screen = Screen::new(last.size);
            screen.feed(&last.snapshot);
            screen.resize(size);
            LastScreen { size: screen.size(), snapshot: screen.snapshot(Extent::Whole), ..last }
        };
        tokio::task::spawn_blocking(rewrap).await.unwrap_or_else(|_| blank())
    }
}
