//! Standard output as a view of a terminal. Whatever the program changed in the user's own terminal is put back
//! when this is dropped. A pipe gets the bytes, without the writes to the clipboard.

use std::io::{self, IsTerminal, Write};

use reins_terminal::{Clipboard, ClipboardFilter, Extent, Screen};
use reins_types::terminal::TerminalSize;

const KEEP_TITLE: &[u8] = b"\x1b[22;2t";
const RESTORE_TITLE: &[u8] = b"\x1b[23;2t";
const SHIFT_ENTER: [&[u8]; 2] = [b"\x1b[13;2u", b"\x1b[27;2;13~"];

pub fn size() -> Option<TerminalSize> {
    reins_process::console::size().map(|(cols, rows)| TerminalSize { cols, rows })
}

#[derive(Default)]
pub struct Display {
    /// What the user's terminal now shows. Absent for a pipe, and before the first snapshot.
    shown: Option<Screen>,
    clipboard: Clipboard,
    /// A pipe often ends in a terminal, as with `| tee`.
    for_pipe: ClipboardFilter,
    snapshots: usize,
    hinting: bool,
    /// Something else has the screen. Output is followed, and not drawn.
    covered: bool,
}

impl Display {
    /// Leaves a line in the user's scrollback, ahead of the first snapshot.
    pub fn say(&self, line: &str) -> io::Result<()> {
        if io::stdout().is_terminal() { write(format!("{line}\r").as_bytes()) } else { Ok(()) }
    }

    /// Makes room for a snapshot. The user's own scrollback is kept.
    pub fn reset(&mut self, to: TerminalSize) -> io::Result<()> {
        self.snapshots += 1;
        self.for_pipe = ClipboardFilter::default();
        if !io::stdout().is_terminal() {
            return Ok(());
        }
        let leave = match self.shown.replace(Screen::new(to)) {
            _ if self.covered => return Ok(()),
            Some(mut shown) => shown.undo(),
            None => [KEEP_TITLE, &b"\n".repeat(size().unwrap_or(to).rows.into())].concat(),
        };
        write(&[&leave[..], b"\x1b[H\x1b[J"].concat())
    }

    pub fn draw(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(shown) = &mut self.shown else { return write(&self.for_pipe.strip(bytes)) };
        if let Some(copy) = self.clipboard.find(bytes) {
            write(&copy)?;
        }
        let bytes = shown.feed(bytes).for_viewers;
        if self.covered { Ok(()) } else { write(bytes) }
    }

    /// The keys as the program is to get them. Some terminals send a sequence for Shift+Enter unasked.
    pub fn typed(&mut self, keys: Vec<u8>) -> Vec<u8> {
        self.clipboard.typed(&keys);
        let is_plain = self.shown.as_ref().is_some_and(|shown| !shown.takes_extended_keys());
        if is_plain && SHIFT_ENTER.contains(&&keys[..]) { vec![b'\n'] } else { keys }
    }

    /// Clears the screen and resets the terminal's modes, so that a request or a notice can be shown.
    pub fn cover(&mut self) -> io::Result<()> {
        let Some(shown) = self.shown.as_ref().filter(|_| !self.covered) else { return Ok(()) };
        let mut copy = Screen::new(shown.size());
        copy.feed(&shown.snapshot(Extent::ScreenOnly));
        (self.covered, self.hinting) = (true, false);
        write(&[&copy.undo()[..], b"\x1b[H\x1b[J"].concat())
    }

    pub fn uncover(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.covered) { self.redraw() } else { Ok(()) }
    }

    pub fn resize(&mut self, to: TerminalSize) {
        if let Some(shown) = &mut self.shown {
            shown.resize(to);
        }
    }

    /// Whether another viewer has given the terminal a size of its own.
    pub fn has_another_size(&self) -> bool {
        self.shown.as_ref().zip(size()).is_some_and(|(shown, size)| shown.size() != size)
    }

    pub fn has_begun(&self) -> bool {
        self.snapshots > 0
    }

    /// Whether a pipe was given a redrawn screen in place of some output.
    pub fn skipped(&self) -> bool {
        self.shown.is_none() && self.snapshots > 1
    }

    /// Lays a few words over the top right corner.
    pub fn show_hint(&mut self, hint: &str) -> io::Result<()> {
        let Some(shown) = self.shown.as_ref().filter(|_| !self.covered) else { return Ok(()) };
        let Some(column) = usize::from(shown.size().cols).checked_sub(hint.chars().count() + 2) else {
            return Ok(());
        };
        self.hinting = true;
        write(format!("\x1b7\x1b[1;{column}H\x1b[0;7m {hint} \x1b8").as_bytes())
    }

    pub fn hide_hint(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.hinting) { self.redraw() } else { Ok(()) }
    }

    fn redraw(&mut self) -> io::Result<()> {
        let Some(shown) = &self.shown else { return Ok(()) };
        let (size, picture) = (shown.size(), shown.snapshot(Extent::ScreenOnly));
        self.reset(size)?;
        self.draw(&picture)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.hide_hint().ok();
        if let Some(shown) = &mut self.shown {
            write(&[&shown.undo(), RESTORE_TITLE].concat()).ok();
        }
    }
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}
