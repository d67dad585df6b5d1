//! Sends the message, and follows its turn to the end: printing it, asking its requests, and stopping it on Ctrl-C.

use std::io::IsTerminal;

use reins_client::{Client, Incoming, Update};
use reins_process::{Signal, Signals};
use reins_types::{
    Error, ErrorCode, Result,
    chat::{ChatEvent, TurnOutcome},
    commands::{Hello, InterruptChat, SendMessage, UnqueueMessage, WatchChat},
    inbox::InboxItem,
    wire::PROTOCOL,
};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};

use super::{prompt::Prompt, rejoin::rejoin, show::Turn};
use crate::{
    connect,
    dialog::Dialog,
    output, serve,
    target::Target,
    term::requests::{Requests, Scope},
};

/// The state of a followed turn, which is kept across reconnections.
struct Follower<'a> {
    session: String,
    message: String,
    turn: &'a mut Turn,
    attended: bool,
    keyboard: Lines<BufReader<Stdin>>,
    signals: Signals,
    /// The person has asked to stop, and the host has not confirmed it.
    stopping: bool,
    was_queued: bool,
}

/// Leaves `client` as the last connection.
pub async fn take_turn(
    target: &Target,
    client: &mut Client,
    incoming: Incoming,
    session: &str,
    Prompt { text, verbatim }: Prompt,
    turn: &mut Turn,
) -> Result<TurnOutcome> {
    let mut signals = Signals::listen(&[Signal::Interrupt, Signal::Terminate, Signal::Hangup])
        .map_err(|error| ErrorCode::System.with(error.to_string()))?;
    let attended = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let given_up = |error: Error| {
        error
            .code
            .with(format!("{error} The turn was not stopped: `reins wait {session}` shows how it ends."))
    };
    let reconnect = async |lost, signals: &mut Signals| {
        tokio::select! {
            again = target.reconnect() => again.map(|(client, _)| client).map_err(given_up),
            _ = signals.next() => Err(given_up(lost)),
        }
    };

    let hello = |client: &Client| client.call(Hello { protocol: PROTOCOL, link: None });
    let host = hello(client).await?;
    client.call(WatchChat { stream: 0, session: session.to_owned(), since: None }).await?;
    let send = SendMessage {
        session: session.to_owned(),
        text,
        images: vec![],
        unattended: !attended,
        verbatim: Some(verbatim),
        now: None,
    };
    let key = format!("{session} {} {}", std::process::id(), serve::now());
    let mut incoming = Some(incoming);
    let message = loop {
        let lost = match client.call_keyed(send.clone(), Some(key.clone())).await {
            Err(error) if target.has_dropped(&error) => error,
            sent => break sent?,
        };
        (*client, incoming) = (reconnect(lost.clone(), &mut signals).await?, None);
        // A host that has restarted has forgotten the key, and might run the message twice.
        if hello(client).await.map_err(given_up)?.run != host.run {
            return Err(given_up(lost));
        }
    };

    let mut follower = Follower {
        session: session.to_owned(),
        message,
        turn,
        attended,
        keyboard: BufReader::new(tokio::io::stdin()).lines(),
        signals,
        stopping: false,
        was_queued: false,
    };
    loop {
        let outcome = match incoming.take() {
            Some(incoming) => follower.follow(client, incoming).await,
            None => follower.resume(client).await,
        };
        let lost = match outcome {
            Err(error) if target.has_dropped(&error) => error,
            outcome => return outcome,
        };
        follower.turn.finish_at_terminal();
        *client = reconnect(lost, &mut follower.signals).await?;
    }
}

