//! A client's WebSocket. The token comes in a header and never in the URL, which proxies log.

use std::{collections::HashMap, error::Error, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code},
    http::{HeaderMap, header},
    response::Response,
};
use bytes::Bytes;
use futures_util::{
    SinkExt, StreamExt,
    stream::{self, BoxStream},
};
use reins_types::{commands::Access, wire::MAX_FRAME};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    callers::{Caller, Callers},
    devices::{DeviceSocket, Devices},
    masking::{Masking, hide_in_frame},
    refusals::Refusals,
    streams::Frame,
};

/// A page can set no header on a socket but its protocols, so it offers this one and `token.TOKEN`.
const PROTOCOL: &str = "reins";
/// For a client that sends no images and no files.
const MAX_LIMITED_FRAME: usize = 1 << 20;
const QUEUED_FRAMES: usize = 16;
/// How long a client that reads nothing can keep its closed socket.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Empty if there is none.
pub fn token(headers: &HeaderMap) -> &str {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut offered = text(header::SEC_WEBSOCKET_PROTOCOL).split(',');
    let token = offered.find_map(|protocol| protocol.trim().strip_prefix("token."));
    token.or_else(|| text(header::AUTHORIZATION).strip_prefix("Bearer ")).unwrap_or_default()
}

/// What both ports need to open a socket.
pub struct Sockets {
    pub devices: Arc<Devices>,
    pub callers: Arc<Callers>,
    pub masking: Arc<Masking>,
    pub refusals: Arc<Refusals>,
    /// Where new clients are sent to be served.
    pub clients: mpsc::UnboundedSender<NewClient>,
}

pub struct NewClient {
    pub caller: Caller,
    pub calls: BoxStream<'static, Bytes>,
    pub frames: mpsc::Sender<Frame>,
}

pub struct Client {
    pub sockets: Arc<Sockets>,
    pub caller: Caller,
    pub peer: IpAddr,
    /// A paired device's.
    pub device_socket: Option<DeviceSocket>,
}

impl Client {
    pub fn accept(self, upgrade: WebSocketUpgrade) -> Response {
        let limit = if self.caller.access >= Access::Control { MAX_FRAME } else { MAX_LIMITED_FRAME };
        let upgrade = upgrade.max_message_size(limit).max_frame_size(limit).read_buffer_size(16 << 10);
        upgrade.protocols([PROTOCOL]).on_upgrade(|socket| self.relay(socket))
    }

    /// The connection is a task of its own, so that the socket can close while a call runs to its end.
    async fn relay(self, socket: WebSocket) {
        let Self { sockets, caller, peer, device_socket } = self;
        let must_close = device_socket
            .as_ref()
            .map_or_else(CancellationToken::new, |device_socket| device_socket.must_close.clone());
        let (called, mut calls) = mpsc::channel(1);
        let calls = stream::poll_fn(move |cx| calls.poll_recv(cx));
        let (framed, mut frames) = mpsc::channel(QUEUED_FRAMES);
        let calls = calls.take_until(must_close.clone().cancelled_owned()).boxed();
        sockets.clients.send(NewClient { caller, calls, frames: framed }).ok();

        let (mut sink, mut messages) = socket.split();
        let read = async {
            loop {
                match messages.next().await? {
                    Ok(call @ (Message::Text(_) | Message::Binary(_))) => {
                        called.send(call.into_data()).await.ok()?;
                    }
                    Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_)) => {}
                    Err(error) if is_oversized(&error) => {
                        sockets.refusals.log("an oversized frame", peer);
                        return Some(close_code::SIZE);
                    }
                    Err(_) => return None,
                }
            }
        };
        let write = async {
            let secrets =
                if device_socket.is_some() { Some(sockets.masking.all_secrets().await) } else { None };
            let mut terminals = HashMap::new();
            loop {
                let message = match (frames.recv().await?, secrets) {
                    (Frame::Json(text), Some(secrets)) => Message::text(secrets.hide(text.to_string())),
                    (Frame::Bytes(bytes), Some(secrets)) => {
                        Message::binary(hide_in_frame(secrets, &mut terminals, &bytes)?)
                    }
                    (Frame::Json(text), None) => Message::text(text),
                    (Frame::Bytes(bytes), None) => Message::binary(bytes),
                };
                sink.feed(message).await.ok()?;
                if frames.is_empty() {
                    sink.flush().await.ok()?;
                }
            }
        };
        let code = tokio::select! {
            biased;
            () = must_close.cancelled() => device_socket.as_ref().map(DeviceSocket::close_code),
            code = read => code,
            code = write => code,
        };
        drop((device_socket, called, frames));
        if let Some(code) = code {
            let close = Message::Close(Some(CloseFrame { code, reason: Default::default() }));
            tokio::time::timeout(CLOSE_TIMEOUT, sink.send(close)).await.ok();
        }
    }
}

fn is_oversized(error: &axum::Error) -> bool {
    matches!(error.source().and_then(|cause| cause.downcast_ref()), Some(tungstenite::Error::Capacity(_)))
}
