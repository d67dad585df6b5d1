//! The other machines that this desktop reaches. Removing one closes its links, and stops nothing there.

use std::sync::Arc;

use reins_client::ssh::{self, Remote};
use reins_types::{ErrorCode, Result};
use serde_json::json;
use tauri::{AppHandle, Manager, State};

use crate::{connection::Connections, forwards::Forwards, preferences::Preferences, window};

#[tauri::command]
pub fn read_hosts(preferences: State<'_, Preferences>) -> Vec<Remote> {
    preferences.hosts()
}

#[tauri::command]
pub fn add_host(app: AppHandle, name: &str, command: Option<&str>) -> Result<()> {
    let (remote, hosts) = (Remote::new(name, command)?, app.state::<Preferences>().hosts());
    if hosts.iter().any(|host| host.name().eq_ignore_ascii_case(remote.name())) {
        return Err(ErrorCode::Invalid.with(format!("{} is one of your hosts already.", remote.name())));
    }
    save(&app, &[hosts, vec![remote]].concat());
    Ok(())
}

#[tauri::command]
pub fn remove_host(app: AppHandle, name: &str) {
    let mut hosts = app.state::<Preferences>().hosts();
    hosts.retain(|host| host.name() != name);
    app.state::<Arc<Connections>>().close_host(name);
    save(&app, &hosts);
    let name = name.to_owned();
    tauri::async_runtime::spawn(async move { app.state::<Forwards>().close_host(&name).await });
}

#[tauri::command]
pub async fn suggest_hosts(app: AppHandle) -> Vec<String> {
    let config = app.path().home_dir().ok().and_then(|home| std::fs::read(home.join(".ssh/config")).ok());
    let mut names = ssh::configured_names(&String::from_utf8_lossy(&config.unwrap_or_default()));
    names.retain(|name| find(&app, name).is_err());
    names
}

pub fn find(app: &AppHandle, name: &str) -> Result<Remote> {
    let known = app.state::<Preferences>().hosts().into_iter().find(|host| host.name() == name);
    known.ok_or_else(|| ErrorCode::NotFound.with(format!("{name} is not one of your hosts.")))
}

fn save(app: &AppHandle, hosts: &[Remote]) {
    app.state::<Preferences>().set_hosts(hosts);
    window::emit_to_other_windows(app, None, "hosts", json!(hosts));
}
