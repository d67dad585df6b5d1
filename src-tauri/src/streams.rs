//! Events pass through this build's own types on their way to the page, as results do. So whatever a host's
//! version, the page meets no mode, status or event that it does not know.

use std::collections::HashMap;

use parking_lot::Mutex;
use reins_client::versions;
use reins_types::{
    Result,
    app::AppEvent,
    chat::ChatEvent,
    commands::{
        Command, Unwatch, WatchApp, WatchChanges, WatchChat, WatchFile, WatchInbox, WatchLog, WatchMatches,
        WatchPorts, WatchTerminal, WatchTurns,
    },
    inbox::InboxEvent,
    log::LogEvent,
    review::ChangesEvent,
    task::Port,
    terminal::TerminalEvent,
    turn::TurnsEvent,
    wire::{HostFrame, StreamId},
    workspace::{FileEvent, MatchesEvent},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

type Rewrite = fn(StreamId, u64, &RawValue) -> Result<Option<Vec<u8>>>;

/// The open streams of one connection.
#[derive(Default)]
pub struct Streams(Mutex<HashMap<u64, Rewrite>>);

impl Streams {
    /// To be told of each call before it is sent.
    pub fn note(&self, command: &str, params: &Value) {
        let Some(stream) = params["stream"].as_u64() else { return };
        let rewrite: Rewrite = match command {
            WatchApp::NAME => rewrite::<AppEvent>,
            WatchChanges::NAME => rewrite::<ChangesEvent>,
            WatchChat::NAME => rewrite::<ChatEvent>,
            WatchFile::NAME => rewrite::<FileEvent>,
            WatchInbox::NAME => rewrite::<InboxEvent>,
            WatchLog::NAME => rewrite::<LogEvent>,
            WatchPorts::NAME => rewrite::<Vec<Port>>,
            WatchMatches::NAME => rewrite::<MatchesEvent>,
            WatchTerminal::NAME => rewrite::<TerminalEvent>,
            WatchTurns::NAME => rewrite::<TurnsEvent>,
            Unwatch::NAME => {
                self.0.lock().remove(&stream);
                return;
            }
            _ => return,
        };
        self.0.lock().insert(stream, rewrite);
    }

    /// `None`: the page is not to hear of it.
    pub fn for_page(&self, frame: Vec<u8>) -> Result<Option<Vec<u8>>> {
        if let Ok(HostFrame::Event { stream, seq, event }) = serde_json::from_slice(&frame)
            && let Some(rewrite) = self.0.lock().get(&stream.into())
        {
            return rewrite(stream, seq, event);
        }
        Ok(Some(frame))
    }
}

fn rewrite<Event: Serialize + DeserializeOwned>(
    stream: StreamId,
    seq: u64,
    event: &RawValue,
) -> Result<Option<Vec<u8>>> {
    let event = versions::event::<Event>(event)?;
    Ok(event.and_then(|event| serde_json::to_vec(&HostFrame::Event { stream, seq, event }).ok()))
}
