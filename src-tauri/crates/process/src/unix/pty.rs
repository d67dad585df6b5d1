//! A program on a pseudo-terminal, read and written without blocking or threads.

use std::{
    io,
    os::fd::{BorrowedFd, OwnedFd},
};

use portable_pty::{PtySize, native_pty_system};
use rustix::{
    fs::{Mode, OFlags},
    io::Errno,
    termios::{self, InputModes, OptionalActions, Winsize},
};
use tokio::io::{Interest, unix::AsyncFd};

use super::start::supervised;
use crate::{Spec, Tree};

/// The host's end of the terminal.
#[derive(Debug)]
pub struct Pty(AsyncFd<OwnedFd>);

/// Starts a program as the leader of a new terminal's session. Call it inside a tokio runtime.
pub fn spawn_pty(spec: &Spec, cols: u16, rows: u16) -> io::Result<(Pty, Tree)> {
    let pair = native_pty_system()
        .openpty(PtySize { rows, cols, ..PtySize::default() })
        .map_err(|error| io::Error::other(format!("Could not open a terminal: {error}.")))?;
    let (Some(master), Some(name)) = (pair.master.as_raw_fd(), pair.master.tty_name()) else {
        return Err(io::Error::other("Could not open a terminal: it has no device."));
    };
    // The library's own writer blocks, and types a newline when dropped, which could answer a prompt.
    // SAFETY: `pair` keeps the descriptor open until this function returns.
    let master = unsafe { BorrowedFd::borrow_raw(master) }.try_clone_to_owned()?;
    rustix::io::ioctl_fionbio(&master, true)?;
    let slave = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    // Without this, Backspace at a plain prompt erases one byte of a character.
    let mut modes = termios::tcgetattr(&slave)?;
    modes.input_modes |= InputModes::IUTF8;
    termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;

    // SAFETY: an `OwnedFd` stays open, and the same, until it is dropped.
    let pty = Pty(unsafe { AsyncFd::register(master) }?);
    let (child, control) =
        supervised(spec, [slave.try_clone()?.into(), slave.try_clone()?.into(), slave.into()])?;
    Ok((pty, Tree::of_child(child, control)))
}

impl Pty {
    /// Zero once no process has the terminal open and all of its output has been read. Cancel-safe.
    pub async fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.async_io(Interest::READABLE, |_| self.read_now(buffer)).await
    }

    /// Fails with `WouldBlock` where [`read`](Self::read) would wait.
    pub fn read_now(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match rustix::io::read(&self.0, buffer) {
            Err(Errno::IO) => Ok(0),
            read => Ok(read?),
        }
    }

    /// Resolves when [`write_now`](Self::write_now) is worth trying again. Cancel-safe.
    pub async fn writable(&self) -> io::Result<()> {
        let mut guard = self.0.writable().await?;
        if guard.ready().is_write_closed() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        guard.clear_ready();
        Ok(())
    }

    /// Writes as much as the terminal has room for, and fails with `WouldBlock` if that is nothing.
    pub fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(&self.0, bytes)?)
    }

    pub fn resize(&self, cols: u16, rows: u16) -> io::Result<()> {
        Ok(termios::tcsetwinsize(
            &self.0,
            Winsize { ws_row: rows, ws_col: cols, ws_xpixel: 0, ws_ypixel: 0 },
        )?)
    }
}
