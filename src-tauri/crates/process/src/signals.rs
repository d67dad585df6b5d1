//! Being asked to end, by a key, a closed terminal or the system.

use std::{future::poll_fn, io, task::Poll};

use crate::os::signals::{Listener, listen};

/// With the numbers that POSIX gives them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    Hangup = 1,
    Interrupt = 2,
    Quit = 3,
    Terminate = 15,
}

impl Signal {
    /// The code that a shell reports for a program that this ended.
    pub fn exit_code(self) -> u8 {
        128 + self as u8
    }
}

pub struct Signals(Vec<(Signal, Listener)>);

impl Signals {
    /// From now on, these no longer end this process.
    pub fn listen(signals: &[Signal]) -> io::Result<Self> {
        signals.iter().map(|&signal| Ok((signal, listen(signal)?))).collect::<io::Result<_>>().map(Self)
    }

    /// Cancel-safe.
    pub async fn next(&mut self) -> Signal {
        poll_fn(|context| {
            let mut listeners = self.0.iter_mut();
            let raised = listeners.find_map(|(signal, poll)| poll(context).is_ready().then_some(*signal));
            raised.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}
