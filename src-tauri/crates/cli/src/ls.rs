//! `reins ls`.

use std::process::ExitCode;

use reins_types::{Result, commands::ListSessions, session::Session};
use serde_json::json;

use crate::{describe, output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let sessions = client.call(ListSessions {}).await?;
    if args.json {
        output::json(&sessions.iter().map(summary).collect());
    } else if sessions.is_empty() {
        target.note("No sessions yet. Start one with `reins run` or `reins term`.");
    } else {
        table(&sessions);
    }
    Ok(ExitCode::SUCCESS)
}

fn summary(session: &Session) -> serde_json::Value {
    let mut summary = json!({
        "id": session.id,
        "parent": session.parent,
        "agent": session.agent,
        "surface": session.surface,
        "mode": session.mode.as_ref().map(|mode| mode.in_force),
        "status": session.status,
        "running": session.running,
        "folder": session.folder,
        "title": session.title,
    });
    session.account.iter().for_each(|account| summary["account"] = json!(account));
    summary
}

fn table(sessions: &[Session]) {
    let header = ["ID", "AGENT", "KIND", "MODE", "STATUS", "FOLDER", "TITLE"].map(str::to_owned);
    let rows = sessions.iter().map(|session| {
        let mode = session.mode.as_ref().map(describe::mode);
        [
            session.id.clone(),
            describe::agent(&session.agent, session.account.as_deref()),
            output::word(session.surface),
            mode.unwrap_or("-").to_owned(),
            output::word(session.status),
            session.folder.clone(),
            session.title.clone(),
        ]
    });
    output::table(std::iter::once(header).chain(rows));
}
