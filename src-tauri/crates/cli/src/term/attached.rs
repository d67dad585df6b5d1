//! Relays keys, output and size until the program ends or the person leaves. Leaving never stops the program.

use std::{io, process::ExitCode, time::Duration};

use reins_client::{Client, Incoming, Update};
use reins_types::{
    Error, ErrorCode, Result,
    commands::{AckTerminal, ResizeTerminal, WatchTerminal, WriteTerminal},
    inbox::InboxItem,
    session::{ModeState, Session},
    terminal::TerminalEvent,
    wire::StreamId,
};
use tokio::{
    signal::unix::{SignalKind, signal},
    time::{Instant, sleep_until},
};

use super::{
    display::{self, Display},
    keyboard::{DETACH_NAME, Input, Keyboard},
    requests::Requests,
};
use crate::{connect, describe, dialog::Dialog, output};

const STREAM: StreamId = 0;
/// The hint waits for a pause in the output, since an agent begins by clearing the screen.
const HINT_AFTER: Duration = Duration::from_millis(400);
const HINT_FOR: Duration = Duration::from_secs(4);

pub struct Attachment {
    pub client: Client,
    pub incoming: Incoming,
    pub session: Session,
    pub keyboard: Keyboard,
}

enum End {
    Exited(Option<i32>),
    Detached,
    Signal(SignalKind),
}

#[derive(Clone, Copy)]
enum Hint {
    Waiting,
    Showing,
}

impl Attachment {
    pub async fn run(mut self) -> Result<ExitCode> {
        let mut display = Display::default();
        let end = self.relay(&mut display).await;
        let skipped = display.skipped();
        drop((display, self.keyboard));

        let (end, id) = (end?, &self.session.id);
        if let Some(note) = self.session.mode.as_ref().and_then(|mode| mode.note.as_ref()) {
            output::note(note);
        }
        if skipped {
            output::note("reins: The screen was redrawn in places, so this is not every byte of the output.");
        }
        let left = || output::note(&format!("Detached. It is still running: `reins attach {id}`"));
        match end {
            End::Exited(Some(code)) => Ok(ExitCode::from(code as u8)),
            End::Exited(None) => {
                let error = connect::session(&self.client, id).await.ok().and_then(|session| session.error);
                let stopped =
                    format!("The terminal was stopped. `reins attach --resume {id}` starts it again.");
                Err(error.unwrap_or(ErrorCode::AgentFailed.with(stopped)))
            }
            End::Detached => {
                left();
                Ok(ExitCode::SUCCESS)
            }
            End::Signal(kind) => {
                left();
                Ok(ExitCode::from(128 + kind.as_raw_value() as u8))
            }
        }
    }

    async fn relay(&mut self, display: &mut Display) -> Result<End> {
        let mut resized = signal(SignalKind::window_change()).map_err(failed)?;
        let mut signalled = std::pin::pin!(ending_signal().map_err(failed)?);
        self.claim_size();
        self.client.call(WatchTerminal { stream: STREAM, session: self.session.id.clone() }).await?;
        let mut hint = None;
        if self.keyboard.is_terminal() {
            display.say(&format!("Terminal {} · {DETACH_NAME} detaches", self.session.id)).map_err(failed)?;
            hint = Some((Hint::Waiting, Instant::now() + HINT_AFTER));
        }

        let mut requests = match self.session.mode {
            Some(_) => Some(Requests::watch(&self.session.id, true).await?),
            None => None,
        };
        let mut dialog: Option<Dialog> = None;

        loop {
            tokio::select! {
                biased;
                kind = &mut signalled => return Ok(End::Signal(kind)),
                _ = resized.recv() => self.claim_size(),
                input = self.keyboard.next() => {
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
                    // Keys for a program that has just ended are of no account; its exit follows.
                    let sent = self.client.call(WriteTerminal { session: self.session.id.clone(), data }).await;
                    sent.or_else(|error| if error.code == ErrorCode::TooLarge { Err(error) } else { Ok(()) })?;
                }
                // A request that was there first waits for the screen, which it then covers.
                Some(request) = async { Some(requests.as_mut()?.changed().await) }, if display.has_begun() => {
                    dialog = self.put(request?, display).map_err(failed)?;
                }
                update = self.incoming.next() => match update? {
                    Update::Event(TerminalEvent::Snapshot { size }) => display.reset(size).map_err(failed)?,
                    Update::Event(TerminalEvent::Resized { size }) => display.resize(size),
                    Update::Event(TerminalEvent::Exited { code }) => return Ok(End::Exited(code)),
                    Update::Bytes(bytes) => {
                        display.draw(&bytes).map_err(failed)?;
                        drop(self.client.call(AckTerminal { stream: STREAM, bytes: bytes.len() as u32 }));
                        if let Some((Hint::Waiting, due)) = &mut hint {
                            *due = Instant::now() + HINT_AFTER;
                        }
                        tokio::task::yield_now().await;
                    }
                },
                Some(step) = due(hint) => hint = match step {
                    Hint::Waiting => {
                        let now = connect::session(&self.client, &self.session.id).await?;
                        display.show_hint(&describe(now.mode.as_ref())).map_err(failed)?;
                        Some((Hint::Showing, Instant::now() + HINT_FOR))
                    }
                    Hint::Showing => display.hide_hint().map(|()| None).map_err(failed)?,
                },
            }
        }
    }

    /// Shows a request in place of the screen or, with none, the screen again.
    fn put(&mut self, request: Option<InboxItem>, display: &mut Display) -> io::Result<Option<Dialog>> {
        if !self.keyboard.is_terminal() {
            if let Some(item) = request {
                output::note(&format!(
                    "reins: Waiting for `reins approve {}`: {}",
                    item.id(),
                    describe::summary(&item.request)
                ));
            }
            return Ok(None);
        }
        self.keyboard.take_lines(request.is_some());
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
    let label =
        |mode: &ModeState| if mode.enforced { mode.in_force().label() } else { "Agent's own default" };
    let mode = mode.map(|mode| format!("{} · ", label(mode))).unwrap_or_default();
    format!("{mode}{DETACH_NAME} detaches")
}

async fn due(hint: Option<(Hint, Instant)>) -> Option<Hint> {
    let (step, time) = hint?;
    sleep_until(time).await;
    Some(step)
}

/// These would otherwise end this process with the terminal still raw.
fn ending_signal() -> io::Result<impl Future<Output = SignalKind>> {
    let kinds = [SignalKind::hangup(), SignalKind::interrupt(), SignalKind::quit(), SignalKind::terminate()];
    let mut signals =
        kinds.into_iter().map(|kind| Ok((kind, signal(kind)?))).collect::<io::Result<Vec<_>>>()?;
    Ok(std::future::poll_fn(move |context| {
        let raised = signals
            .iter_mut()
            .find_map(|(kind, signal)| signal.poll_recv(context).is_ready().then_some(*kind));
        raised.map_or(std::task::Poll::Pending, std::task::Poll::Ready)
    }))
}

fn failed(error: io::Error) -> Error {
    ErrorCode::System.with(format!("Cannot show the terminal: {error}. It is still running; see `reins ls`."))
}
