//! The desktop app: windows on the host. It owns no session, so nothing that happens to it stops an agent.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod connection;
mod forwards;
mod hosts;
mod notify;
mod preferences;
mod quit;
mod streams;
#[cfg(target_os = "linux")]
mod webkit;
mod window;

use std::{error::Error, future, process::ExitCode, thread};

use reins_client::Profile;
use tauri::Manager;

use crate::{connection::Connections, preferences::Preferences, quit::Quit};

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    // SAFETY: this is the only thread so far.
    unsafe {
        webkit::stop_polling_memory();
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Reins cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    // Each command is a task. On one thread they start in the order they came, so keystrokes keep theirs.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tauri::async_runtime::set(runtime.handle().clone());
    thread::spawn(move || runtime.block_on(future::pending::<()>()));

    let profile = Profile::current()?;
    profile.create_folders()?;
    tauri::Builder::default()
        .manage(Connections::start(profile.clone()))
        .manage(Quit::new(profile.clone()))
        .manage(forwards::Forwards::default())
        .manage(profile.clone())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_store::Builder::new().build())
        .invoke_handler(commands::handler())
        .on_window_event(window::on_event)
        .setup(move |app| {
            app.manage(Preferences::open(app.handle(), &profile)?);
            notify::follow_clicks(app.handle())?;
            if cfg!(target_os = "macos") {
                quit::replace_menu_item(app.handle())?;
            }
            Ok(window::restore(app.handle())?)
        })
        .run(tauri::generate_context!())?;
    Ok(())
}
