//! What each viewer is sent, and when. Nothing here ever makes the program wait.
//!
//! A viewer gets every byte for as long as it keeps up, and the output is no flood. Otherwise what waits for it is
//! dropped, and it gets the current screen some times a second instead; when the output calms, a whole snapshot makes
//! it live again.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
    time::Duration,
};

use bytes::{Bytes, BytesMut};
use parking_lot::Mutex;
use reins_types::terminal::TerminalEvent;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

use crate::{Extent, Shared};

/// The most that is sent and not yet drawn.
const WINDOW: usize = 256 << 10;
pub const MAX_PIECE: usize = 64 << 10;
/// With more than this waiting behind the window, a viewer has fallen behind.
const MAX_WAITING: usize = 512 << 10;
/// More than this in a second is past reading, and drawing it all would only take the processor from the program.
const MAX_A_SECOND: usize = 2 << 20;
/// After a piece this large, the next is gathered for a moment. An echo is smaller, so it never waits.
const BULK: usize = 2 << 10;
const GATHER: Duration = Duration::from_millis(2);
const FLOOD_FRAME: Duration = Duration::from_millis(40);
/// More than this since the last frame, and the flood is still on.
const FLOOD_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    Event(TerminalEvent),
    Bytes(Bytes),
}

pub struct Viewer {
    shared: Arc<Mutex<Shared>>,
    feed: Arc<Feed>,
}

/// Says how much of a viewer's bytes has been drawn.
#[derive(Clone)]
pub struct Acks(Weak<Feed>);

#[derive(Default)]
pub(crate) struct Feed {
    queue: Mutex<Queue>,
    changed: Notify,
}

#[derive(Default)]
struct Queue {
    ready: VecDeque<Update>,
    /// Follows `ready`.
    gathered: BytesMut,
    /// The live output in those two. A snapshot does not count, or a large one would call for the next.
    waiting: usize,
    /// When the present second began, and the live output in it.
    second: Option<(Instant, usize)>,
    unacked: usize,
    /// While behind: how much output has been missed since the last frame.
    missed: Option<usize>,
    not_before: Option<Instant>,
    ended: bool,
}

enum Next {
    Send(Option<Update>),
    WaitUntil(Option<Instant>),
}

impl Viewer {
    pub(crate) fn new(shared: Arc<Mutex<Shared>>) -> Self {
        let feed = Arc::new(Feed::default());
        let mut state = shared.lock();
        feed.queue.lock().snapshot(&state, Extent::Whole);
        state.viewers.retain(|viewer| viewer.strong_count() > 0);
        state.viewers.push(Arc::downgrade(&feed));
        drop(state);
        Self { shared, feed }
    }

    /// Nothing follows `Exited`. Cancel-safe.
    pub async fn next(&mut self) -> Option<Update> {
        loop {
            let next = {
                let shared = self.shared.lock();
                self.feed.queue.lock().next(&shared, Instant::now())
            };
            match next {
                Next::Send(update) => return update,
                Next::WaitUntil(Some(deadline)) => {
                    drop(timeout_at(deadline, self.feed.changed.notified()).await)
                }
                Next::WaitUntil(None) => self.feed.changed.notified().await,
            }
        }
    }

    pub fn acks(&self) -> Acks {
        Acks(Arc::downgrade(&self.feed))
    }
}

impl Acks {
    pub fn ack(&self, bytes: u32) {
        if let Some(feed) = self.0.upgrade() {
            feed.change(|queue| queue.unacked = queue.unacked.saturating_sub(bytes as usize));
        }
    }
}

impl Feed {
    pub(crate) fn is_behind(&self) -> bool {
        self.queue.lock().missed.is_some()
    }

    /// Counts output that was kept from viewers because all of them are behind.
    pub(crate) fn miss(&self, bytes: usize) {
        self.queue.lock().admit(bytes);
    }

    pub(crate) fn output(&self, bytes: &[u8]) {
        self.change(|queue| {
            if queue.admit(bytes.len()) {
                queue.gathered.extend_from_slice(bytes);
            }
        });
    }

