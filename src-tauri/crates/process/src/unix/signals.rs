//! Signals, as the system sends them.

use std::{
    io,
    task::{Context, Poll},
};

use tokio::signal::unix::{SignalKind, signal};

use crate::Signal;

pub(crate) type Listener = Box<dyn FnMut(&mut Context) -> Poll<Option<()>> + Send>;

pub(crate) fn listen(to: Signal) -> io::Result<Listener> {
    let mut signal = signal(SignalKind::from_raw(to as i32))?;
    Ok(Box::new(move |context| signal.poll_recv(context)))
}
