//! One connection to the host. Every call ends, with its reply or with `Disconnected`.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use reins_types::{
    Error, ErrorCode, Result,
    commands::{Command, Hello},
    wire::{self, Call, HostFrame},
};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};

use crate::{Profile, socket};

/// The calls that wait for a reply; `None` once the connection is lost.
type Waiting = Arc<Mutex<Option<HashMap<u32, oneshot::Sender<Result<Box<RawValue>>>>>>>;

/// The connection closes when the last clone is dropped.
#[derive(Clone)]
pub struct Client {
    outgoing: mpsc::UnboundedSender<Bytes>,
    waiting: Waiting,
    next_id: Arc<AtomicU32>,
}

/// The event and bytes frames of all of a connection's streams, in order.
pub struct Incoming(mpsc::UnboundedReceiver<Bytes>);

/// A frame of a stream whose events are `Event`.
pub enum Update<Event> {
    Event(Event),
    Bytes(Bytes),
}

impl Client {
    /// Connects and shakes hands. `None`: no host is running.
    pub async fn connect(profile: &Profile) -> Result<Option<(Self, Incoming)>> {
        let Ok(stream) = socket::connect(profile).await else { return Ok(None) };
        let (mut sink, mut frames) = socket::framed(stream).split();
        let (outgoing, mut queued) = mpsc::unbounded_channel();
        let (events, incoming) = mpsc::unbounded_channel();
        let waiting: Waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let client = Self { outgoing, waiting: waiting.clone(), next_id: Arc::default() };

        tokio::spawn(async move {
            while let Some(frame) = queued.recv().await {
                if sink.send(frame).await.is_err() {
                    break;
                }
            }
            sink.close().await.ok();
        });
        tokio::spawn(async move {
            while let Some(Ok(frame)) = frames.next().await {
                route(frame.freeze(), &waiting, &events);
            }
            waiting.lock().take();
        });

        match client.call(Hello { protocol: wire::PROTOCOL }).await {
            Ok(_) => Ok(Some((client, Incoming(incoming)))),
            // The host was on its way out.
            Err(error) if error.code == ErrorCode::Disconnected => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The call is sent now, whenever the result is awaited, so calls keep their order.
    pub fn call<C: Command>(&self, params: C) -> impl Future<Output = Result<C::Result>> + Send + use<C> {
        let sent = self.send(params);
        async move { decode(sent?.await.map_err(|_| disconnected())??.get().as_bytes()) }
    }

    fn send<C: Command>(&self, params: C) -> Result<oneshot::Receiver<Result<Box<RawValue>>>> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let frame = encode(id, params)?;
        let (reply, replied) = oneshot::channel();
        self.waiting.lock().as_mut().ok_or_else(disconnected)?.insert(id, reply);
        self.outgoing.send(frame.into()).map_err(|_| disconnected())?;
        Ok(replied)
    }
}

impl Incoming {
    /// The next frame as it came; `None` once the connection is lost. Cancel-safe.
    pub async fn frame(&mut self) -> Option<Bytes> {
        self.0.recv().await
    }

    /// The next frame of a connection that watches one stream. Cancel-safe.
    pub async fn next<Event: DeserializeOwned>(&mut self) -> Result<Update<Event>> {
        loop {
            let frame = self.frame().await.ok_or_else(disconnected)?;
            if let Some((_, data)) = wire::read_bytes_frame(&frame) {
                return Ok(Update::Bytes(frame.slice_ref(data)));
            }
            if let HostFrame::Event { event, .. } = decode(&frame)? {
                return Ok(Update::Event(event));
            }
        }
    }
}

fn route(frame: Bytes, waiting: &Waiting, events: &mpsc::UnboundedSender<Bytes>) {
    let (id, reply) = match serde_json::from_slice::<HostFrame<&RawValue>>(&frame) {
        Ok(HostFrame::Reply { id, result }) => (id, Ok(result.to_owned())),
        Ok(HostFrame::Failure { id, error }) => (id, Err(error)),
        Ok(HostFrame::Event { .. }) | Err(_) => {
            events.send(frame).ok();
            return;
        }
    };
    if let Some(caller) = waiting.lock().as_mut().and_then(|waiting| waiting.remove(&id)) {
        caller.send(reply).ok();
    }
}

pub(crate) fn encode<C: Command>(id: u32, params: C) -> Result<Vec<u8>> {
    let frame = serde_json::to_vec(&Call { id, command: C::NAME.to_owned(), params })
        .map_err(|error| ErrorCode::Invalid.with(format!("Cannot send {}: {error}.", C::NAME)))?;
    if frame.len() > wire::MAX_FRAME {
        let limit = wire::MAX_FRAME >> 20;
        return Err(ErrorCode::TooLarge.with(format!("That is more than the {limit} MB limit.")));
    }
    Ok(frame)
}

pub(crate) fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| {
        ErrorCode::Invalid.with(format!(
            "The running host is of another version of Reins ({error}). Run `reins stop` and try again."
        ))
    })
}

pub(crate) fn disconnected() -> Error {
    ErrorCode::Disconnected.with("The Reins host has stopped. Sessions are kept, and can be resumed.")
}
