//! Events on their way to any number of watchers. Publishing never waits: a watcher that falls too far behind
//! loses its place, and starts again from a snapshot.

use std::{
    marker::PhantomData,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::sync::broadcast;

const BACKLOG: usize = 512;
const BACKLOG_BYTES: usize = 16 << 20;

/// Events are encoded once, however many watch.
pub type Subscription = broadcast::Receiver<Arc<RawValue>>;

pub struct Feed<Event> {
    sender: broadcast::Sender<Arc<RawValue>>,
    /// The bytes published since all watchers were last up to date.
    bytes: Arc<AtomicUsize>,
    event: PhantomData<fn(Event)>,
}

impl<Event: Serialize> Feed<Event> {
    pub fn publish(&self, event: &Event) {
        if self.sender.receiver_count() == 0 {
            return;
        }
        let Ok(json) = to_raw_value(event) else { return };
        let mut bytes = if self.sender.is_empty() { 0 } else { self.bytes.load(Relaxed) };
        if bytes > BACKLOG_BYTES {
            // The channel limits the number of events, not their size. Filling it with placeholders frees the large
            // ones, and makes slow watchers start again from a snapshot.
            let filler = Arc::<RawValue>::from(RawValue::NULL.to_owned());
            (0..BACKLOG).for_each(|_| _ = self.sender.send(filler.clone()));
            bytes = 0;
        }
        self.bytes.store(bytes + json.get().len(), Relaxed);
        self.sender.send(json.into()).ok();
    }

    pub fn is_watched(&self) -> bool {
        self.sender.receiver_count() > 0
    }

    pub fn subscribe(&self) -> Subscription {
        self.sender.subscribe()
    }
}

impl<Event> Default for Feed<Event> {
    fn default() -> Self {
        Self { sender: broadcast::Sender::new(BACKLOG), bytes: Arc::default(), event: PhantomData }
    }
}

impl<Event> Clone for Feed<Event> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), bytes: self.bytes.clone(), event: PhantomData }
    }
}
