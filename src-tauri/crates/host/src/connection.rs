//! Serves one client, over any transport. Its calls are started in order.

use std::{pin::pin, sync::Arc};

use bytes::Bytes;
use futures_util::{FutureExt, Sink, SinkExt, Stream, StreamExt, stream::FuturesUnordered};
use reins_types::{
    ErrorCode, Result,
    commands::{Access, Command, WriteTerminal},
    wire::{self, CallFrame, HostFrame},
};
use serde_json::value::RawValue;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    callers::Caller,
    commands::Connection,
    dispatch::dispatch,
    host::Host,
    streams::{Frame, Streams},
};

/// An upper bound on the bytes that a frame adds to its payload.
const ENVELOPE: usize = 64;
const MAX_CALLS: usize = 1024;

/// Serves a client until it leaves. Calls that it had made still run to their end.
pub fn serve<E>(
    host: Arc<Host>,
    caller: Caller,
    frames: impl Stream<Item = Result<Bytes, E>>,
    sink: impl Sink<Frame>,
) -> impl Future<Output = ()> {
    let hold = host.activity.hold();
    async move {
        let ((streams, queued), left) = (Streams::new(), CancellationToken::new());
        let connection = Connection { host, caller, left: left.clone(), streams };
        // A client that can no longer be written to must not be left waiting.
        tokio::join!(connection.read(frames), write(queued, sink).map(|()| left.cancel()));
        drop(hold);
    }
}

async fn write(mut queued: mpsc::Receiver<Frame>, sink: impl Sink<Frame>) {
    let mut sink = pin!(sink);
    while let Some(frame) = queued.recv().await {
        if sink.feed(frame).await.is_err() || (queued.is_empty() && sink.flush().await.is_err()) {
            return;
        }
    }
}

impl Connection {
    async fn read<E>(self, frames: impl Stream<Item = Result<Bytes, E>>) {
        let mut frames = pin!(frames);
        let mut calls = FuturesUnordered::new();
        loop {
            tokio::select! {
                biased;
                Some(()) = calls.next() => {}
                () = self.left.cancelled() => break,
                frame = frames.next(), if calls.len() < MAX_CALLS => {
                    let Some(Ok(frame)) = frame else { break };
                    if let Some((session, keys)) = wire::read_keys_frame(&frame) {
                        self.type_keys(session, keys).await;
                        continue;
                    }
                    match serde_json::from_slice(&frame) {
                        Ok(call) => calls.push(self.answer(call)),
                        Err(error) => break tracing::warn!("Dropped a client that sent no call: {error}"),
                    }
                }
            }
        }
        self.left.cancel();
        while calls.next().await.is_some() {}
    }

    /// A terminal that has ended takes no keys, and its viewers already know that it has.
    async fn type_keys(&self, session: &str, keys: &[u8]) {
        if self.caller.access >= WriteTerminal::ACCESS {
            self.write_terminal(WriteTerminal { session: session.into(), data: keys.into() }).await.ok();
        }
    }

    async fn answer(&self, CallFrame { id, command, params, key }: CallFrame<Box<RawValue>>) {
        let call = dispatch(self, &command, &params);
        // Keys from callers that can change nothing are ignored, so that they cannot push others' keys out of the
        // cache.
        let answer = match key.filter(|_| self.caller.access >= Access::Approve) {
            Some(key) => self.host.idempotent_calls.once(key, call).await,
            None => call.await,
        };
        let answer = answer.and_then(|result| match result.get().len() > wire::MAX_FRAME - ENVELOPE {
            true => {
                Err(ErrorCode::TooLarge.with(format!("The answer is over {} MB.", wire::MAX_FRAME >> 20)))
            }
            false => Ok(result),
        });
        let frame = match answer {
            Ok(result) => HostFrame::Reply { id, result },
            Err(error) => HostFrame::Failure { id, error },
        };
        self.streams.reply(frame).await;
    }
}
