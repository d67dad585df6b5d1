//! The console's events that stand for signals.

use std::{
    io,
    task::{Context, Poll},
};

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

use crate::Signal;

pub(crate) type Listener = Box<dyn FnMut(&mut Context) -> Poll<Option<()>> + Send>;

pub(crate) fn listen(to: Signal) -> io::Result<Listener> {
    // Each event has a type of its own, and they share no trait.
    macro_rules! listener {
        ($events:expr) => {{
            let mut events = $events;
            Box::new(move |context| events.poll_recv(context))
        }};
    }
    Ok(match to {
        Signal::Hangup => listener!(ctrl_close()?),
        Signal::Interrupt => listener!(ctrl_c()?),
        Signal::Quit => listener!(ctrl_break()?),
        Signal::Terminate => listener!(ctrl_shutdown()?),
    })
}

/// Windows has no way to suspend a group of processes.
pub(crate) const fn suspend_group(_: u32) -> bool {
    false
}

pub(crate) const fn kill_group(_: u32) {}
