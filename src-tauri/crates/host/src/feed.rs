//! Events on their way to any number of watchers. Publishing never waits: a watcher that falls too far behind
//! loses its place, and starts again from a snapshot.

use std::{marker::PhantomData, sync::Arc};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::sync::broadcast;

const BACKLOG: usize = 512;

/// Events are encoded once, however many watch.
pub type Subscription = broadcast::Receiver<Arc<RawValue>>;

pub struct Feed<Event>(broadcast::Sender<Arc<RawValue>>, PhantomData<fn(Event)>);

impl<Event: Serialize> Feed<Event> {
    pub fn publish(&self, event: &Event) {
        if self.0.receiver_count() > 0
            && let Ok(json) = to_raw_value(event)
        {
            self.0.send(json.into()).ok();
        }
    }

    pub fn subscribe(&self) -> Subscription {
        self.0.subscribe()
    }
}

impl<Event> Default for Feed<Event> {
    fn default() -> Self {
        Self(broadcast::Sender::new(BACKLOG), PhantomData)
    }
}

impl<Event> Clone for Feed<Event> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}
