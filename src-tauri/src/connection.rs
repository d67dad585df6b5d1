//! Each window's one connection to each host, and the forwarding of its streams to the page.

use std::{collections::HashMap, env, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use reins_client::{
    Client, Incoming, Profile,
    ssh::{Prompts, Remote},
};
use reins_types::{Error, ErrorCode, Result};
use tauri::{
    async_runtime::{self, JoinHandle},
    ipc::{Channel, InvokeResponseBody},
};

use crate::streams::Streams;

type Connecting = JoinHandle<Result<(Client, Incoming)>>;
/// A window's label, and a remote host's name.
type Key = (String, Option<String>);

pub struct Connections {
    profile: Profile,
    /// Begun before the first page had loaded.
    early: Mutex<Option<Connecting>>,
    links: Mutex<HashMap<Key, Link>>,
}

enum Link {
    /// For the page's channel with this id.
    Awaited(u32),
    Open(Connection),
    /// The host sent what this build cannot do without, and cannot read.
    Unreadable(Error),
}

struct Connection {
    client: Client,
    streams: Arc<Streams>,
    forwarding: JoinHandle<()>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.forwarding.abort();
    }
}

impl Connections {
    /// Starts connecting at once, so that the host starts while the webview does.
    pub fn start(profile: Profile) -> Arc<Self> {
        let early = async_runtime::spawn(reach(profile.clone()));
        Arc::new(Self { profile, early: Some(early).into(), links: Mutex::default() })
    }

    /// Replaces the window's connection, which ends the streams of a page that was reloaded. The last call wins.
    pub async fn connect(
        self: &Arc<Self>,
        window: &str,
        remote: Option<Remote>,
        channel: Channel,
    ) -> Result<()> {
        let key = (window.to_owned(), remote.as_ref().map(|remote| remote.name().to_owned()));
        // Kept until the new one stands, or an idle host would exit in between.
        let earlier = self.links.lock().insert(key.clone(), Link::Awaited(channel.id()));
        if let Some(Link::Unreadable(error)) = &earlier {
            // `Forbidden` keeps the page from trying to reconnect.
            return Err(ErrorCode::Forbidden.with(&error.message));
        }
        let (client, incoming) = match remote {
            Some(remote) => remote.connect(Prompts::Never).await?,
            None => self.own().await?,
        };

        let mut links = self.links.lock();
        if !matches!(links.get(&key), Some(Link::Awaited(id)) if *id == channel.id()) {
            return Err(ErrorCode::Disconnected.with("This connection is no longer wanted."));
        }
        let streams = Arc::<Streams>::default();
        let forwarding =
            async_runtime::spawn(self.clone().forward(key.clone(), incoming, streams.clone(), channel));
        links.insert(key, Link::Open(Connection { client, streams, forwarding }));
        Ok(())
    }

    pub fn get(&self, window: &str, host: Option<String>) -> Result<(Client, Arc<Streams>)> {
        let key = (window.to_owned(), host);
        if let Some(Link::Open(open)) = self.links.lock().get(&key) {
            return Ok((open.client.clone(), open.streams.clone()));
        }
        let host = key.1.as_deref().unwrap_or("the Reins host");
        Err(ErrorCode::Disconnected.with(format!("This window is not connected to {host}.")))
    }

    pub fn close(&self, window: &str) {
        self.links.lock().retain(|(label, _), _| label != window);
    }

    pub fn close_host(&self, name: &str) {
        self.links.lock().retain(|(_, host), _| host.as_deref() != Some(name));
    }

    async fn own(&self) -> Result<(Client, Incoming)> {
        let early = self.early.lock().take();
        if let Some(early) = early
            && let Ok(reached) = early.await
        {
            return reached;
        }
        reach(self.profile.clone()).await
    }

    async fn forward(
        self: Arc<Self>,
        key: Key,
        mut incoming: Incoming,
        streams: Arc<Streams>,
        channel: Channel,
    ) {
        while let Some(frame) = incoming.frame().await {
            match streams.for_page(frame.into()) {
                Ok(Some(frame)) => _ = channel.send(InvokeResponseBody::Raw(frame)),
                Ok(None) => {}
                // The page hears why when it connects again.
                Err(error) => {
                    self.links.lock().insert(key, Link::Unreadable(error));
                    break;
                }
            }
        }
        channel.send(InvokeResponseBody::Raw(Vec::new())).ok();
    }
}

/// A failure here is never just a lost link: it says why no host can start, which the page has to show.
async fn reach(profile: Profile) -> Result<(Client, Incoming)> {
    let reached = Client::connect_or_start(&profile, &host_program()).await;
    reached.map_err(|error| ErrorCode::System.with(error.message))
}

/// The `reins` that was built with this app, or else the one on PATH.
fn host_program() -> PathBuf {
    let name = format!("reins{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|app| app.with_file_name(&name));
    beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}
