//! `reins run`: one chat turn. The agent's words go to standard output, and all else to standard error.

mod follow;
mod prompt;
mod rejoin;
mod show;
mod worker;

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, PermissionMode, Result,
    chat::{ModelChoice, TurnOutcome},
    commands::*,
    launch::LaunchRequest,
    session::{Session, Surface},
    worker::ChatReport,
};
use serde_json::json;

use crate::{
    connect,
    output::{self, Format},
    target::Target,
    wait,
};
use show::Turn;

/// What shells report for a command that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Args {
    /// An agent that can chat, such as claude, codex, gemini, opencode, qwen-code or copilot
    agent: String,
    #[arg(long, value_name = "M", help = crate::mode::help("from settings, or the resumed chat's own"))]
    mode: Option<PermissionMode>,
    /// Continue this chat, or this session of `reins history`, in its own folder
    #[arg(long, value_name = "ID")]
    resume: Option<String>,
    /// Work in a new task, with a branch and a worktree of its own
    #[arg(long, conflicts_with = "resume")]
    task: bool,
    /// Quote this issue or pull request ahead of the prompt. With --task, the task starts from it
    #[arg(long, value_name = "LINK")]
    from: Option<String>,
    /// The chat's title, and with --task the task's name [default: from the prompt]
    #[arg(long)]
    name: Option<String>,
    /// The model, by the agent's own name for it. The chat keeps it
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// How hard the model thinks, such as low or high. The chat keeps it
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    effort: Option<String>,
    /// One of the agent's named accounts, or `default` [default: the project's, or the resumed chat's own]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Print the chat's id and return at once. Its requests wait in the inbox
    #[arg(long)]
    detach: bool,
    /// Go on even if the gate's hook cannot be verified, so that your rules and the guards may not apply
    #[arg(long)]
    without_gate: bool,
    /// Print only {session, mode, status, text}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
    /// The message, to which piped input is added. With no terminal to ask on, whatever the agent would ask is denied
    prompt: Vec<String>,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let mut prompt = match args.from.is_some() && args.prompt.is_empty() {
        true => prompt::Prompt { text: String::new(), verbatim: true },
        false => prompt::read(&args.prompt).await?,
    };
    let (mut client, incoming) = target.connect().await?;
    let mut title = args.name.clone();
    if let Some(link) = args.from.clone() {
        let linked = client.call(ReadLink { link }).await?;
        prompt.text = format!("{}\n{}", linked.prompt, prompt.text).trim_end().to_owned();
        title.get_or_insert(linked.source.title);
    }
    if wait::is_agent(&client).await? {
        return worker::run(&client, args, prompt.text, target).await;
    }
    connect::warn_about_settings(&client).await?;
    let (session, was_running) = open(&client, &args, &prompt.text, target).await?;
    let id = session.id.clone();
    if let Some(title) = title {
        client.call(RenameSession { session: id.clone(), title }).await?;
    }
    choose_model(&client, &args, &id).await?;
    crate::trust::note_left_out(target, &client, &session.folder, &session.agent).await;

    if args.detach {
        let (text, verbatim) = (prompt.text, Some(prompt.verbatim));
        client
            .call(SendMessage {
                session: id.clone(),
                text,
                images: vec![],
                unattended: false,
                verbatim,
                now: None,
            })
            .await?;
        return Ok(detached(&client.call(AwaitChat { session: id, seconds: Some(0) }).await?, args.json));
    }

    let mut turn = Turn::new(args.json);
    let outcome = follow::take_turn(target, &mut client, incoming, &id, prompt, &mut turn).await;
    let outcome = outcome.unwrap_or_else(|error| TurnOutcome::Failed { error });
    turn.finish();
    // The answer has been printed, so it does not wait in the inbox.
    client.call(MarkRead { session: id.clone() }).await.ok();
    let session = connect::session(&client, &id).await.unwrap_or(session);
    if let Some(note) = session.mode.as_ref().and_then(|mode| mode.note.as_ref()) {
        output::note(note);
    }
    if !was_running && !turn.others_wait {
        client.call(StopSession { session: id.clone() }).await.ok();
    } else {
        // This too waits for the turn's checkpoint, so that what a script edits next is no part of the turn.
        client.call(AwaitChat { session: id.clone(), seconds: Some(0) }).await.ok();
    }

    if args.json == Format::Json {
        let status = match outcome {
            TurnOutcome::Completed => "completed",
            TurnOutcome::Interrupted => "interrupted",
            TurnOutcome::Failed { .. } => "failed",
        };
        let mode = session.mode.as_ref().map(|mode| mode.in_force);
        output::json(&json!({"session": id, "mode": mode, "status": status, "text": turn.reply()}));
    }
    match outcome {
        TurnOutcome::Completed => Ok(ExitCode::SUCCESS),
        TurnOutcome::Interrupted => Ok(INTERRUPTED.into()),
        TurnOutcome::Failed { error } => Err(error),
    }
}