    pub(crate) fn event(&self, event: TerminalEvent) {
        self.change(|queue| {
            if queue.admit(size_of::<Update>()) {
                queue.seal();
                queue.ready.push_back(Update::Event(event));
            }
        });
    }

    pub(crate) fn wake(&self) {
        self.changed.notify_one();
    }

    fn change(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut self.queue.lock());
        self.wake();
    }
}

impl Queue {
    /// Whether so much more may be queued. If not, the viewer is behind.
    fn admit(&mut self, bytes: usize) -> bool {
        if let Some(missed) = &mut self.missed {
            *missed = missed.saturating_add(bytes);
            return false;
        }
        self.waiting += bytes;
        self.second.take_if(|(began, _)| began.elapsed().as_secs() > 0);
        let (_, this_second) = self.second.get_or_insert_with(|| (Instant::now(), 0));
        *this_second += bytes;
        if self.waiting > MAX_WAITING || *this_second > MAX_A_SECOND {
            // What was queued is still sent up to a point where no sequence is cut.
            let started = matches!(self.ready.front(), Some(Update::Bytes(_)));
            self.ready.truncate(started.into());
            self.gathered = BytesMut::new();
            self.missed = Some(self.waiting);
        }
        self.missed.is_none()
    }

    fn seal(&mut self) {
        if !self.gathered.is_empty() {
            self.ready.push_back(Update::Bytes(std::mem::take(&mut self.gathered).freeze()));
        }
    }

    fn snapshot(&mut self, shared: &Shared, extent: Extent) {
        let (size, bytes) = (shared.screen.size(), shared.screen.snapshot(extent));
        self.ready.push_back(Update::Event(TerminalEvent::Snapshot { size, length: bytes.len() as u32 }));
        self.ready.extend((!bytes.is_empty()).then(|| Update::Bytes(bytes.into())));
        self.missed = (extent == Extent::ScreenOnly).then_some(0);
        (self.waiting, self.second) = (0, None);
    }

    fn next(&mut self, shared: &Shared, now: Instant) -> Next {
        let not_before = self.not_before.filter(|time| *time > now && shared.exit.is_none());
        if self.ready.is_empty() {
            match self.missed {
                // A snapshot taken any earlier would be stale by the time it is drawn.
                Some(_) if self.unacked > MAX_PIECE => return Next::WaitUntil(None),
                Some(_) if not_before.is_some() => return Next::WaitUntil(not_before),
                Some(missed) if missed > FLOOD_BYTES && shared.exit.is_none() => {
                    self.snapshot(shared, Extent::ScreenOnly);
                    self.not_before = Some(now + FLOOD_FRAME);
                }
                Some(_) => self.snapshot(shared, Extent::Whole),
                None if self.gathered.is_empty() => {
                    let Some(code) = shared.exit else { return Next::WaitUntil(None) };
                    let first = !std::mem::replace(&mut self.ended, true);
                    return Next::Send(first.then_some(Update::Event(TerminalEvent::Exited { code })));
                }
                None if self.unacked >= WINDOW => return Next::WaitUntil(None),
                None if not_before.is_some() && self.gathered.len() < MAX_PIECE => {
                    return Next::WaitUntil(not_before);
                }
                None => {
                    self.not_before = (self.gathered.len() >= BULK).then(|| now + GATHER);
                    self.waiting = 0;
                    self.seal();
                }
            }
        }
        match self.ready.front_mut() {
            Some(Update::Bytes(_)) if self.unacked >= WINDOW => Next::WaitUntil(None),
            Some(Update::Bytes(bytes)) => {
                let piece = bytes.split_to(bytes.len().min(MAX_PIECE));
                if bytes.is_empty() {
                    self.ready.pop_front();
                }
                self.unacked += piece.len();
                Next::Send(Some(Update::Bytes(piece)))
            }
            _ => Next::Send(self.ready.pop_front()),
        }
    }
}
