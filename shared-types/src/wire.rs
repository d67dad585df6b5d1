//! The frames that every transport carries.
//!
//! A frame is JSON, or, from the host, a terminal's output: [`BYTES_TAG`], the stream as a big-endian
//! `u32`, then the bytes. A WebSocket sends the first as text and the second as binary; the local socket
//! puts a big-endian `u32` length before each.
//!
//! A client may send keys without a call, and gets no reply: [`KEYS_TAG`], the session's id, a zero byte, then the keys.

use serde::{Deserialize, Serialize};

use crate::Error;

pub const PROTOCOL: u32 = 1;
pub const MAX_FRAME: usize = 64 << 20;
pub const BYTES_TAG: u8 = 1;
pub const KEYS_TAG: u8 = 2;

/// A suffix for a call's key. The host then returns the call's result if it has already run, and never runs it.
pub const LATE: &str = "?";

/// Identifies one connection of a page, so that the host can end the older ones when the page reconnects.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LinkId {
    /// Random.
    pub page: u64,
    pub attempt: u32,
}

/// Chosen by the client, and unique among the streams that its connection has open.
pub type StreamId = u32;

/// Calls on one connection start in the order they were sent.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CallFrame<Params> {
    pub id: u32,
    pub command: String,
    pub params: Params,
    /// Random. A call that is sent again with the same key does not run again, and gets the first one's result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub key: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum HostFrame<Payload> {
    Reply {
        id: u32,
        result: Payload,
    },
    Failure {
        id: u32,
        error: Error,
    },
    /// `seq` counts a stream's events from 0. The first is always a snapshot.
    Event {
        stream: StreamId,
        seq: u64,
        event: Payload,
    },
}

pub fn bytes_frame(stream: StreamId, data: &[u8]) -> Vec<u8> {
    [&[BYTES_TAG][..], &stream.to_be_bytes(), data].concat()
}

/// The stream and output of a bytes frame; `None` for JSON.
pub fn read_bytes_frame(frame: &[u8]) -> Option<(StreamId, &[u8])> {
    let (stream, data) = frame.strip_prefix(&[BYTES_TAG])?.split_first_chunk()?;
    Some((StreamId::from_be_bytes(*stream), data))
}

/// The session and keys of a keys frame; `None` for anything else.
pub fn read_keys_frame(frame: &[u8]) -> Option<(&str, &[u8])> {
    let rest = frame.strip_prefix(&[KEYS_TAG])?;
    let (session, keys) = rest.split_at(rest.iter().position(|byte| *byte == 0)?);
    Some((str::from_utf8(session).ok()?, &keys[1..]))
}
