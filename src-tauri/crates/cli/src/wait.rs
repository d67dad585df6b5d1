//! `reins wait`, and how a chat's report is printed.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::{AwaitChat, Command, Hello, ListSessions},
    session::ModeState,
    wire::PROTOCOL,
    worker::{ChatReport, Progress},
};
use serde_json::{Value, json};

use crate::{connect, output, run::INTERRUPTED};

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
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let (client, _) = connect::host().await?;
    let session = chat_id(&client, &args.id).await?;
    conclude(client.call(AwaitChat { session, seconds: args.timeout }).await?, args.json)
}

/// Whether the host takes this process for a part of an agent's session.
pub async fn is_agent(client: &Client) -> Result<bool> {
    let host = client.call(Hello { protocol: PROTOCOL }).await?;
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
        "mode": session.mode.as_ref().map(ModeState::in_force),
        "status": progress,
        "text": text,
        "folder": session.folder,
        "branch": task.as_ref().map(|task| &task.branch),
        "error": session.error.as_ref().map(|error| &error.message),
    })
}

pub fn conclude(report: ChatReport, json: bool) -> Result<ExitCode> {
    if json {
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
    output::note(&format!("reins: {why}"));
    Ok(code.into())
}
