//! `reins wait`, and how a chat's report is printed.

use std::{process::ExitCode, time::Duration};

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::{AwaitChat, Command, Hello, ListSessions},
    wire::PROTOCOL,
    worker::{ChatReport, Progress},
};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use crate::{
    connect,
    output::{self, Format},
    run::INTERRUPTED,
    target::Target,
};

/// As `timeout` exits.
const TIMED_OUT: u8 = 124;

#[derive(clap::Args)]
pub struct Args {
    /// The chat, as `reins ls` names it
    id: String,
    /// Give up after so many seconds, and exit with 124. The chat goes on
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// Print {session, agent, mode, status, text, folder, branch, error}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (mut client, _) = target.connect().await?;
    let session = chat_id(&client, &args.id).await?;
    let started = Instant::now();
    let left = || args.timeout.map(|all| Duration::from_secs(all.into()).saturating_sub(started.elapsed()));
    loop {
        let seconds = left().map(|left| left.as_secs_f64().ceil() as u32);
        let lost = match client.call(AwaitChat { session: session.clone(), seconds }).await {
            Err(error) if target.has_dropped(&error) => error,
            report => return conclude(report?, args.json, target),
        };
        let Ok(again) = timeout(left().unwrap_or(Duration::MAX), target.reconnect()).await else {
            output::note(&format!("reins: {lost}"));
            return Ok(TIMED_OUT.into());
        };
        (client, _) = again?;
    }
}

/// Whether the host takes this process for a part of an agent's session.
pub async fn is_agent(client: &Client) -> Result<bool> {
    let host = client.call(Hello { protocol: PROTOCOL, link: None }).await?;
    Ok(!host.capabilities.iter().any(|name| name == ListSessions::NAME))
}

/// A person may give the start of an id. An agent cannot list sessions, and has its workers' whole ids.
pub async fn chat_id(client: &Client, id: &str) -> Result<String> {
    Ok(if is_agent(client).await? { id.to_owned() } else { connect::session(client, id).await?.id })
}

pub fn summary(ChatReport { session, task, progress, text }: &ChatReport) -> Value {
    json!({
        "session": session.id,
        "agent": session.agent,
        "mode": session.mode.as_ref().map(|mode| mode.in_force),
        "status": progress,
        "text": text,
        "folder": session.folder,
        "branch": task.as_ref().map(|task| &task.branch),
        "error": session.error.as_ref().map(|error| &error.message),
    })
}

pub fn conclude(report: ChatReport, format: Format, target: &Target) -> Result<ExitCode> {
    if format == Format::Json {
        output::json(&summary(&report));
    } else if !report.text.is_empty() {
        output::line(report.text.trim_end());
    }
    let (code, why) = match report.progress {
        Progress::Completed => return Ok(ExitCode::SUCCESS),
        Progress::Failed => {
            return Err(report.session.error.unwrap_or(ErrorCode::AgentFailed.with("It failed.")));
        }
        Progress::Interrupted => (INTERRUPTED, "It was stopped before it had finished."),
        Progress::Working => (TIMED_OUT, "It is still at work."),
        Progress::NeedsYou => (TIMED_OUT, "It waits for an answer. `reins inbox` shows the request."),
    };
    target.note(&format!("reins: {why}"));
    Ok(code.into())
}
