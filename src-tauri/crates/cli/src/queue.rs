//! `reins queue`: the messages that a chat's agent has not been given yet.

use std::process::ExitCode;

use reins_types::{
    ErrorCode, Result,
    chat::{ChatState, QueueChange},
    commands::{ChangeQueued, ResumeAtReset, ResumeQueue, UnqueueMessage},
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
    /// Print [{id, text, when}]
    #[arg(long, global = true, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

/// Each takes a message's id, or any start of it that is unique.
#[derive(clap::Subcommand)]
enum Command {
    /// Replace a message's text
    Edit {
        message: String,
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Move a message to a place in the queue, counted from 1
    Move {
        message: String,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        place: u32,
    },
    /// Send a message at the agent's next step
    Now { message: String },
    /// Take a message out
    Rm { message: String },
    /// Let a paused queue go on
    Resume {
        /// Once the usage limit that stopped the chat has been reset
        #[arg(long)]
        at_reset: bool,
    },
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?.id;
    let (_, state) = snapshot(&client, &session).await?;
    let change = async |message: &str, change| {
        client.call(ChangeQueued { session: session.clone(), message: named(&state, message)?, change }).await
    };
    match args.command {
        None => list(&state, args.json),
        Some(Command::Edit { message, text }) => {
            change(&message, QueueChange::Edit { text: text.join(" ") }).await?
        }
        Some(Command::Move { message, place }) => {
            change(&message, QueueChange::Move { to: place - 1 }).await?
        }
        Some(Command::Now { message }) => change(&message, QueueChange::SendNow).await?,
        Some(Command::Rm { message }) => {
            client.call(UnqueueMessage { session, message: named(&state, &message)? }).await?
        }
        Some(Command::Resume { at_reset: true }) => client.call(ResumeAtReset { session }).await?,
        Some(Command::Resume { at_reset: false }) => client.call(ResumeQueue { session }).await?,
    }
    Ok(ExitCode::SUCCESS)
}

fn named(state: &ChatState, start: &str) -> Result<String> {
    let mut found = state.queue.iter().filter(|message| !start.is_empty() && message.id.starts_with(start));
    match (found.next(), found.next()) {
        (Some(message), None) => Ok(message.id.clone()),
        (Some(_), _) => {
            Err(ErrorCode::Invalid.with(format!("Several messages start with {start}. Give more of the id.")))
        }
        (None, _) => Err(ErrorCode::NotFound.with(format!("No message {start:?} is queued."))),
    }
}

fn list(state: &ChatState, format: Format) {
    let rows = state.queue.iter().enumerate().map(|(at, message)| {
        let is_held = state.paused || at + state.held as usize >= state.queue.len();
        let when = match state.now.contains(&message.id) {
            true => "now",
            false if is_held => "paused",
            false => "next",
        };
        (message, when)
    });
    match format {
        Format::Json => output::json(
            &rows.map(|(it, when)| json!({"id": it.id, "text": it.text, "when": when})).collect(),
        ),
        Format::Text if state.queue.is_empty() => output::note("Nothing is queued."),
        Format::Text => {
            output::table(rows.map(|(it, when)| [it.id.clone(), when.to_owned(), it.text.clone()]))
        }
    }
}
