//! `reins background`: the commands and subagents that a chat's agent has running in the background.

use std::process::ExitCode;

use reins_types::{
    ErrorCode, Result,
    commands::{ReadBackground, StopBackground},
};
use serde_json::json;

use crate::{
    connect,
    output::{self, Format},
    show::snapshot,
    target::Target,
};

#[derive(clap::Args)]
pub struct Args {
    /// The chat, as `reins ls` names it
    id: String,
    #[command(subcommand)]
    command: Option<Command>,
    /// Print [{position, kind, title}], or {output}
    #[arg(long, global = true, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

/// Each takes the number that the list gives.
#[derive(clap::Subcommand)]
enum Command {
    /// Print the end of a command's output, or a subagent's latest steps
    Output { number: u32 },
    /// Stop one, and leave the others
    Stop { number: u32 },
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?.id;
    let running = snapshot(&client, &session).await?.1.background;
    match (args.command, args.json) {
        (None, Format::Json) => output::json(&json!(running)),
        (None, Format::Text) if running.is_empty() => output::note("Nothing runs in the background."),
        (None, Format::Text) => output::table(
            running.into_iter().map(|it| [it.position.to_string(), output::word(it.kind), it.title]),
        ),
        (Some(Command::Output { number }), format) => {
            let text = client.call(ReadBackground { session, position: number }).await?;
            match format {
                Format::Json => output::json(&json!({ "output": text })),
                Format::Text => output::line(text.trim_end()),
            }
        }
        (Some(Command::Stop { number }), _) if running.iter().all(|it| it.position != number) => {
            return Err(
                ErrorCode::NotFound.with(format!("Nothing runs in the background as number {number}."))
            );
        }
        (Some(Command::Stop { number }), _) => {
            client.call(StopBackground { session, position: number }).await?
        }
    }
    Ok(ExitCode::SUCCESS)
}
