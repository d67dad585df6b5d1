//! The windows: where each opens, and that it only ever shows the app's own page. Those that are open when the
//! app ends, however it ends, open again with it. One that is closed before the last is forgotten.

use std::sync::Arc;

use reins_client::Profile;
use serde_json::{Value, json};
use tauri::{
    AppHandle, Manager, Theme, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent,
    webview::{Color, NewWindowResponse},
};

use crate::{
    connection::Connections,
    preferences::{Placement, Preferences},
    quit,
};

pub fn restore(app: &AppHandle) -> tauri::Result<()> {
    let labels = app.state::<Preferences>().windows();
    if labels.is_empty() { add(app) } else { labels.iter().try_for_each(|label| open(app, label)) }
}

pub fn add(app: &AppHandle) -> tauri::Result<()> {
    open(app, &app.state::<Preferences>().add_window())
}

/// Has every page but one's own hear an event.
pub fn emit_to_other_windows(app: &AppHandle, except: Option<&str>, name: &str, detail: Value) {
    let script = format!("dispatchEvent(new CustomEvent({}, {}))", json!(name), json!({ "detail": detail }));
    for window in app.webview_windows().values().filter(|window| Some(window.label()) != except) {
        // One that is closing has no use for it.
        window.eval(&script).ok();
    }
}

fn open(app: &AppHandle, label: &str) -> tauri::Result<()> {
    let builder = WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .title("Reins")
        .on_document_title_changed(|window, title| _ = window.set_title(&title))
        .min_inner_size(480.0, 400.0)
        .prevent_overflow()
        .data_directory(app.state::<Profile>().data.join("webview"))
        // Tauri's handler would keep dropped images from the page.
        .disable_drag_drop_handler()
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny);
    let builder = match app.state::<Preferences>().placement(label) {
        Some(Placement { x, y, width, height, maximized }) => {
            let builder = builder.inner_size(width, height).maximized(maximized);
            if is_on_a_monitor(app, x + width / 2.0, y + 50.0) {
                builder.position(x, y)
            } else {
                builder.center()
            }
        }
        None if app.webview_windows().is_empty() => builder.inner_size(1200.0, 780.0).center(),
        // Centred, it would hide the first one exactly.
        None => builder.inner_size(1040.0, 700.0),
    };
    let window = builder.build()?;
    // A webview is white until its page paints.
    if window.theme()? == Theme::Dark {
        window.set_background_color(Some(Color(24, 24, 24, 255)))?;
    }
    #[cfg(target_os = "linux")]
    window.with_webview(crate::webkit::tune)?;
    Ok(())
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::Moved(_) | WindowEvent::Resized(_) => _ = remember_placement(window),
        WindowEvent::CloseRequested { api, .. } if window.webview_windows().len() == 1 => {
            api.prevent_close();
            quit::request(window.app_handle());
        }
        WindowEvent::CloseRequested { .. } => window.state::<Preferences>().forget_window(window.label()),
        WindowEvent::Destroyed => window.state::<Arc<Connections>>().close(window.label()),
        _ => {}
    }
}

fn is_own_page(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    (url.scheme(), url.authority()) == own
}

/// The monitor that the window was last on may have been unplugged.
fn is_on_a_monitor(app: &AppHandle, x: f64, y: f64) -> bool {
    app.available_monitors().unwrap_or_default().iter().any(|monitor| {
        let corner = monitor.position().to_logical::<f64>(monitor.scale_factor());
        let size = monitor.size().to_logical::<f64>(monitor.scale_factor());
        (corner.x..corner.x + size.width).contains(&x) && (corner.y..corner.y + size.height).contains(&y)
    })
}

fn remember_placement(window: &Window) -> tauri::Result<()> {
    if window.is_minimized()? || window.is_fullscreen()? {
        return Ok(());
    }
    let preferences = window.state::<Preferences>();
    let maximized = window.is_maximized()?;
    let placement = match preferences.placement(window.label()) {
        Some(restored) if maximized => Placement { maximized, ..restored },
        _ => {
            let corner = window.outer_position()?.to_logical(window.scale_factor()?);
            let size = window.inner_size()?.to_logical(window.scale_factor()?);
            Placement { x: corner.x, y: corner.y, width: size.width, height: size.height, maximized }
        }
    };
    preferences.set_placement(window.label(), placement);
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_the_apps_own_page_may_load() {
        let loads = |url| is_own_page(&Url::parse(url).unwrap());
        assert!(loads("tauri://localhost/index.html#settings"));
        for url in
            ["https://example.com", "http://tauri.localhost", "tauri://localhost.example.com", "file:///a"]
        {
            assert!(!loads(url), "{url}");
        }
    }
}
