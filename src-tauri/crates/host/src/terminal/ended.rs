//! A terminal whose program has ended costs no memory: its screen and scrollback wait in the database. A running
//! one is stored there too, a moment after its output, in case the host is killed.

use std::time::Duration;

use reins_store::LastScreen;
use reins_terminal::{Extent, MAX_PIECE, Screen, Terminal};
use reins_types::{Result, terminal::TerminalEvent};

use super::TerminalSession;
use crate::streams::StreamSender;

const STORE_AFTER: Duration = Duration::from_secs(1);
/// A long scrollback is stored less often, so that a busy terminal writes about this much in each such period.
const STORED_BYTES: usize = 32 << 10;
const STORE_WITHIN: Duration = Duration::from_secs(30);

impl TerminalSession {
    /// Never returns, and sleeps for as long as the program prints nothing.
    pub(super) async fn keep_storing<T>(&self, terminal: &Terminal) -> T {
        let (mut output, mut delay) = (terminal.output(), STORE_AFTER);
        while output.changed().await.is_ok() {
            tokio::time::sleep(delay).await;
            output.mark_unchanged();
            match self.write_screen(terminal).await {
                Ok(bytes) => delay = STORE_WITHIN.min(STORE_AFTER * (1 + bytes / STORED_BYTES) as u32),
                Err(error) => self.record.warn(Err(error)),
            }
        }
        std::future::pending().await
    }

    /// If the database does not take it, the screen stays in memory.
    pub(super) async fn store_screen(&self) -> Result<()> {
        let Some(run) = self.current.borrow().clone() else { return Ok(()) };
        self.write_screen(&run.terminal).await?;
        // Viewers already have the whole screen, so they are not notified.
        self.current.send_if_modified(|current| {
            *current = None;
            false
        });
        Ok(())
    }

    /// Returns its size in bytes.
    async fn write_screen(&self, terminal: &Terminal) -> Result<usize> {
        let (id, terminal) = (self.record.id().clone(), terminal.clone());
        self.context.db.in_background(move |db| db.put_last_screen(&id, || screen_of(&terminal))).await
    }

    pub(super) async fn show_ended(&self, stream_sender: &mut StreamSender) -> Option<()> {
        let LastScreen { size, snapshot, code } = self.last_screen().await;
        stream_sender.event(TerminalEvent::Snapshot { size, length: snapshot.len() as u32 }).await?;
        for piece in snapshot.chunks(MAX_PIECE) {
            stream_sender.bytes(piece).await?;
        }
        stream_sender.event(TerminalEvent::Exited { code }).await
    }

    /// At the size that a viewer has asked for. Blank if the program never ran.
    async fn last_screen(&self) -> LastScreen {
        let (context, id, asked) = (&self.context, self.record.id().clone(), *self.size.lock());
        let blank = || LastScreen { size: asked.unwrap_or_default(), snapshot: Vec::new(), code: None };
        let stored = context.db.in_background(move |db| db.last_screen(&id)).await;
        let stored = stored.inspect_err(|error| tracing::warn!("Terminal {}: {error}", self.record.id()));
        let last = stored.ok().flatten().unwrap_or_else(blank);
        let Some(size) = asked.filter(|size| *size != last.size) else { return last };
        let rewrap = move || {
            let mut screen = Screen::new(last.size);
            screen.feed(&last.snapshot);
            screen.resize(size);
            LastScreen { size: screen.size(), snapshot: screen.snapshot(Extent::Whole), ..last }
        };
        reins_process::spawn_blocking(rewrap).await.unwrap_or_else(|_| blank())
    }
}

fn screen_of(terminal: &Terminal) -> LastScreen {
    LastScreen { size: terminal.size(), snapshot: terminal.snapshot(), code: terminal.exit_code() }
}
