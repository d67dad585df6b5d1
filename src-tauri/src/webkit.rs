//! What WebKitGTK needs in order to draw promptly and without a flash, and to rest when nothing changes.

use std::path::Path;

use gtk::prelude::{GtkSettingsExt, StyleContextExt, WidgetExt};
use tauri::webview::PlatformWebview;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

/// WebKit would read the system's free memory every few seconds, and its page's whole memory map twice a minute.
/// Tauri makes the web context itself, so only a variable can turn that off.
///
/// # Safety
/// No other thread may have started.
pub unsafe fn stop_polling_memory() {
    // SAFETY: the caller's promise.
    unsafe { std::env::set_var(reins_client::QUIET_WEBKIT, "1") }
}

pub fn tune(webview: PlatformWebview) {
    let view = webview.inner();
    // Tauri knows the theme only where a desktop portal tells it; GTK always does.
    if let Some(color) = view.style_context().lookup_color("theme_bg_color") {
        view.set_background_color(&color);
    }
    // A blinking caret keeps WebKit's frame clock running, for as long as any field or terminal has the focus.
    if let Some(settings) = WidgetExt::settings(&view) {
        // Turned off, it would be drawn at every frame instead.
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(i32::MAX);
    }
    // With no graphics device, as in many virtual machines, emulating one is several times slower than doing without.
    if !Path::new("/dev/dri").exists()
        && let Some(settings) = WebViewExt::settings(&view)
    {
        settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
    }
}
