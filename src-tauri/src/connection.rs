//! Each window's one connection to the host, and the forwarding of its streams to the page.

use std::{collections::HashMap, env, path::PathBuf};

use parking_lot::Mutex;
use reins_client::{Client, Incoming, Profile};
use reins_types::{ErrorCode, Result};
use tauri::{
    async_runtime::{self, JoinHandle},
    ipc::{Channel, InvokeResponseBody},
};

type Connecting = JoinHandle<Result<(Client, Incoming)>>;

pub struct Connections {
    profile: Profile,
    /// Begun before the first page had loaded. Held while connecting, so that a page's last `connect` wins.
    early: tokio::sync::Mutex<Option<Connecting>>,
    /// By window label.
    open: Mutex<HashMap<String, Connection>>,
}

struct Connection {
    client: Client,
    forwarding: JoinHandle<()>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.forwarding.abort();
    }
}

impl Connections {
    /// Starts connecting at once, so that the host starts while the webview does.
    pub fn start(profile: Profile) -> Self {
        let early = async_runtime::spawn(reach(profile.clone()));
        Self { profile, early: Some(early).into(), open: Mutex::default() }
    }

    /// Replaces the window's connection, which ends the streams of a page that was reloaded.
    pub async fn connect(&self, window: &str, channel: Channel) -> Result<()> {
        let mut early = self.early.lock().await;
        let ready = match early.take() {
            Some(task) => task.await.ok(),
            None => None,
        };
        let (client, incoming) = match ready {
            Some(result) => result?,
            None => reach(self.profile.clone()).await?,
        };
        let forwarding = async_runtime::spawn(forward(incoming, channel));
        self.open.lock().insert(window.to_owned(), Connection { client, forwarding });
        Ok(())
    }

    pub fn client(&self, window: &str) -> Result<Client> {
        let client = self.open.lock().get(window).map(|connection| connection.client.clone());
        client.ok_or_else(|| {
            ErrorCode::Disconnected.with("This window is not connected to the Reins host yet.")
        })
    }

    pub fn close(&self, window: &str) {
        self.open.lock().remove(window);
    }
}

async fn reach(profile: Profile) -> Result<(Client, Incoming)> {
    Client::connect_or_start(&profile, &host_program()).await
}

/// The `reins` that was built with this app, or else the one on PATH.
fn host_program() -> PathBuf {
    let name = format!("reins{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|app| app.with_file_name(&name));
    beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}

async fn forward(mut incoming: Incoming, channel: Channel) {
    while let Some(frame) = incoming.frame().await {
        if channel.send(InvokeResponseBody::Raw(frame.into())).is_err() {
            return;
        }
    }
    channel.send(InvokeResponseBody::Raw(Vec::new())).ok();
}
