//! `reins run` inside an agent's session, where it starts a worker.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::{AwaitChat, MessageChat, StartWorker},
};

use super::Args;
use crate::{output, target::Target, wait};

pub async fn run(client: &Client, args: Args, text: String, target: &Target) -> Result<ExitCode> {
    if args.without_gate || (args.resume.is_some() && args.mode.is_some()) {
        return Err(ErrorCode::Forbidden.with("Only the person can lift a worker's gate or change its mode."));
    }
    if args.model.is_some() || args.effort.is_some() || args.name.is_some() {
        return Err(ErrorCode::Forbidden.with("Only the person can choose a worker's model, effort or name."));
    }
    if args.account.is_some() {
        return Err(ErrorCode::Forbidden.with("Only the person can choose a worker's account."));
    }
    let report = match args.resume {
        Some(session) => client.call(MessageChat { session, text, unattended: false }).await?,
        None => {
            let start =
                StartWorker { agent: Some(args.agent), prompt: text, mode: args.mode, own_task: args.task };
            client.call(start).await?
        }
    };
    if args.detach {
        return Ok(super::detached(&report, args.json));
    }
    // The agent may give up on this command, and still wait for the worker later.
    output::note(&format!("Worker {} is at work in {}.", report.session.id, report.session.folder));
    wait::conclude(
        client.call(AwaitChat { session: report.session.id, seconds: None }).await?,
        args.json,
        target,
    )
}
