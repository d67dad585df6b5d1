//! `reins history`.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::{ListPastSessions, OpenPastSession},
    session::Session,
};
use serde_json::json;

use crate::{
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
pub struct Args {
    /// Print [{id, agent, folder, title, updated}]
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
    /// Only those with all of these in their title or messages
    words: Vec<String>,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let past = client
        .call(ListPastSessions { folder: target.folder(&client).await?, words: args.words.join(" ") })
        .await?;
    match args.json {
        Format::Json => output::json(&json!(past.sessions)),
        Format::Text if past.sessions.is_empty() => {
            output::note("No past session was found in this project.")
        }
        Format::Text => {
            let header = ["ID", "AGENT", "UPDATED", "FOLDER", "TITLE"].map(str::to_owned);
            let rows = past.sessions.into_iter().map(|it| {
                let agent = crate::describe::agent(&it.agent, it.account.as_deref());
                [it.id, agent, output::moment(it.updated), it.folder, it.title]
            });
            output::table(std::iter::once(header).chain(rows));
        }
    }
    past.problems.iter().for_each(|problem| output::note(&format!("reins: {problem}")));
    if past.skipped > 0 {
        output::note(&format!("reins: Files skipped as damaged or of an unknown format: {}.", past.skipped));
    }
    Ok(ExitCode::SUCCESS)
}

/// The chat for the agent's past session with this id, or the only one whose id starts so. `None` if it has none.
pub async fn open(client: &Client, target: &Target, agent: &str, id: &str) -> Result<Option<Session>> {
    let Ok(folder) = target.folder(client).await else { return Ok(None) };
    let mut found =
        client.call(ListPastSessions { folder: folder.clone(), words: String::new() }).await?.sessions;
    found.retain(|past| !id.is_empty() && past.id.starts_with(id));
    match (found.pop(), found.len()) {
        (None, _) => Ok(None),
        (Some(past), 0) if past.agent == agent => {
            client.call(OpenPastSession { folder, agent: past.agent, id: past.id }).await.map(Some)
        }
        (Some(past), 0) => Err(ErrorCode::Invalid.with(format!("{id} is a session of {}.", past.agent))),
        (Some(_), more) => Err(ErrorCode::Invalid
            .with(format!("{} past sessions start with {id}. Give more of the id.", more + 1))),
    }
}
