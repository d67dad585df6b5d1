//! The window: where it opens, and that it only ever shows the app's own page.

use reins_client::Profile;
use tauri::{
    AppHandle, Manager, Theme, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent,
    webview::{Color, NewWindowResponse},
};

use crate::{
    connection::Connections,
    preferences::{Placement, Preferences},
    quit,
};

pub fn open(app: &AppHandle, profile: &Profile) -> tauri::Result<()> {
    let builder = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Reins")
        .min_inner_size(480.0, 400.0)
        .prevent_overflow()
        .data_directory(profile.data.join("webview"))
        // Tauri's handler would keep dropped images from the page.
        .disable_drag_drop_handler()
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny);
    let builder = match app.state::<Preferences>().placement() {
        Some(Placement { x, y, width, height, maximized }) => {
            let builder = builder.inner_size(width, height).maximized(maximized);
            if is_on_a_monitor(app, x + width / 2.0, y + 50.0) {
                builder.position(x, y)
            } else {
                builder.center()
            }
        }
        None => builder.inner_size(1200.0, 780.0).center(),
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
        WindowEvent::Destroyed => window.state::<Connections>().close(window.label()),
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
    let placement = match preferences.placement() {
        Some(restored) if maximized => Placement { maximized, ..restored },
        _ => {
            let corner = window.outer_position()?.to_logical(window.scale_factor()?);
            let size = window.inner_size()?.to_logical(window.scale_factor()?);
            Placement { x: corner.x, y: corner.y, width: size.width, height: size.height, maximized }
        }
    };
    preferences.set_placement(placement);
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
