//! `reins send`.

use std::process::ExitCode;

use reins_types::{Result, commands::MessageChat};

use crate::{output, target::Target, wait};

#[derive(clap::Args)]
pub struct Args {
    /// The chat, as `reins ls` names it
    id: String,
    /// Deny whatever the turn would ask, and leave nothing waiting in the inbox
    #[arg(long)]
    unattended: bool,
    /// Print {session, agent, mode, status, text, folder, branch, error}
    #[arg(long)]
    json: bool,
    #[arg(required = true)]
    message: Vec<String>,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = wait::chat_id(&client, &args.id).await?;
    let send = MessageChat { session, text: args.message.join(" "), unattended: args.unattended };
    let report = client.call(send).await?;
    if args.json {
        output::json(&wait::summary(&report));
    }
    Ok(ExitCode::SUCCESS)
}
