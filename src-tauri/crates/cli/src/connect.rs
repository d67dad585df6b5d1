//! What the commands need of their surroundings: the host, the current folder, and sessions by id.

use std::path::PathBuf;

use reins_client::{Client, Incoming, Profile};
use reins_types::{
    ErrorCode, Result,
    commands::{GetSettings, ListSessions},
    session::Session,
};

use crate::output;

pub fn executable() -> Result<PathBuf> {
    std::env::current_exe()
        .map_err(|error| ErrorCode::System.with(format!("Cannot find this program: {error}.")))
}

pub async fn host() -> Result<(Client, Incoming)> {
    Client::connect_or_start(&Profile::current()?, &executable()?).await
}

pub fn current_folder() -> Result<String> {
    let folder = std::env::current_dir().map_err(|error| {
        ErrorCode::FolderGone
            .with(format!("The current folder is gone ({error}). Change to one that exists."))
    })?;
    Ok(folder.display().to_string())
}

/// For commands that settings decide: says what is wrong with the file.
pub async fn warn_about_settings(client: &Client) -> Result<()> {
    let state = client.call(GetSettings {}).await?;
    state.broken.iter().chain(&state.warnings).for_each(|problem| output::note(&format!("reins: {problem}")));
    Ok(())
}

/// The session with this id, or the only one whose id starts so.
pub async fn session(client: &Client, id: &str) -> Result<Session> {
    let mut sessions = client.call(ListSessions {}).await?;
    sessions.retain(|session| !id.is_empty() && session.id.starts_with(id));
    match (sessions.pop(), sessions.len()) {
        (Some(session), 0) => Ok(session),
        (Some(_), more) => {
            Err(ErrorCode::Invalid
                .with(format!("{} sessions start with {id}. Give more of the id.", more + 1)))
        }
        (None, _) => {
            Err(ErrorCode::NotFound.with(format!("There is no session {id:?}. `reins ls` lists them.")))
        }
    }
}
