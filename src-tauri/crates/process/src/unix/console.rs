//! The terminal that this process itself runs in.

use std::{io, time::Duration};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    stdio,
    termios::{self, OptionalActions, QueueSelector, Termios},
};
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::InputMode;

/// Columns and rows.
pub fn size() -> Option<(u16, u16)> {
    let size = termios::tcgetwinsize(stdio::stdout()).ok()?;
    (size.ws_col > 0 && size.ws_row > 0).then_some((size.ws_col, size.ws_row))
}

pub fn discard_input() {
    termios::tcflush(stdio::stdin(), QueueSelector::IFlush).ok();
}

/// What the terminal sends within that time, if anything.
pub fn read_within(time: Duration, buffer: &mut [u8]) -> Option<&[u8]> {
    let time = Timespec::try_from(time).ok()?;
    poll(&mut [PollFd::new(&stdio::stdin(), PollFlags::IN)], Some(&time)).ok().filter(|ready| *ready == 1)?;
    let length = rustix::io::read(stdio::stdin(), &mut *buffer).ok().filter(|length| *length > 0)?;
    Some(&buffer[..length])
}

pub struct Resizes(Signal);

impl Resizes {
    pub fn listen() -> io::Result<Self> {
        signal(SignalKind::window_change()).map(Self)
    }

    /// Cancel-safe.
    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}

/// Keys arrive one by one, unseen, for as long as this exists.
pub struct RawMode(Termios);

impl RawMode {
    /// `None` if standard input is no terminal.
    pub fn enter() -> io::Result<Option<Self>> {
        let Ok(before) = termios::tcgetattr(stdio::stdin()) else { return Ok(None) };
        let mode = Self(before);
        mode.set(InputMode::Raw, OptionalActions::Now)?;
        Ok(Some(mode))
    }

    /// Lets the terminal edit and echo whole lines, or makes it raw again. Unread input is dropped, since it may
    /// be mouse and focus reports, which would pass for typing.
    pub fn switch_to(&self, mode: InputMode) {
        self.set(mode, OptionalActions::Flush).ok();
    }

    fn set(&self, mode: InputMode, when: OptionalActions) -> io::Result<()> {
        let mut modes = self.0.clone();
        if mode == InputMode::Raw {
            modes.make_raw();
        }
        Ok(termios::tcsetattr(stdio::stdin(), when, &modes)?)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        self.switch_to(InputMode::Lines);
    }
}
