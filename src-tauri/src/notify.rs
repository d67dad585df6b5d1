//! The system's notifications. Their text comes from agents, and is never read as markup.

use reins_types::{ErrorCode, Result};
use serde_json::Value;
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

use crate::window;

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

/// Tells the pages which notification was clicked. The one that showed it raises its window.
pub fn follow_clicks(app: &AppHandle) -> tauri_plugin_notification::Result<()> {
    let handle = app.clone();
    app.notification().on_action(move |action| {
        if let Some(clicked) = action.notification().filter(|_| action.action_id() == "tap") {
            window::emit_to_other_windows(
                &handle,
                None,
                &format!("notification-{}", clicked.id()),
                Value::Null,
            );
        }
    })
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
