//! Signals, as the system sends them.

use std::{
    io,
    task::{Context, Poll},
};

use rustix::process::{Pid, kill_process_group};
use tokio::signal::unix::{SignalKind, signal};

use crate::Signal;

pub(crate) type Listener = Box<dyn FnMut(&mut Context) -> Poll<Option<()>> + Send>;

pub(crate) fn listen(to: Signal) -> io::Result<Listener> {
    let mut signal = signal(SignalKind::from_raw(to as i32))?;
    Ok(Box::new(move |context| signal.poll_recv(context)))
}

/// Suspends the process group that `leader` leads, and says whether it could.
pub(crate) fn suspend_group(leader: u32) -> bool {
    signal_group(leader, rustix::process::Signal::STOP)
}

pub(crate) fn kill_group(leader: u32) {
    signal_group(leader, rustix::process::Signal::KILL);
}

fn signal_group(leader: u32, signal: rustix::process::Signal) -> bool {
    Pid::from_raw(leader.cast_signed()).is_some_and(|leader| kill_process_group(leader, signal).is_ok())
}
