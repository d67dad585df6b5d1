//! One connection to a host. Every call ends, with its reply or with `Disconnected`.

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
use reins_process::socket;
use reins_types::{
    Error, ErrorCode, Result,
    commands::{Command, Hello},
    wire::{self, CallFrame, HostFrame, StreamId},
};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::{mpsc, oneshot},
};
use tokio_util::{
    codec::{FramedRead, FramedWrite, LengthDelimitedCodec},
    sync::CancellationToken,
};

use crate::{Profile, versions};

/// Where the host's frames go.
struct Routes {
    waiting: HashMap<u32, oneshot::Sender<Result<Box<RawValue>>>>,
    apart: HashMap<StreamId, mpsc::UnboundedSender<Bytes>>,
    others: mpsc::UnboundedSender<Bytes>,
}

struct Shared {
    /// `None` once the connection is lost.
    routes: Mutex<Option<Routes>>,
    closed: CancellationToken,
    next_id: AtomicU32,
    /// The error that every call gets once the connection is lost.
    lost: Error,
}

/// The connection closes when the last clone is dropped.
#[derive(Clone)]
pub struct Client {
    outgoing: mpsc::UnboundedSender<Bytes>,
    shared: Arc<Shared>,
}

/// The event and bytes frames of a connection's streams, in order.
pub struct Incoming {
    frames: mpsc::UnboundedReceiver<Bytes>,
    lost: Error,
}

/// A frame of a stream whose events are `Event`.
pub enum Update<Event> {
    Event(Event),
    Bytes(Bytes),
}

/// The framing that both ends use, on the local socket and through ssh.
pub fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(wire::MAX_FRAME).new_codec()
}