impl Follower<'_> {
    async fn resume(&mut self, client: &Client) -> Result<TurnOutcome> {
        let rejoined = rejoin(client, &self.session, &self.message).await?;
        let outcome = self.take(client, rejoined.snapshot).await?;
        self.turn.others_wait |= rejoined.overtaken;
        match outcome.or(rejoined.ended) {
            Some(outcome) => Ok(outcome),
            None => self.follow(client, rejoined.incoming).await,
        }
    }

    async fn follow(&mut self, client: &Client, mut incoming: Incoming) -> Result<TurnOutcome> {
        let mut workers = if self.attended {
            Some(Requests::watch(client, &self.session, Scope::Workers).await?)
        } else {
            None
        };
        let (mut dialog, mut from_worker) = (None::<Dialog>, None);
        loop {
            if self.stopping {
                if self.withdraw(client).await {
                    return Ok(TurnOutcome::Interrupted);
                }
                client.call(InterruptChat { session: self.session.clone() }).await?;
                self.stopping = false;
            }
            if self.attended {
                self.ask(&mut dialog, from_worker.as_ref()).await;
            }
            tokio::select! {
                update = incoming.next() => {
                    if let Update::Event(event) = update?
                        && let Some(outcome) = self.take(client, event).await?
                    {
                        return Ok(outcome);
                    }
                }
                Some(request) = async { Some(workers.as_mut()?.changed().await) } => from_worker = request?,
                line = self.keyboard.next_line(), if dialog.is_some() => {
                    // The end of the input is an empty line, which denies.
                    if let Some(dialog) = &mut dialog {
                        dialog.take(client, &line.ok().flatten().unwrap_or_default()).await;
                    }
                }
                _ = self.signals.next() => self.stopping = true,
            }
        }
    }

    /// A request stays on screen until it ends, so that an answer being typed never goes to another.
    async fn ask(&mut self, dialog: &mut Option<Dialog>, from_worker: Option<&InboxItem>) {
        let (session, own) = (self.session.as_str(), self.turn.open_request());
        let open = [
            own.map(|(position, _)| (session, position)),
            from_worker.map(|item| (item.session.as_str(), item.position)),
        ];
        if dialog.as_ref().is_some_and(|shown| open.contains(&Some((shown.session.as_str(), shown.position))))
        {
            return;
        }
        // A read that was begun for an earlier request cannot be cancelled, and may hold a line typed since.
        if open.iter().any(Option::is_some) {
            tokio::select! { biased; _ = self.keyboard.next_line() => {}, () = std::future::ready(()) => {} }
        }
        let own = own.map(|(position, request)| Dialog::open(session, position, request.clone()));
        *dialog = own.or_else(|| from_worker.cloned().map(Dialog::of));
    }

    /// Gives the outcome, if this event ends the turn.
    async fn take(&mut self, client: &Client, event: ChatEvent) -> Result<Option<TurnOutcome>> {
        let state = match event {
            ChatEvent::TurnEnded { message, outcome } => {
                return Ok((message == self.message).then_some(outcome));
            }
            ChatEvent::Snapshot { items, state, .. } => {
                items.into_iter().for_each(|item| self.turn.put(&self.message, item));
                // A snapshot replaces events that were missed, which may have included the message leaving the
                // queue.
                self.was_queued = false;
                state
            }
            ChatEvent::Item { item } => {
                self.turn.put(&self.message, item);
                return Ok(None);
            }
            ChatEvent::Append { position, text } => {
                self.turn.append(position, &text);
                return Ok(None);
            }
            ChatEvent::State { state } => state,
            ChatEvent::Draft { .. } => return Ok(None),
        };
        let is_queued = state.queue.iter().any(|queued| queued.id == self.message);
        self.turn.others_wait = !state.paused && state.queue.iter().any(|queued| queued.id != self.message);
        if std::mem::replace(&mut self.was_queued, is_queued) && !is_queued && !self.turn.has_begun() {
            output::note("The message was taken out of the chat's queue.");
            return Ok(Some(TurnOutcome::Interrupted));
        }
        // The agent failed, or was stopped, before our turn came. The message must not run later, unwatched.
        if state.paused && is_queued {
            let error = connect::session(client, &self.session).await?.error;
            if self.withdraw(client).await {
                return Ok(Some(
                    error.map_or(TurnOutcome::Interrupted, |error| TurnOutcome::Failed { error }),
                ));
            }
        }
        Ok(None)
    }

    /// Whether the message was still in the queue.
    async fn withdraw(&self, client: &Client) -> bool {
        client
            .call(UnqueueMessage { session: self.session.clone(), message: self.message.clone() })
            .await
            .is_ok()
    }
}
