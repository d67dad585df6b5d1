//! The monitor's end of the socket to the host, and the calls that wait there for an answer. A call that waits is
//! only an entry in a table, so it holds up no thread.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    sync::atomic::{AtomicBool, Ordering},
};

use parking_lot::Mutex;
use rustix::{
    event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll},
    io::Errno,
};

use super::filter::{Listener, Notification};
use crate::{
    Answer, FromMonitor, ToMonitor,
    decide::{Answers, Question},
    protocol::line,
};

/// How often the calls that wait are checked for a caller that has died.
const CHECK_WAITING: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
const HOST_GONE: &str = "Reins is not running, so nobody can allow this.";

/// A trapped call, with the answers that it has had so far.
pub struct Held {
    pub call: Notification,
    pub answers: Answers,
}

pub struct Host {
    socket: UnixStream,
    /// What has been read of the next message. Held while messages are acted on, which keeps them in order.
    unread: Mutex<Vec<u8>>,
    writing: Mutex<()>,
    gone: AtomicBool,
    asks: Mutex<Asks>,
    /// Wakes `wait` when there is a new call to check on.
    asked: OwnedFd,
}

#[derive(Default)]
struct Asks {
    last_id: u64,
    /// Each question, and the calls that wait for its answer.
    open: BTreeMap<u64, (Question, Vec<Held>)>,
}

impl Host {
    pub fn new(socket: UnixStream) -> io::Result<Self> {
        let asked = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let (unread, writing, gone, asks) = Default::default();
        Ok(Self { socket, unread, writing, gone, asks, asked })
    }

    pub fn send(&self, message: &FromMonitor) {
        let _one_at_a_time = self.writing.lock();
        // If the host has gone, `read` finds that out.
        let _ = (&self.socket).write_all(&line(message));
    }

    pub fn is_gone(&self) -> bool {
        self.gone.load(Ordering::Acquire)
    }

    /// Returns when there may be something to `read`, or to `withdraw`.
    pub fn wait(&self) {
        let timeout = (!self.asks.lock().open.is_empty()).then_some(&CHECK_WAITING);
        let _ = poll(
            &mut [PollFd::new(&self.socket, PollFlags::IN), PollFd::new(&self.asked, PollFlags::IN)],
            timeout,
        );
        let _ = rustix::io::read(&self.asked, &mut [0; 8]);
    }

    /// Takes in all that the host has sent so far, and returns the calls that now have their answer.
    pub fn read(&self, mut apply: impl FnMut(ToMonitor)) -> Vec<Held> {
        let (mut unread, mut answered) = (self.unread.lock(), Vec::new());
        let mut buffer = [0; 4096];
        while !self.is_gone() {
            match rustix::net::recv(&self.socket, &mut buffer, rustix::net::RecvFlags::DONTWAIT) {
                Ok((length @ 1.., _)) => unread.extend(&buffer[..length]),
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Ok(_) | Err(_) => self.gone.store(true, Ordering::Release),
            }
        }
        if let Some(end) = unread.iter().rposition(|byte| *byte == b'\n') {
            let rest = unread.split_off(end + 1);
            let lines = std::mem::replace(&mut *unread, rest);
            for line in lines[..end].split(|byte| *byte == b'\n') {
                match serde_json::from_slice(line) {
                    Ok(ToMonitor::Answer { id, answer }) => {
                        // Under one lock, so that a call with the same question finds it open or answered.
                        let mut asks = self.asks.lock();
                        let ask = asks.open.remove(&id).inspect(|(question, _)| question.remember(&answer));
                        answered.extend(ask.into_iter().flat_map(|ask| with_answer(ask, answer.clone())));
                    }
                    Ok(message) => apply(message),
                    Err(_) => self.gone.store(true, Ordering::Release),
                }
            }
        }
        if self.is_gone() {
            let open = std::mem::take(&mut self.asks.lock().open);
            answered.extend(open.into_values().flat_map(|ask| with_answer(ask, gone())));
        }
        answered
    }

    /// Calls that raise the same question share one request. With the host gone, the call comes back refused.
    pub fn ask(&self, question: Question, held: Held) -> Option<Held> {
        let mut asks = self.asks.lock();
        if let Some(answer) = self.is_gone().then(gone).or_else(|| question.answer_meanwhile()) {
            return with_answer((question, vec![held]), answer).next();
        }
        if let Some((_, waiting)) = asks.open.values_mut().find(|(open, _)| open.key == question.key) {
            waiting.push(held);
            return None;
        }
        asks.last_id += 1;
        let id = asks.last_id;
        self.send(&FromMonitor::Ask { id, attempt: question.attempt.clone() });
        asks.open.insert(id, (question, vec![held]));
        let _ = rustix::io::write(&self.asked, &1u64.to_ne_bytes());
        None
    }

    /// Takes back the requests that nothing waits for any more.
    pub fn withdraw(&self, listener: &Listener) {
        self.asks.lock().open.retain(|id, (_, waiting)| {
            waiting.retain(|held| listener.is_waiting(&held.call));
            if waiting.is_empty() {
                self.send(&FromMonitor::Withdrawn { id: *id });
            }
            !waiting.is_empty()
        });
    }
}

fn gone() -> Answer {
    Answer::Deny { message: HOST_GONE.into() }
}

fn with_answer((question, waiting): (Question, Vec<Held>), answer: Answer) -> impl Iterator<Item = Held> {
    waiting.into_iter().map(move |mut held| {
        held.answers.insert(question.key.clone(), answer.clone());
        held
    })
}