impl Client {
    /// Connects and shakes hands. `None`: no host is running.
    pub async fn connect(profile: &Profile) -> Result<Option<(Self, Incoming)>> {
        let Ok((from, to)) = socket::connect(&profile.data).await else { return Ok(None) };
        let (client, incoming) = Self::over(from, to, disconnected());
        match client.shake_hands().await {
            Ok(()) => Ok(Some((client, incoming))),
            // The host was shutting down.
            Err(error) if error.code == ErrorCode::Disconnected => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn over(
        from: impl AsyncRead + Unpin + Send + 'static,
        to: impl AsyncWrite + Unpin + Send + 'static,
        lost: Error,
    ) -> (Self, Incoming) {
        let (outgoing, mut queued) = mpsc::unbounded_channel::<Bytes>();
        let (others, frames) = mpsc::unbounded_channel();
        let incoming = Incoming { frames, lost: lost.clone() };
        let routes = Some(Routes { waiting: HashMap::new(), apart: HashMap::new(), others }).into();
        let shared = Arc::new(Shared { routes, closed: CancellationToken::new(), next_id: 0.into(), lost });
        let client = Self { outgoing, shared: shared.clone() };

        tokio::spawn(async move {
            let mut sink = FramedWrite::new(to, codec());
            while let Some(frame) = queued.recv().await {
                if sink.send(frame).await.is_err() {
                    break;
                }
            }
        });
        tokio::spawn(async move {
            let mut frames = FramedRead::new(from, codec());
            while let Some(Ok(frame)) = frames.next().await {
                shared.route(frame.freeze());
            }
            shared.routes.lock().take();
            shared.closed.cancel();
        });
        (client, incoming)
    }

    pub(crate) async fn shake_hands(&self) -> Result<()> {
        self.call(Hello { protocol: wire::PROTOCOL, link: None }).await.map(drop)
    }

    /// Resolves once the connection is lost. It does not keep it open.
    pub(crate) fn closed(&self) -> impl Future<Output = ()> + use<> {
        self.shared.closed.clone().cancelled_owned()
    }

    /// The call is sent now, whenever the result is awaited, so calls keep their order.
    pub fn call<C: Command>(&self, params: C) -> impl Future<Output = Result<C::Result>> + Send + use<C> {
        self.call_keyed(params, None)
    }

    /// The host runs a call with a key once, however often it is sent.
    pub fn call_keyed<C: Command>(
        &self,
        params: C,
        key: Option<String>,
    ) -> impl Future<Output = Result<C::Result>> + Send + use<C> {
        let (sent, shared) = (self.send(params, key), self.shared.clone());
        async move { versions::result(&sent?.await.map_err(|_| shared.lost.clone())??) }
    }

    /// Gives a stream its own queue, so that a flood on another stream cannot delay it. Call it before opening the
    /// stream.
    pub fn own_queue(&self, stream: StreamId) -> Incoming {
        let (sender, frames) = mpsc::unbounded_channel();
        if let Some(routes) = self.shared.routes.lock().as_mut() {
            routes.apart.insert(stream, sender);
        }
        Incoming { frames, lost: self.shared.lost.clone() }
    }

    fn send<C: Command>(
        &self,
        params: C,
        key: Option<String>,
    ) -> Result<oneshot::Receiver<Result<Box<RawValue>>>> {
        let Shared { routes, next_id, lost, .. } = &*self.shared;
        let id = next_id.fetch_add(1, Ordering::Relaxed);
        let frame = encode(id, params, key)?;
        let (reply, replied) = oneshot::channel();
        routes.lock().as_mut().ok_or_else(|| lost.clone())?.waiting.insert(id, reply);
        self.outgoing.send(frame.into()).map_err(|_| lost.clone())?;
        Ok(replied)
    }
}

impl Incoming {
    /// The next frame as it came; `None` once the connection is lost. Cancel-safe.
    pub async fn frame(&mut self) -> Option<Bytes> {
        self.frames.recv().await
    }

    /// The next frame of a single stream, passing over events that this build does not know. Cancel-safe.
    pub async fn next<Event: DeserializeOwned>(&mut self) -> Result<Update<Event>> {
        loop {
            let frame = self.frame().await.ok_or_else(|| self.lost.clone())?;
            if let Some((_, data)) = wire::read_bytes_frame(&frame) {
                return Ok(Update::Bytes(frame.slice_ref(data)));
            }
            if let HostFrame::Event { event, .. } = decode::<HostFrame<Box<RawValue>>>(&frame)?
                && let Some(event) = versions::event(&event)?
            {
                return Ok(Update::Event(event));
            }
        }
    }
}

impl Shared {
    fn route(&self, frame: Bytes) {
        let mut routes = self.routes.lock();
        let Some(routes) = routes.as_mut() else { return };
        let stream =
            match (wire::read_bytes_frame(&frame), serde_json::from_slice::<HostFrame<&RawValue>>(&frame)) {
                (Some((stream, _)), _) | (None, Ok(HostFrame::Event { stream, .. })) => stream,
                (None, Ok(HostFrame::Reply { id, result })) => {
                    return routes.answer(id, Ok(result.to_owned()));
                }
                (None, Ok(HostFrame::Failure { id, error })) => return routes.answer(id, Err(error)),
                // A kind of frame from another version.
                (None, Err(_)) => return,
            };
        routes.apart.get(&stream).unwrap_or(&routes.others).send(frame).ok();
    }
}

impl Routes {
    fn answer(&mut self, id: u32, reply: Result<Box<RawValue>>) {
        if let Some(caller) = self.waiting.remove(&id) {
            caller.send(reply).ok();
        }
    }
}

pub(crate) fn encode<C: Command>(id: u32, params: C, key: Option<String>) -> Result<Vec<u8>> {
    let frame = serde_json::to_vec(&CallFrame { id, command: C::NAME.to_owned(), params, key })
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
            "The running host is of another version of Reins ({error}). Run `reins stop` and try again, \
             or update the older of the two."
        ))
    })
}

pub(crate) fn disconnected() -> Error {
    ErrorCode::Disconnected.with("The Reins host has stopped. Sessions are kept, and can be resumed.")
}
