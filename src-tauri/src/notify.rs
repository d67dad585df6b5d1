//! The system's notifications. Their text comes from agents, and is never read as markup.

use reins_types::{ErrorCode, Result};
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

pub fn show(app: &AppHandle, id: i32, title: &str, body: &str) -> Result<()> {
    // Only freedesktop servers read markup, and only in the body.
    let body = if cfg!(any(windows, target_os = "macos")) { body.to_owned() } else { escape(body) };
    let shown = app.notification().builder().id(id).title(title).body(body).show();
    shown.map_err(|error| ErrorCode::System.with(format!("Cannot show a notification: {error}.")))
}

pub fn take_back(app: &AppHandle, id: i32) {
    // One that has already gone needs no removing.
    app.notification().remove_active(vec![id]).ok();
}

/// A click raises the window, and tells its page which notification it was.
pub fn follow_clicks(app: &AppHandle) -> tauri_plugin_notification::Result<()> {
    let handle = app.clone();
    app.notification().on_action(move |action| {
        let clicked = action.notification().filter(|_| action.action_id() == "tap");
        if let (Some(clicked), Some(window)) = (clicked, handle.webview_windows().values().next()) {
            raise(window, clicked.id()).ok();
        }
    })
}

fn raise(window: &WebviewWindow, id: i32) -> tauri::Result<()> {
    window.eval(format!("dispatchEvent(new Event('notification-{id}'))"))?;
    window.unminimize()?;
    window.set_focus()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
