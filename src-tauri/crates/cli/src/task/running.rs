//! `reins task run` and `reins task ports`.

use std::{path::Path, process::ExitCode};

use reins_client::{Client, Incoming};
use reins_types::{
    ErrorCode, Result,
    commands::{ListPorts, RunScript},
    task::{RUN, Task},
};
use serde_json::json;
use tokio::task::JoinSet;

use super::present;
use crate::{
    output::{self, Format},
    target::Target,
    term,
};

#[derive(clap::Args)]
pub struct Run {
    /// A task. Inside one, it can be left out
    name: Option<String>,
    /// A script of .reins/project.toml [default: run]
    script: Option<String>,
    /// Print its terminal's id, and return at once
    #[arg(long, short)]
    detach: bool,
}

pub async fn run(
    (client, incoming): (Client, Incoming),
    (tasks, folder): (Vec<Task>, &str),
    Run { name, script, detach }: Run,
    format: Format,
    target: &Target,
) -> Result<ExitCode> {
    let here = tasks.iter().find(|task| Path::new(folder).starts_with(&task.worktree)).cloned();
    let (task, script) = match (name.as_ref().map(|name| present(tasks, name)), here) {
        (Some(Err(_)) | None, Some(here)) if script.is_none() => (here, name),
        (Some(task), _) => (task?, script),
        (None, _) => return Err(ErrorCode::Invalid.with("Name a task. `reins task ls` lists them.")),
    };
    let name = script.unwrap_or_else(|| RUN.to_owned());
    let started = client.call(RunScript { folder: task.folder.clone(), name, size: term::size() }).await;
    let session = started.map_err(|error| match error.code {
        ErrorCode::Untrusted => error.code.with(format!("{error} Run `reins trust` in {}.", task.folder)),
        _ => error,
    })?;
    match (format, detach) {
        (Format::Json, _) => {
            output::json(&json!({ "session": session.id, "path": task.worktree, "port": task.port }))
        }
        (Format::Text, true) => output::line(&session.id),
        (Format::Text, false) => return term::show(client, incoming, session, target).await,
    }
    Ok(ExitCode::SUCCESS)
}

/// Another machine's ports are forwarded, for as long as this runs.
pub async fn ports(client: &Client, task: Task, format: Format, target: &Target) -> Result<ExitCode> {
    let (mut links, mut forwards) = (Vec::new(), JoinSet::new());
    for port in client.call(ListPorts { folder: task.worktree }).await? {
        let forward = target.forward(port.port).await?;
        links.push((format!("http://localhost:{}/", forward.as_ref().map_or(port.port, |it| it.port)), port));
        forward.map(|forward| forwards.spawn(forward.closed()));
    }
    if format == Format::Json {
        output::json(
            &links
                .iter()
                .map(|(link, it)| json!({ "port": it.port, "link": link, "session": it.session }))
                .collect(),
        );
    } else if links.is_empty() {
        output::note("Nothing in this task listens on a port.");
    } else {
        links.iter().for_each(|(link, _)| output::line(link));
    }
    let Some(host) = target.name().filter(|_| !forwards.is_empty()) else { return Ok(ExitCode::SUCCESS) };
    output::note(&format!("Forwarding to {host}. Ctrl-C ends it."));
    forwards.join_next().await;
    Err(ErrorCode::Disconnected.with(format!("The link to {host} was lost.")))
}
