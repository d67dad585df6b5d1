//! `reins fork`, `rename`, `rm`, and `stop` for one session.

use std::process::ExitCode;

use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{ForkSession, RemoveSession, RenameSession, StopSession, SwitchSurface},
    rewind::Before,
    session::Surface,
};
use serde_json::json;

use crate::{
    connect,
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
pub struct Fork {
    /// The chat, as `reins ls` names it
    id: String,
    /// Keep only what came before your Nth message, counted from 1 as `reins show` does
    #[arg(long, value_name = "N")]
    before: Option<u32>,
    /// Hand the conversation over to this agent
    #[arg(long, value_name = "A")]
    agent: Option<String>,
    /// Work in a new task, with the files as they were at that point
    #[arg(long)]
    task: bool,
    #[arg(long, value_name = "M", help = crate::mode::help("no looser than the chat's own"))]
    mode: Option<PermissionMode>,
    /// Have a chat go on as a terminal
    #[arg(long, conflicts_with_all = ["before", "agent", "task", "mode", "chat"])]
    terminal: bool,
    /// Have a terminal go on as a chat
    #[arg(long, conflicts_with_all = ["before", "agent", "task", "mode"])]
    chat: bool,
    /// Print {session, agent, mode, folder}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

#[derive(clap::Args)]
pub struct Stop {
    /// Stop only this session, as `reins ls` names it
    id: Option<String>,
}

#[derive(clap::Args)]
pub struct Rename {
    /// The session, as `reins ls` names it
    id: String,
    #[arg(required = true)]
    title: Vec<String>,
}

#[derive(clap::Args)]
pub struct Remove {
    /// The session, as `reins ls` names it
    id: String,
}

pub async fn fork(args: Fork, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let source = connect::session(&client, &args.id).await?;
    let switches = if source.surface == Surface::Chat { args.terminal } else { args.chat };
    let fork = ForkSession {
        session: source.id.clone(),
        before: args.before.map(|number| Before::Message { number }),
        agent: args.agent,
        mode: args.mode,
        own_task: args.task,
    };
    let new = if switches {
        client.call(SwitchSurface { session: source.id }).await?
    } else {
        client.call(fork).await?
    };
    match args.json {
        Format::Json => {
            let mode = new.mode.map(|mode| mode.in_force);
            output::json(&json!({"session": new.id, "agent": new.agent, "mode": mode, "folder": new.folder}));
        }
        Format::Text if new.surface == Surface::Terminal => {
            output::line(&new.id);
            target.note(&format!("`reins attach {}` opens it.", new.id));
        }
        Format::Text => {
            output::line(&new.id);
            target
                .note(&format!("`reins run {} --resume {}` goes on, in {}.", new.agent, new.id, new.folder));
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn stop(Stop { id }: Stop, target: &Target) -> Result<ExitCode> {
    let Some(id) = id else { return target.stop().await };
    let (client, _) = target.connect().await?;
    client.call(StopSession { session: connect::session(&client, &id).await?.id }).await?;
    Ok(ExitCode::SUCCESS)
}

pub async fn rename(Rename { id, title }: Rename, target: &Target) -> Result<ExitCode> {
    let title = title.join(" ");
    if title.trim().is_empty() {
        return Err(ErrorCode::Invalid.with("The title is empty."));
    }
    let (client, _) = target.connect().await?;
    client.call(RenameSession { session: connect::session(&client, &id).await?.id, title }).await?;
    Ok(ExitCode::SUCCESS)
}

pub async fn remove(Remove { id }: Remove, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    client.call(RemoveSession { session: connect::session(&client, &id).await?.id }).await?;
    Ok(ExitCode::SUCCESS)
}
