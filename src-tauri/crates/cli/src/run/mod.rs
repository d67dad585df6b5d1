//! `reins run`: one chat turn. The agent's words go to standard output, and all else to standard error.

mod show;
mod worker;

use std::{io::IsTerminal, process::ExitCode};

use reins_client::{Client, Incoming, Update};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    chat::{ChatEvent, TurnOutcome},
    commands::*,
    inbox::InboxItem,
    launch,
    session::{ModeState, Session, Surface},
    worker::ChatReport,
};
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    signal::unix::{SignalKind, signal},
};

use crate::{connect, dialog::Dialog, output, term::requests::Requests, wait};
use show::Turn;

/// What shells report for a command that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Args {
    /// claude or codex
    agent: String,
    /// ask, accept-edits, auto or bypass [default: from settings, or the resumed chat's own]
    #[arg(long, value_name = "M")]
    mode: Option<PermissionMode>,
    /// Continue this chat, in its own folder
    #[arg(long, value_name = "ID")]
    resume: Option<String>,
    /// Work in a new task, with a branch and a worktree of its own
    #[arg(long, conflicts_with = "resume")]
    task: bool,
    /// Print the chat's id and return at once. Its requests wait in the inbox
    #[arg(long)]
    detach: bool,
    /// Go on even if the gate's hook cannot be verified, so that your rules and the guards may not apply
    #[arg(long)]
    without_gate: bool,
    /// Print only {session, mode, status, text}
    #[arg(long)]
    json: bool,
    /// The message. With no terminal to ask on, whatever the agent would ask is denied
    #[arg(required = true)]
    prompt: Vec<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let text = args.prompt.join(" ");
    if text.trim().is_empty() {
        return Err(ErrorCode::Invalid.with("The prompt is empty. Give it after `--`."));
    }
    let (client, mut incoming) = connect::host().await?;
    if wait::is_agent(&client).await? {
        return worker::run(&client, args, text).await;
    }
    connect::warn_about_settings(&client).await?;
    let (session, was_running) = open(&client, &args).await?;
    let id = session.id.clone();
    crate::trust::note_left_out(&client, &session.folder, &session.agent).await;

    if args.detach {
        return Ok(detached(
            &client.call(MessageChat { session: id, text, unattended: false }).await?,
            args.json,
        ));
    }

    let mut turn = Turn::new(!args.json);
    let outcome = take_turn(&client, &mut incoming, &id, text, &mut turn).await;
    let outcome = outcome.unwrap_or_else(|error| TurnOutcome::Failed { error });
    turn.finish();
    let session = connect::session(&client, &id).await.unwrap_or(session);
    if let Some(note) = session.mode.as_ref().and_then(|mode| mode.note.as_ref()) {
        output::note(note);
    }
    if !was_running && !turn.others_wait {
        client.call(StopSession { session: id.clone() }).await.ok();
    }

    if args.json {
        let status = match outcome {
            TurnOutcome::Completed => "completed",
            TurnOutcome::Interrupted => "interrupted",
            TurnOutcome::Failed { .. } => "failed",
        };
        let mode = session.mode.as_ref().map(ModeState::in_force);
        output::json(&json!({"session": id, "mode": mode, "status": status, "text": turn.reply()}));
    }
    match outcome {
        TurnOutcome::Completed => Ok(ExitCode::SUCCESS),
        TurnOutcome::Interrupted => Ok(INTERRUPTED.into()),
        TurnOutcome::Failed { error } => Err(error),
    }
}

fn detached(report: &ChatReport, json: bool) -> ExitCode {
    match json {
        true => output::json(&wait::summary(report)),
        false => output::line(&report.session.id),
    }
    ExitCode::SUCCESS
}

async fn new_task(client: &Client, args: &Args) -> Result<String> {
    let (folder, prompt) = (connect::current_folder()?, Some(args.prompt.join(" ")));
    let task = client.call(CreateTask { folder, name: None, prompt, base: None, mode: None }).await?;
    output::note(&format!("On the branch {}, in {}.", task.branch, task.folder));
    Ok(task.id)
}

/// The chat, and whether somebody else already had its agent running.
async fn open(client: &Client, args: &Args) -> Result<(Session, bool)> {
    let Some(id) = &args.resume else {
        let create = CreateSession {
            folder: connect::current_folder()?,
            task: if args.task { Some(new_task(client, args).await?) } else { None },
            agent: args.agent.clone(),
            surface: Surface::Chat,
            mode: args.mode,
            prompt: None,
            own_args: None,
            size: None,
            without_gate: Some(args.without_gate),
        };
        return Ok((client.call(create).await?, false));
    };

    let session = connect::session(client, id).await?;
    let agent = launch::agent(&client.call(GetSettings {}).await?.settings, &args.agent)?;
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
    if args.without_gate {
        client.call(WaiveGate { session: session.id.clone() }).await?;
    }
    let running = session.running;
    Ok((session, running))
}