fn detached(report: &ChatReport, format: Format) -> ExitCode {
    match format {
        Format::Json => output::json(&wait::summary(report)),
        Format::Text => output::line(&report.session.id),
    }
    ExitCode::SUCCESS
}

/// An option that is not given stays as the chat has it.
async fn choose_model(client: &Client, args: &Args, session: &str) -> Result<()> {
    if args.model.is_none() && args.effort.is_none() {
        return Ok(());
    }
    let had = crate::show::snapshot(client, session).await?.1.choice;
    let choice =
        ModelChoice { model: args.model.clone().or(had.model), effort: args.effort.clone().or(had.effort) };
    client.call(SetChatModel { session: session.to_owned(), choice }).await
}

async fn new_task(client: &Client, args: &Args, prompt: &str, folder: String) -> Result<String> {
    let (name, prompt) = (args.name.clone(), Some(prompt.to_owned()));
    let task = match args.from.clone() {
        Some(link) => client.call(CreateLinkedTask { folder, link, name, base: None, mode: None }).await?,
        None => {
            client.call(CreateTask { folder, name, prompt, base: None, branch: None, mode: None }).await?
        }
    };
    crate::task::print_notice(&task);
    output::note(&format!("On the branch {}, in {}.", task.branch, task.folder));
    Ok(task.id)
}

/// The chat, and whether somebody else already had its agent running.
async fn open(client: &Client, args: &Args, prompt: &str, target: &Target) -> Result<(Session, bool)> {
    let Some(id) = &args.resume else {
        let folder = target.folder(client).await?;
        // A mistake in the account's name must leave no task behind.
        if args.task && args.account.is_some() {
            let (agent, account) = (args.agent.clone(), args.account.clone());
            let request = LaunchRequest { agent, account, surface: Surface::Chat, ..Default::default() };
            client.call(ExplainLaunch { request }).await?;
        }
        let create = CreateSession {
            task: if args.task { Some(new_task(client, args, prompt, folder.clone()).await?) } else { None },
            folder,
            agent: args.agent.clone(),
            account: args.account.clone(),
            surface: Surface::Chat,
            mode: args.mode,
            prompt: None,
            own_args: None,
            size: None,
            without_gate: Some(args.without_gate),
        };
        return Ok((client.call(create).await?, false));
    };

    let agent = reins_launch::agent(&client.call(GetSettings {}).await?.settings, &args.agent)?;
    let session = match connect::session(client, id).await {
        Err(error) if error.code == ErrorCode::NotFound => {
            crate::history::open(client, target, &agent.id, id).await?.ok_or(error)?
        }
        found => found?,
    };
    if session.surface != Surface::Chat || session.agent != agent.id {
        return Err(
            ErrorCode::Invalid.with(format!("{id} is not a {} chat. `reins ls` lists sessions.", agent.name))
        );
    }
    if let Some(wanted) = args.mode {
        let offered = session.mode.as_ref().is_some_and(|mode| mode.offered.contains(&wanted));
        let mode = if offered { wanted } else { PermissionMode::Ask };
        if mode != wanted {
            output::note(&format!("This chat does not offer {wanted}, so it runs in {mode}."));
        }
        client.call(SetSessionMode { session: session.id.clone(), mode }).await?;
    }
    if let Some(account) = args.account.clone() {
        client.call(SetChatAccount { session: session.id.clone(), account, resume: None }).await?;
    }
    if args.without_gate {
        client.call(WaiveGate { session: session.id.clone() }).await?;
    }
    let running = session.running;
    Ok((session, running))
}
