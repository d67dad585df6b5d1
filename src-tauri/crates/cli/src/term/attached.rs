//! Relays keys, output and size until the program ends or the person leaves. Leaving never stops the program.

use std::{io, process::ExitCode, time::Duration};

use reins_client::{Client, Incoming, Update};
use reins_process::{InputMode, Signal, Signals, console::Resizes};
use reins_types::{
    Error, ErrorCode, Result,
    commands::{AckTerminal, ResizeTerminal, WatchTerminal, WriteTerminal},
    inbox::InboxItem,
    session::{ModeState, Session},
    terminal::TerminalEvent,
    wire::StreamId,
};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};

use super::{
    display::{self, Display},
    keyboard::{DETACH_NAME, Input, Keyboard},
    requests::{Requests, Scope},
};
use crate::{connect, describe, dialog::Dialog, output, target::Target};

const STREAM: StreamId = 0;
/// The hint waits for a pause in the output, since an agent begins by clearing the screen.
const HINT_AFTER: Duration = Duration::from_millis(400);
const HINT_FOR: Duration = Duration::from_secs(4);
/// How long leaving waits for the last keys to arrive.
const LAST_KEYS: Duration = Duration::from_secs(1);
/// These would otherwise end this process with the terminal still raw.
const ENDING: [Signal; 4] = [Signal::Hangup, Signal::Interrupt, Signal::Quit, Signal::Terminate];

pub struct Attachment {
    pub client: Client,
    pub incoming: Incoming,
    pub session: Session,
    pub keyboard: Keyboard,
}

enum End {
    Exited(Option<i32>),
    Detached,
    Signal(Signal),
    /// The link dropped under piped input. A script must not go on with a part missing.
    Gap(Error),
}

#[derive(Clone, Copy)]
enum Hint {
    Waiting,
    Showing,
}

impl Attachment {
    pub async fn run(mut self, target: &Target) -> Result<ExitCode> {
        let mut display = Display::default();
        let end = self.relay_until_end(&mut display, target).await;
        let skipped = display.skipped();
        drop((display, self.keyboard));

        let (end, id) = (end?, &self.session.id);
        if let Some(note) = self.session.mode.as_ref().and_then(|mode| mode.note.as_ref()) {
            output::note(note);
        }
        if skipped {
            output::note("reins: The screen was redrawn in places, so this is not every byte of the output.");
        }
        let left = || target.note(&format!("Detached. It is still running: `reins attach {id}`"));
        match end {
            End::Exited(Some(code)) => Ok(ExitCode::from(code as u8)),
            End::Exited(None) => {
                let error = connect::session(&self.client, id).await.ok().and_then(|session| session.error);
                let stopped =
                    format!("The terminal was stopped. `reins attach --resume {id}` starts it again.");
                Err(error.unwrap_or(ErrorCode::AgentFailed.with(stopped)))
            }
            End::Gap(lost) => Err(lost.code.with(format!(
                "{lost} Some input may not have arrived, so the rest was not sent. See `reins attach {id}`."
            ))),
            End::Detached => {
                left();
                Ok(ExitCode::SUCCESS)
            }
            End::Signal(signal) => {
                left();
                Ok(signal.exit_code().into())
            }
        }
    }

    /// Relays over one connection after another. No key is ever sent twice.
    async fn relay_until_end(&mut self, display: &mut Display, target: &Target) -> Result<End> {
        let mut signals = Signals::listen(&ENDING).map_err(failed)?;
        let id = self.session.id.clone();
        let given_up = |error: Error| {
            error.code.with(format!("{error} The terminal was not stopped: `reins attach {id}`"))
        };
        loop {
            let mut writes = JoinSet::new();
            let lost = match self.relay(display, &mut signals, &mut writes, target).await {
                Err(error) if target.has_dropped(&error) => error,
                end => {
                    timeout(LAST_KEYS, writes.join_all()).await.ok();
                    return end;
                }
            };
            if !self.keyboard.is_terminal() && !writes.is_empty() {
                return Ok(End::Gap(lost));
            }
            display.cover().map_err(failed)?;
            self.keyboard.set_mode(InputMode::Lines);
            let mut again = std::pin::pin!(target.reconnect());
            (self.client, self.incoming) = loop {
                tokio::select! {
                    again = &mut again => break again.map_err(given_up)?,
                    signal = signals.next() => return Ok(End::Signal(signal)),
                    // Keys typed while disconnected are dropped.
                    input = self.keyboard.next(), if self.keyboard.is_terminal() => {
                        let Input::Keys(_) = input else { return Ok(End::Detached) };
                    }
                }
            };
            self.keyboard.set_mode(InputMode::Raw);
        }
    }

