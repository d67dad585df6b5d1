//! A handler for each row of the command table, under the row's name.

mod app;
mod branches;
mod chats;
mod devices;
mod doctor;
mod gate;
mod import;
mod pull_requests;
mod review;
mod sessions;
mod settings;
mod tasks;
mod timeline;
mod trust;
mod workers;
mod workspace;

use std::sync::Arc;

pub use doctor::EXAMINE_ARGUMENT;
use tokio_util::sync::CancellationToken;

use crate::{callers::Caller, host::Host, streams::Streams};

/// One client, for whom the handlers run.
pub struct Connection {
    pub host: Arc<Host>,
    pub caller: Caller,
    /// Fires when the client has gone, or has connected anew.
    pub left: CancellationToken,
    pub streams: Streams,
}
