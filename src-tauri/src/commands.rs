//! All that the page can invoke: each row of the command table, relayed to a host, and the few things that
//! only a desktop can do. Every failure is the wire's [`Error`](reins_types::Error).

use std::{collections::BTreeMap, sync::Arc};

use reins_types::{ErrorCode, Result, command_table, commands::Command, editor::Editor};
use serde_json::{Value, json};
use tauri::{
    AppHandle, Manager, State, Url, Window,
    ipc::{Channel, Invoke},
};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::oneshot;

use crate::{connection::Connections, hosts, preferences::Preferences};

macro_rules! relay_all {
    ($($(#[$doc:meta])* $access:ident $name:ident: $params:ident $fields:tt -> $result:ty;)*) => {
        $(
            #[tauri::command]
            async fn $name(window: Window, host: Option<String>, params: Value, key: Option<String>) -> Result<Value> {
                relay::<reins_types::commands::$params>(&window, host, params, key).await
            }
        )*

        pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
            tauri::generate_handler![
                connect, pick_folder, open_link, open_editor, notify, unnotify, read_preferences, write_preference,
                read_layout, write_layout, open_window, raise_window, quit,
                hosts::read_hosts, hosts::add_host, hosts::remove_host, hosts::suggest_hosts,
                crate::forwards::forward_port, $($name),*
            ]
        }
    };
}

command_table!(relay_all);

/// The parameters are read here, since Tauri would report a mismatch as a bare string.
async fn relay<C: Command>(
    window: &Window,
    host: Option<String>,
    params: Value,
    key: Option<String>,
) -> Result<Value> {
    let (client, streams) = window.state::<Arc<Connections>>().get(window.label(), host)?;
    streams.note(C::NAME, &params);
    let invalid = |error| ErrorCode::Invalid.with(format!("Cannot relay {}: {error}.", C::NAME));
    let params: C = serde_json::from_value(params).map_err(invalid)?;
    serde_json::to_value(client.call_keyed(params, key).await?).map_err(invalid)
}

/// Gives the window a new connection. Its frames arrive on `channel`, then an empty message once it is lost.
#[tauri::command]
async fn connect(window: Window, host: Option<String>, channel: Channel) -> Result<()> {
    let remote = host.map(|name| hosts::find(window.app_handle(), &name)).transpose()?;
    window.state::<Arc<Connections>>().connect(window.label(), remote, channel).await
}

#[tauri::command]
async fn pick_folder(window: Window) -> Result<Option<String>> {
    let (answer, answered) = oneshot::channel();
    let dialog = window.dialog().file().set_parent(&window).set_title("Choose a project folder");
    dialog.pick_folder(|folder| _ = answer.send(folder));
    let Ok(Some(folder)) = answered.await else { return Ok(None) };
    match folder.as_path().and_then(|path| path.to_str()) {
        Some(path) => Ok(Some(path.to_owned())),
        None => {
            Err(ErrorCode::Invalid.with(format!("The path {folder} is not valid text. Rename the folder.")))
        }
    }
}

#[tauri::command]
async fn open_link(url: String) -> Result<()> {
    let url = web_link(&url)?;
    open::that_detached(url.as_str()).map_err(|error| {
        ErrorCode::System.with(format!("Cannot open {url} ({error}). Copy the link into your browser."))
    })
}

#[tauri::command]
async fn open_editor(url: String) -> Result<()> {
    if !Editor::opens_file(&url) {
        return Err(ErrorCode::Forbidden.with("That link does not open a file in an editor."));
    }
    open::that_detached(&url).map_err(|error| {
        ErrorCode::System
            .with(format!("Cannot open your editor ({error}). Choose one in Settings → General."))
    })
}

/// Links come from agents' output, and any other scheme could start a program.
fn web_link(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    url.ok_or_else(|| ErrorCode::Forbidden.with("Only http, https and mailto links are opened."))
}

#[tauri::command]
async fn notify(app: AppHandle, id: i32, title: String, body: String) -> Result<()> {
    crate::notify::show(&app, id, &title, &body)
}

#[tauri::command]
async fn unnotify(app: AppHandle, id: i32) {
    crate::notify::take_back(&app, id);
}

#[tauri::command]
fn read_preferences(preferences: State<'_, Preferences>) -> BTreeMap<String, String> {
    preferences.page()
}

#[tauri::command]
fn write_preference(window: Window, preferences: State<'_, Preferences>, key: &str, value: &str) {
    preferences.set_page(key, value);
    crate::window::emit_to_other_windows(
        window.app_handle(),
        Some(window.label()),
        "preference",
        json!([key, value]),
    );
}

#[tauri::command]
fn read_layout(window: Window, preferences: State<'_, Preferences>) -> Option<String> {
    preferences.layout(window.label())
}

#[tauri::command]
fn write_layout(window: Window, preferences: State<'_, Preferences>, layout: &str) {
    preferences.set_layout(window.label(), layout);
}

/// On Windows, building a window from a synchronous command deadlocks.
#[tauri::command]
async fn open_window(app: AppHandle) -> Result<()> {
    crate::window::add(&app)
        .map_err(|error| ErrorCode::System.with(format!("Cannot open a window: {error}.")))
}

#[tauri::command]
fn raise_window(window: Window) {
    // The window manager may refuse.
    window.unminimize().and_then(|()| window.set_focus()).ok();
}

#[tauri::command]
fn quit(app: AppHandle) {
    crate::quit::request(&app);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_and_mail_links_are_opened() {
        for link in ["https://example.com/a?b#c", "HTTP://example.com", "mailto:a@example.com"] {
            assert!(web_link(link).is_ok(), "{link}");
        }
        for link in ["file:///tmp/a.desktop", "javascript:1", "ssh://example.com", "/bin/sh", "--help", ""] {
            assert_eq!(web_link(link).unwrap_err().code, ErrorCode::Forbidden, "{link}");
        }
    }
}
