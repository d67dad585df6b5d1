//! `reins send`.

use std::process::ExitCode;

use reins_types::{
    Result,
    commands::{AwaitChat, MessageChat, SendMessage},
};

use crate::{output, target::Target, wait};

#[derive(clap::Args)]
pub struct Args {
    /// The chat, as `reins ls` names it
    id: String,
    /// Have it reach the agent at its next step, and not after the turn
    #[arg(long, conflicts_with = "unattended")]
    now: bool,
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
    let (text, unattended) = (args.message.join(" "), args.unattended);
    let report = if args.now {
        let send = SendMessage {
            session: session.clone(),
            text,
            images: vec![],
            unattended,
            verbatim: None,
            now: Some(true),
        };
        client.call(send).await?;
        client.call(AwaitChat { session, seconds: Some(0) }).await?
    } else {
        client.call(MessageChat { session, text, unattended }).await?
    };
    if args.json {
        output::json(&wait::summary(&report));
    }
    Ok(ExitCode::SUCCESS)
}