    /// `writes` holds the keys that the host has not confirmed.
    async fn relay(
        &mut self,
        display: &mut Display,
        signals: &mut Signals,
        writes: &mut JoinSet<Result<()>>,
        target: &Target,
    ) -> Result<End> {
        let mut resized = Resizes::listen().map_err(failed)?;
        let reconnected = display.has_begun();
        self.claim_size();
        self.client.call(WatchTerminal { stream: STREAM, session: self.session.id.clone() }).await?;
        let mut hint = None;
        if self.keyboard.is_terminal() {
            if !reconnected {
                let line = format!("Terminal {} · {DETACH_NAME} detaches", self.session.id);
                display.say(&line).map_err(failed)?;
            }
            hint = Some((Hint::Waiting, Instant::now() + HINT_AFTER));
        }

        let mut requests = match self.session.mode {
            Some(_) => Some(Requests::watch(&self.client, &self.session.id, Scope::OwnAndWorkers).await?),
            None => None,
        };
        let mut dialog: Option<Dialog> = None;
        if reconnected {
            self.catch_up(display).await?;
        }

        loop {
            tokio::select! {
                            biased;
                            signal = signals.next() => return Ok(End::Signal(signal)),
                            () = resized.next() => self.claim_size(),
                            Some(Ok(sent)) = writes.join_next() => match sent {
                                Err(error) if error.code == ErrorCode::TooLarge => return Err(error),
                                Err(error) if target.has_dropped(&error) && !self.keyboard.is_terminal() => return Ok(End::Gap(error)),
                                // A write fails if the program has just ended. Its exit event follows, so the error is ignored.
                                Ok(()) | Err(_) => {}
                            },
                            // Keys from a terminal are sent without waiting for a reply. Piped input waits, or it would queue
                // up without limit.
                            input = self.keyboard.next(), if self.keyboard.is_terminal() || writes.is_empty() => {
                                let Input::Keys(data) = input else { return Ok(End::Detached) };
                                if let Some(dialog) = &mut dialog {
                                    dialog.take(&self.client, &String::from_utf8_lossy(&data)).await;
                                    continue;
                                }
                                if hint.take().is_some() {
                                    display.hide_hint().map_err(failed)?;
                                }
                                if display.has_another_size() {
                                    self.claim_size();
                                }
                                let data = display.typed(data);
                                writes.spawn(self.client.call(WriteTerminal { session: self.session.id.clone(), data }));
                            }
                            // A request is shown over the screen, so it waits until the screen has been drawn.
                            Some(request) = async { Some(requests.as_mut()?.changed().await) }, if display.has_begun() => {
                                dialog = self.show_request(request?, display, target).map_err(failed)?;
                            }
                            update = self.incoming.next() => match update? {
                                Update::Event(TerminalEvent::Snapshot { size, .. }) => display.reset(size).map_err(failed)?,
                                Update::Event(TerminalEvent::Resized { size }) => display.resize(size),
                                Update::Event(TerminalEvent::Exited { code }) => return Ok(End::Exited(code)),
                                Update::Bytes(bytes) => {
                                    self.draw(display, &bytes)?;
                                    if let Some((Hint::Waiting, due)) = &mut hint {
                                        *due = Instant::now() + HINT_AFTER;
                                    }
                                    tokio::task::yield_now().await;
                                }
                            },
                            Some(step) = due(hint) => hint = match step {
                                Hint::Waiting => {
                                    let now = connect::session(&self.client, &self.session.id).await?;
                                    let prefix = if reconnected { "Reconnected · " } else { "" };
            display.show_hint(&format!("{prefix}{}", describe(now.mode.as_ref()))).map_err(failed)?;
                                    Some((Hint::Showing, Instant::now() + HINT_FOR))
                                }
                                Hint::Showing => display.hide_hint().map(|()| None).map_err(failed)?,
                            },
                        }
        }
    }

    /// After a reconnection, reads the snapshot and draws only its screen. The user's terminal already has the
    /// scrollback.
    async fn catch_up(&mut self, display: &mut Display) -> Result<()> {
        let mut left = usize::MAX;
        while left > 0 {
            match self.incoming.next().await? {
                Update::Event(TerminalEvent::Snapshot { size, length }) => {
                    display.reset(size).map_err(failed)?;
                    left = length as usize;
                }
                Update::Event(TerminalEvent::Resized { size }) => display.resize(size),
                // This comes only after all of a snapshot.
                Update::Event(TerminalEvent::Exited { .. }) => break,
                Update::Bytes(bytes) => {
                    self.draw(display, &bytes)?;
                    left = left.saturating_sub(bytes.len());
                }
            }
        }
        display.uncover().map_err(failed)
    }

    fn draw(&self, display: &mut Display, bytes: &[u8]) -> Result<()> {
        display.draw(bytes).map_err(failed)?;
        drop(self.client.call(AckTerminal { stream: STREAM, bytes: bytes.len() as u32 }));
        Ok(())
    }

    /// Shows a request in place of the screen or, with none, the screen again.
    fn show_request(
        &mut self,
        request: Option<InboxItem>,
        display: &mut Display,
        target: &Target,
    ) -> io::Result<Option<Dialog>> {
        if !self.keyboard.is_terminal() {
            if let Some(item) = request {
                target.note(&format!(
                    "reins: Waiting for `reins approve {}`: {}",
                    item.id(),
                    describe::summary(&item.request)
                ));
            }
            return Ok(None);
        }
        self.keyboard.set_mode(if request.is_some() { InputMode::Lines } else { InputMode::Raw });
        let Some(item) = request else { return display.uncover().map(|()| None) };
        display.cover()?;
        Ok(Some(Dialog::of(item)))
    }

    fn claim_size(&self) {
        if let Some(size) = display::size() {
            drop(self.client.call(ResizeTerminal { session: self.session.id.clone(), size }));
        }
    }
}

fn describe(mode: Option<&ModeState>) -> String {
    let label = |mode: &ModeState| if mode.enforced { mode.in_force.label() } else { "Agent's own default" };
    let mode = mode.map(|mode| format!("{} · ", label(mode))).unwrap_or_default();
    format!("{mode}{DETACH_NAME} detaches")
}

async fn due(hint: Option<(Hint, Instant)>) -> Option<Hint> {
    let (step, time) = hint?;
    sleep_until(time).await;
    Some(step)
}

fn failed(error: io::Error) -> Error {
    ErrorCode::System.with(format!("Cannot show the terminal: {error}. It is still running; see `reins ls`."))
}
