//! The other machines' ports that this desktop forwards. Each lasts until its link drops or its host is removed.

use std::collections::HashMap;

use reins_client::ssh::Prompts;
use reins_types::Result;
use tauri::{AppHandle, State};
use tokio::{sync::Mutex, task::JoinHandle};

use crate::hosts;

/// By a host's name and its port: the port here, and the task that holds the connection.
#[derive(Default)]
pub struct Forwards(Mutex<HashMap<(String, u16), Open>>);

struct Open {
    port: u16,
    holding: JoinHandle<()>,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.holding.abort();
    }
}

impl Forwards {
    pub async fn close_host(&self, name: &str) {
        self.0.lock().await.retain(|(host, _), _| host != name);
    }
}

/// Returns the port on this machine.
#[tauri::command]
pub async fn forward_port(
    app: AppHandle,
    forwards: State<'_, Forwards>,
    host: String,
    port: u16,
) -> Result<u16> {
    let (mut all, key) = (forwards.0.lock().await, (host, port));
    all.retain(|_, open| !open.holding.is_finished());
    if let Some(open) = all.get(&key) {
        return Ok(open.port);
    }
    let forward = hosts::find(&app, &key.0)?.forward(port, Prompts::Never).await?;
    let port = forward.port;
    all.insert(key, Open { port, holding: tokio::spawn(forward.closed()) });
    Ok(port)
}
