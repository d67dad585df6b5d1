//! `reins term` and `reins attach`: a terminal that the host owns, shown in this one.

mod attached;
mod display;
mod keyboard;
pub mod requests;

use std::process::ExitCode;

use reins_client::{Client, Incoming};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{CreateSession, SetTerminalColours, StartSession, WaiveGate},
    session::{SHELL, Session, Surface},
};

use crate::{connect, target::Target};
use attached::Attachment;
pub use display::size;
use keyboard::Keyboard;

#[derive(clap::Args)]
pub struct TermArgs {
    /// An agent, such as claude or codex, or `shell`
    agent: String,
    #[arg(long, value_name = "M", help = crate::mode::help("from settings"))]
    mode: Option<PermissionMode>,
    /// One of the agent's named accounts, or `default` [default: the project's]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Go on even if the gate's hook cannot be verified, so that your rules and the guards may not apply
    #[arg(long)]
    without_gate: bool,
    /// The agent's first prompt, or the shell's first command
    #[arg(last = true)]
    prompt: Vec<String>,
}

#[derive(clap::Args)]
pub struct AttachArgs {
    /// A terminal's id from `reins ls`, or the start of it
    id: String,
    /// If it has ended, start it again: an agent on the same conversation, in the same mode
    #[arg(long)]
    resume: bool,
    /// Go on even if the gate's hook cannot be verified, so that your rules and the guards may not apply
    #[arg(long, requires = "resume")]
    without_gate: bool,
}

pub async fn term(args: TermArgs, target: &Target) -> Result<ExitCode> {
    let is_shell = args.agent == SHELL;
    if is_shell && args.mode.is_some() {
        return Err(ErrorCode::Invalid.with("A shell has no permission mode. Leave out --mode."));
    }
    if is_shell && args.account.is_some() {
        return Err(ErrorCode::Invalid.with("A shell has no account. Leave out --account."));
    }
    let (client, incoming) = target.connect().await?;
    let folder = target.folder(&client).await?;
    connect::warn_about_settings(&client).await?;

    crate::trust::note_left_out(target, &client, &folder, &args.agent).await;

    let mut keyboard = Keyboard::open()?;
    if let Some(colours) = keyboard.ask_colours() {
        client.call(SetTerminalColours { colours }).await?;
    }
    let mut prompt = Some(args.prompt.join(" ")).filter(|prompt| !prompt.is_empty());
    if is_shell && !keyboard.is_terminal() {
        keyboard.feed_a_shell(prompt.take());
    }
    let session = client
        .call(CreateSession {
            folder,
            task: None,
            agent: args.agent,
            account: args.account,
            surface: Surface::Terminal,
            mode: args.mode,
            prompt,
            own_args: None,
            size: display::size(),
            without_gate: Some(args.without_gate),
        })
        .await?;
    Attachment { client, incoming, session, keyboard }.run(target).await
}

pub async fn attach(args: AttachArgs, target: &Target) -> Result<ExitCode> {
    let (client, incoming) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?;
    if std::env::var(reins_host::SESSION_VARIABLE).is_ok_and(|inside| inside == session.id) {
        return Err(ErrorCode::Invalid.with("You are already in that terminal."));
    }
    if args.resume && session.surface == Surface::Terminal {
        let session = session.id.clone();
        if args.without_gate {
            client.call(WaiveGate { session }).await?
        } else {
            client.call(StartSession { session }).await?
        }
    }
    show(client, incoming, session, target).await
}

/// Until its program ends or the person leaves.
pub async fn show(client: Client, incoming: Incoming, session: Session, target: &Target) -> Result<ExitCode> {
    Attachment { client, incoming, session, keyboard: Keyboard::open()? }.run(target).await
}
