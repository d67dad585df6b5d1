//! What the host sends to one client: its open streams, and the queue that they share with its replies.

use std::{collections::HashMap, sync::Arc};

use axum::extract::ws::Utf8Bytes;
use bytes::Bytes;
use futures_util::TryFutureExt;
use parking_lot::Mutex;
use reins_terminal::Acks;
use reins_types::{
    ErrorCode, Result,
    wire::{self, HostFrame, StreamId},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, broadcast::error::RecvError, mpsc, oneshot},
    task::AbortHandle,
};

use crate::feed::Subscription;

const OUTGOING_FRAMES: usize = 32;
/// How much may wait for a client that reads slowly. A larger frame waits alone.
const OUTGOING_BYTES: usize = 4 << 20;
const MAX_STREAMS: usize = 1024;

/// A snapshot, and the subscription that follows on from it.
pub type Joined<Event> = (Vec<Event>, Subscription);

pub enum Frame {
    Json(Utf8Bytes),
    Bytes(Vec<u8>),
}

pub struct Streams {
    outgoing: Outgoing,
    streams: Mutex<HashMap<StreamId, OpenStream>>,
}

struct OpenStream {
    task: AbortHandle,
    acks: AckSlot,
}

/// Where a terminal's stream puts the counter that the client's acknowledgements go to.
pub type AckSlot = Arc<Mutex<Option<Acks>>>;

impl Streams {
    /// Also gives the frames to write to the client.
    pub fn new() -> (Self, mpsc::Receiver<Frame>) {
        let (frames, queued) = mpsc::channel(OUTGOING_FRAMES);
        let outgoing = Outgoing { frames, room: Arc::new(Semaphore::new(OUTGOING_BYTES)) };
        (Self { outgoing, streams: Mutex::default() }, queued)
    }

    pub async fn reply(&self, frame: impl Serialize) {
        self.outgoing.send(frame).await;
    }

    /// Runs a stream until it ends, is unwatched, or the client leaves.
    pub fn open<F>(&self, id: StreamId, run: impl FnOnce(StreamSender) -> F) -> Result<()>
    where
        F: Future<Output = Option<()>> + Send + 'static,
    {
        let mut streams = self.streams.lock();
        if streams.len() >= MAX_STREAMS {
            return Err(
                ErrorCode::TooLarge.with(format!("A client may watch at most {MAX_STREAMS} streams."))
            );
        }
        let acks = AckSlot::default();
        let stream_sender = StreamSender { id, seq: 0, outgoing: self.outgoing.clone(), acks: acks.clone() };
        streams.insert(id, OpenStream { task: tokio::spawn(run(stream_sender)).abort_handle(), acks });
        Ok(())
    }

    /// As [`Self::open`], for a stream whose snapshot takes time to read. The stream can be closed meanwhile, and a
    /// failure to read is the caller's.
    pub async fn open_after<Event: Send + 'static, F>(
        &self,
        id: StreamId,
        joining: impl Future<Output = Result<Joined<Event>>>,
        run: impl FnOnce(StreamSender, Joined<Event>) -> F + Send + 'static,
    ) -> Result<()>
    where
        F: Future<Output = Option<()>> + Send + 'static,
    {
        let (sender, joined) = oneshot::channel();
        self.open(id, |stream_sender| async move { run(stream_sender, joined.await.ok()?).await })?;
        sender.send(joining.await?).ok();
        Ok(())
    }

    pub fn close(&self, id: StreamId) {
        self.streams.lock().remove(&id);
    }

    pub fn ack(&self, id: StreamId, bytes: u32) {
        if let Some(acks) = self.streams.lock().get(&id).and_then(|stream| stream.acks.lock().clone()) {
            acks.ack(bytes);
        }
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// The sending end of one stream. Each method gives `None` once the client has left.
pub struct StreamSender {
    id: StreamId,
    seq: u64,
    outgoing: Outgoing,
    pub acks: AckSlot,
}

impl StreamSender {
    pub async fn event(&mut self, event: impl Serialize) -> Option<()> {
        self.seq += 1;
        self.outgoing.send(HostFrame::Event { stream: self.id, seq: self.seq - 1, event }).await
    }

    pub async fn bytes(&mut self, data: &[u8]) -> Option<()> {
        self.outgoing.frames.send(Frame::Bytes(wire::bytes_frame(self.id, data))).await.ok()
    }

    /// Sends a snapshot and all that follows it, and starts over whenever the client has fallen behind.
    /// `join` gives a snapshot of the moment at which it subscribes.
    pub async fn follow<Event: Serialize, F: Future<Output = Result<Joined<Event>>>>(
        self,
        joined: Joined<Event>,
        join: impl Fn() -> F,
    ) -> Option<()> {
        self.follow_as(joined, join, Some).await
    }

    /// As [`Self::follow`], for a client that gets its own version of every event.
    pub async fn follow_changed<
        Event: Serialize + DeserializeOwned,
        F: Future<Output = Result<Joined<Event>>>,
    >(
        self,
        joined: Joined<Event>,
        join: impl Fn() -> F,
        change: impl Fn(Event) -> Event,
    ) -> Option<()> {
        let changed = |(snapshot, subscription): Joined<Event>| {
            (snapshot.into_iter().map(&change).collect(), subscription)
        };
        let shown = |event: Arc<RawValue>| serde_json::from_str(event.get()).ok().map(&change);
        self.follow_as(changed(joined), || join().map_ok(changed), shown).await
    }

    /// `shown` gives this client's version of each event after a snapshot, or ends the stream.
    async fn follow_as<Event: Serialize, Shown: Serialize, F: Future<Output = Result<Joined<Event>>>>(
        mut self,
        mut joined: Joined<Event>,
        join: impl Fn() -> F,
        shown: impl Fn(Arc<RawValue>) -> Option<Shown>,
    ) -> Option<()> {
        loop {
            let (snapshot, mut subscription) = joined;
            for event in snapshot {
                self.event(event).await?;
            }
            loop {
                match subscription.recv().await {
                    Ok(event) => self.event(shown(event)?).await?,
                    Err(RecvError::Lagged(_)) => break,
                    Err(RecvError::Closed) => return None,
                }
            }
            joined = join().await.inspect_err(|error| tracing::warn!("{error}")).ok()?;
        }
    }
}

#[derive(Clone)]
struct Outgoing {
    frames: mpsc::Sender<Frame>,
    room: Arc<Semaphore>,
}

/// A frame's text, which counts against [`OUTGOING_BYTES`] until it is dropped.
struct QueuedFrame {
    json: String,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for QueuedFrame {
    fn as_ref(&self) -> &[u8] {
        self.json.as_bytes()
    }
}

impl Outgoing {
    fn send<F: Serialize>(&self, frame: F) -> impl Future<Output = Option<()>> + use<'_, F> {
        let json = serde_json::to_string(&frame);
        async move {
            let json = json.ok()?;
            let room =
                self.room.clone().acquire_many_owned(json.len().min(OUTGOING_BYTES) as u32).await.ok()?;
            let text = Bytes::from_owner(QueuedFrame { json, _room: room }).try_into().ok()?;
            self.frames.send(Frame::Json(text)).await.ok()
        }
    }
}