async fn take_turn(
    client: &Client,
    incoming: &mut Incoming,
    session: &str,
    text: String,
    turn: &mut Turn,
) -> Result<TurnOutcome> {
    let session = session.to_owned();
    let listen = |kind| signal(kind).map_err(|error| ErrorCode::System.with(error.to_string()));
    let [interrupt, terminate, hangup] =
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(listen);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    let attended = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let mut keyboard = BufReader::new(tokio::io::stdin()).lines();
    let mut dialog: Option<Dialog> = None;
    let mut workers = if attended { Some(Requests::watch(&session, false).await?) } else { None };
    let mut from_worker = None;

    client.call(WatchChat { stream: 0, session: session.clone() }).await?;
    let send = SendMessage { session: session.clone(), text, images: vec![], unattended: !attended };
    let message = client.call(send).await?;
    let mut was_queued = false;
    let withdraw = || client.call(UnqueueMessage { session: session.clone(), message: message.clone() });

    let mut shown = None;
    loop {
        // A read that was begun for an earlier request cannot be cancelled, and may hold a line typed since.
        let open = dialog.as_ref().map(|dialog| (dialog.session.clone(), dialog.position));
        if std::mem::replace(&mut shown, open) != shown && shown.is_some() {
            tokio::select! { biased; _ = keyboard.next_line() => {}, () = std::future::ready(()) => {} }
        }
        let event = tokio::select! {
            update = incoming.next() => match update? {
                Update::Event(event) => event,
                Update::Bytes(_) => continue,
            },
            Some(request) = async { Some(workers.as_mut()?.changed().await) } => {
                from_worker = request?;
                ask(&mut dialog, &session, turn, from_worker.as_ref());
                continue;
            }
            line = keyboard.next_line(), if dialog.is_some() => {
                // The end of the input is an empty line, which denies.
                if let Some(dialog) = &mut dialog {
                    dialog.take(client, &line.ok().flatten().unwrap_or_default()).await;
                }
                continue;
            }
            _ = async { tokio::select! { s = interrupt.recv() => s, s = terminate.recv() => s, s = hangup.recv() => s } } => {
                if withdraw().await.is_ok() {
                    return Ok(TurnOutcome::Interrupted);
                }
                client.call(InterruptChat { session: session.clone() }).await?;
                continue;
            }
        };
        let state = match event {
            ChatEvent::TurnEnded { message: ended, outcome } if ended == message => return Ok(outcome),
            ChatEvent::TurnEnded { .. } => None,
            ChatEvent::Snapshot { items, state, .. } => {
                items.into_iter().for_each(|item| turn.put(&message, item));
                // What became of the message may be among the events that this stands for.
                was_queued = false;
                Some(state)
            }
            ChatEvent::Item { item } => {
                turn.put(&message, item);
                None
            }
            ChatEvent::Append { position, text } => {
                turn.append(position, &text);
                None
            }
            ChatEvent::State { state } => Some(state),
        };
        if attended {
            ask(&mut dialog, &session, turn, from_worker.as_ref());
        }
        let Some(state) = state else { continue };
        let is_queued = state.queue.iter().any(|queued| queued.id == message);
        turn.others_wait = !state.paused && state.queue.iter().any(|queued| queued.id != message);
        if std::mem::replace(&mut was_queued, is_queued) && !is_queued && !turn.has_begun() {
            output::note("The message was taken out of the chat's queue.");
            return Ok(TurnOutcome::Interrupted);
        }
        // The agent failed, or was stopped, before our turn came. The message must not run later, unwatched.
        if state.paused && is_queued {
            let error = connect::session(client, &session).await?.error;
            if withdraw().await.is_ok() {
                return Ok(error.map_or(TurnOutcome::Interrupted, |error| TurnOutcome::Failed { error }));
            }
        }
    }
}

/// A request stays on screen until it ends, so that an answer being typed never goes to another.
fn ask(dialog: &mut Option<Dialog>, session: &str, turn: &Turn, from_worker: Option<&InboxItem>) {
    let own = turn.open_request();
    let open = [
        own.map(|(position, _)| (session, position)),
        from_worker.map(|item| (item.session.as_str(), item.position)),
    ];
    if dialog.as_ref().is_none_or(|shown| !open.contains(&Some((shown.session.as_str(), shown.position)))) {
        let own = own.map(|(position, request)| Dialog::open(session, position, request.clone()));
        *dialog = own.or_else(|| from_worker.cloned().map(Dialog::of));
    }
}
