//! Quitting. Sessions belong to the host and go on without the app, so the person is told which are running,
//! and they are stopped only if the person says so. Those on other machines are never stopped from here.

use std::{path::Path, time::Duration};

use reins_client::{Client, Profile};
use reins_types::{
    ErrorCode, Result,
    commands::{ListSessions, StopSession},
    session::{Session, Status, Surface},
};
use tauri::{
    AppHandle, Manager, Wry, async_runtime,
    menu::{MenuItem, MenuItemKind},
};
use tauri_plugin_dialog::{
    DialogExt, MessageDialogBuilder, MessageDialogButtons, MessageDialogKind, MessageDialogResult,
};
use tokio::sync::{Mutex, oneshot};

use crate::preferences::Preferences;

const LEAVE: &str = "Leave running";
const STOP: &str = "Stop and quit";
const MOST_LISTED: usize = 8;
/// A host that hangs must not make the window impossible to close.
const HOST_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Quit {
    profile: Profile,
    asking: Mutex<()>,
}

impl Quit {
    pub fn new(profile: Profile) -> Self {
        Self { profile, asking: Mutex::default() }
    }
}

/// Quits, unless sessions are running and the person cancels the dialog.
pub fn request(app: &AppHandle) {
    let app = app.clone();
    async_runtime::spawn(async move {
        let quit = app.state::<Quit>();
        let Ok(_asking) = quit.asking.try_lock() else { return };
        match settle(&app, &quit.profile).await {
            Ok(true) => app.exit(0),
            Ok(false) => {}
            Err(error) => {
                let message = dialog(&app, "A session could not be stopped", error.message);
                message.kind(MessageDialogKind::Error).show(|_| {});
            }
        }
    });
}

/// The standard Quit item of macOS ends the process with no chance to ask.
pub fn replace_menu_item(app: &AppHandle) -> tauri::Result<()> {
    let items = app.menu().map(|menu| menu.items()).transpose()?.unwrap_or_default();
    let Some(MenuItemKind::Submenu(menu)) = items.first() else { return Ok(()) };
    let item = MenuItem::new(app, "Quit Reins", true, Some("Cmd+Q"))?;
    menu.remove_at(menu.items()?.len().saturating_sub(1))?;
    menu.append(&item)?;
    app.on_menu_event(move |app, event| {
        if event.id() == item.id() {
            request(app);
        }
    });
    Ok(())
}

/// Whether to go on and quit.
async fn settle(app: &AppHandle, profile: &Profile) -> Result<bool> {
    let Ok(Some((client, sessions))) = tokio::time::timeout(HOST_TIMEOUT, running(profile)).await else {
        return Ok(true);
    };
    let title = match sessions.len() {
        1 => "1 session is still running".to_owned(),
        count => format!("{count} sessions are still running"),
    };
    let (answer, answered) = oneshot::channel();
    let mut message = describe(&sessions);
    if !app.state::<Preferences>().hosts().is_empty() {
        message += " Sessions on other hosts carry on either way.";
    }
    dialog(app, &title, message)
        .buttons(MessageDialogButtons::YesNoCancelCustom(LEAVE.into(), STOP.into(), "Cancel".into()))
        .show_with_result(|result| _ = answer.send(result));
    let Ok(MessageDialogResult::Custom(choice)) = answered.await else { return Ok(false) };
    if choice == STOP {
        // All the calls are sent before any is awaited, so the sessions end together.
        let stops: Vec<_> =
            sessions.into_iter().map(|s| client.call(StopSession { session: s.id })).collect();
        for stop in stops {
            // One that was removed while the dialog was open has stopped already.
            stop.await
                .or_else(|error| if error.code == ErrorCode::NotFound { Ok(()) } else { Err(error) })?;
        }
    }
    Ok(choice == STOP || choice == LEAVE)
}

/// Asks over a connection of its own, which works even if the page has crashed. `None`: nothing is running.
async fn running(profile: &Profile) -> Option<(Client, Vec<Session>)> {
    let (client, _) = Client::connect(profile).await.ok()??;
    let mut sessions = client.call(ListSessions {}).await.ok()?;
    sessions.retain(|session| session.running);
    (!sessions.is_empty()).then_some((client, sessions))
}

fn dialog(app: &AppHandle, title: &str, message: String) -> MessageDialogBuilder<Wry> {
    let dialog = app.dialog().message(message).title(title);
    match app.webview_windows().values().max_by_key(|window| window.is_focused().unwrap_or_default()) {
        Some(window) => dialog.parent(window),
        None => dialog,
    }
}

fn describe(sessions: &[Session]) -> String {
    let mut lines: Vec<_> = sessions.iter().take(MOST_LISTED).map(line).collect();
    if sessions.len() > MOST_LISTED {
        lines.push(format!("and {} more", sessions.len() - MOST_LISTED));
    }
    format!(
        "{}\n\nWhat you leave running carries on, and is here when you open Reins again.",
        lines.join("\n")
    )
}

fn line(session: &Session) -> String {
    let project = Path::new(&session.folder).file_name().unwrap_or_default().display();
    let surface = match session.surface {
        Surface::Chat => "chat",
        Surface::Terminal => "terminal",
    };
    let title = if session.title.is_empty() { String::new() } else { format!("{}: ", session.title) };
    let mode = session.mode.as_ref().map(|mode| format!(", {}", mode.chosen.label())).unwrap_or_default();
    let status = match session.status {
        Status::Working => " (working)",
        Status::NeedsYou => " (needs you)",
        Status::Starting | Status::Idle | Status::Done | Status::Failed => "",
    };
    format!("• {title}{} {surface} in {project}{mode}{status}", session.agent)
}
