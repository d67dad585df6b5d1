//! A terminal session: the program that runs in it now, and the viewers who stay across its restarts.
//!
//! Every start states the session's mode again, and resumes the exact conversation if there is one.

mod claude;
mod codex;
mod ended;
mod gated;
mod observe;
mod prompt;
mod run;
mod tell;

use std::sync::Arc;

use parking_lot::Mutex;
use reins_terminal::Update;
use reins_types::{
    Error, ErrorCode, LaunchMode, PermissionMode, Result,
    launch::{Conversation, LaunchRequest},
    session::{SHELL, Session, Status, Timed},
    terminal::{TerminalEvent, TerminalSize},
};
use tokio::{
    sync::{Notify, watch},
    task::JoinHandle,
};

use crate::{connection::Outlet, gate::Gate, launcher::Prepared, sessions::Entry, transcript::Transcript};
use run::Run;

pub struct TerminalSession {
    pub entry: Arc<Entry>,
    pub gate: Arc<Gate>,
    /// Absent once its last screen has been put away.
    current: watch::Sender<Option<Arc<Run>>>,
    phase: watch::Sender<Phase>,
    /// The last that was asked for.
    size: Mutex<Option<TerminalSize>>,
    /// The task that follows the program. Starting and stopping hold this lock, so they take turns.
    running: tokio::sync::Mutex<Option<JoinHandle<()>>>,
    /// Messages are typed one at a time.
    telling: tokio::sync::Mutex<()>,
    turn_started: Notify,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    /// The program's end is not the session's, and neither viewers nor lists are told of it.
    Restarting,
    Ended,
}

impl TerminalSession {
    pub fn open(entry: Arc<Entry>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            gate: Gate::new(entry.clone(), Transcript::open(entry.services.db.clone(), &entry.id)?),
            entry,
            current: watch::Sender::new(None),
            phase: watch::Sender::new(Phase::Ended),
            size: Mutex::default(),
            running: Default::default(),
            telling: Default::default(),
            turn_started: Notify::new(),
        }))
    }

    /// For a terminal whose host was killed while it ran.
    pub fn recover(&self) -> Result<()> {
        self.entry.update(|record| mark_ended(&mut record.session, None))
    }

    /// The first start. A shell has nothing prepared.
    pub async fn begin(
        self: &Arc<Self>,
        prepared: Option<Prepared>,
        prompt: Option<String>,
        size: TerminalSize,
    ) -> Result<()> {
        *self.size.lock() = Some(size);
        let mut running = self.running.lock().await;
        *running = Some(self.spawn(prepared, prompt).await?);
        Ok(())
    }

    pub async fn start(self: &Arc<Self>) -> Result<()> {
        let mut running = self.running.lock().await;
        if *self.phase.borrow() == Phase::Ended {
            *running = Some(self.spawn_again().await?);
        }
        Ok(())
    }

    pub async fn stop(&self) {
        self.end(&mut *self.running.lock().await).await;
    }

    /// If the new start fails, the agent stays stopped: it never runs on in a mode that the person has left.
    pub async fn set_mode(self: &Arc<Self>, mode: PermissionMode, timed: Option<Timed>) -> Result<()> {
        let mut running = self.running.lock().await;
        let state = self.entry.session().mode;
        let restarts = state.is_some_and(|state| {
            let holds = state.chosen == LaunchMode::Known(mode)
                && state.in_force() == state.chosen
                && !state.planning
                && !self.is_lowered();
            state.offered.contains(&mode) && !holds
        });
        if !restarts || *self.phase.borrow() == Phase::Ended {
            return self.entry.choose_mode(mode, timed);
        }
        let _hold = self.entry.services.activity.hold();
        self.phase.send_replace(Phase::Restarting);
        self.end(&mut running).await;
        let restarted = async {
            self.entry.choose_mode(mode, timed)?;
            *running = Some(self.spawn_again().await?);
            Ok(())
        };
        restarted.await.inspect_err(|error: &Error| self.finish(Some(error.clone())))
    }

    pub fn write(&self, data: Vec<u8>) -> Result<()> {
        self.heard_keys(&data)?;
        self.current.borrow().as_ref().ok_or_else(ended)?.write(&self.entry, data)
    }

    pub fn tree(&self) -> Option<reins_process::Tree> {
        Some(self.current.borrow().as_ref()?.terminal.tree().clone())
    }

    pub fn resize(&self, size: TerminalSize) {
        let changed = self.size.lock().replace(size) != Some(size);
        // Viewers of an ended terminal are shown it anew.
        self.current.send_if_modified(|current| {
            current.iter().for_each(|run| run.terminal.resize(size));
            changed && current.is_none()
        });
    }

    pub async fn show(self: Arc<Self>, mut outlet: Outlet) -> Option<()> {
        let mut current = self.current.subscribe();
        loop {
            let run = current.borrow_and_update().clone();
            tokio::select! {
                biased;
                changed = current.changed() => changed.ok()?,
                shown = self.show_run(run, &mut outlet) => {
                    shown?;
                    current.changed().await.ok()?;
                }
            }
        }
    }

    async fn show_run(&self, run: Option<Arc<Run>>, outlet: &mut Outlet) -> Option<()> {
        let Some(run) = run else { return self.show_ended(outlet).await };
        let mut viewer = run.terminal.viewer();
        *outlet.acks.lock() = Some(viewer.acks());
        while let Some(update) = viewer.next().await {
            if let Update::Event(TerminalEvent::Exited { .. }) = update {
                self.phase.subscribe().wait_for(|phase| *phase == Phase::Ended).await.ok()?;
            }
            match update {
                Update::Event(event) => outlet.event(event).await?,
                Update::Bytes(bytes) => outlet.bytes(&bytes).await?,
            }
        }
        Some(())
    }

    async fn spawn_again(self: &Arc<Self>) -> Result<JoinHandle<()>> {
        let record = self.entry.record();
        if record.session.agent == SHELL {
            return self.spawn(None, None).await;
        }
        let conversation = Some(match record.session.conversation {
            Some(id) => Conversation::Resume { id },
            None => Conversation::New { id: uuid::Uuid::new_v4().to_string() },
        });
        let prepared = self.entry.services.prepare(&LaunchRequest { conversation, ..record.launch }).await?;
        self.spawn(Some(prepared), None).await
    }

    async fn spawn(
        self: &Arc<Self>,
        prepared: Option<Prepared>,
        prompt: Option<String>,
    ) -> Result<JoinHandle<()>> {
        let size = self.size.lock().unwrap_or_default();
        let run = Arc::new(Run::start(&self.entry, &self.gate, prepared, prompt, size).await?);
        // A viewer may have asked for another while it was starting.
        run.terminal.resize(self.size.lock().unwrap_or(size));
        warn(&self.entry, self.entry.services.db.remove_last_screen(&self.entry.id));
        self.current.send_replace(Some(run.clone()));
        self.phase.send_replace(Phase::Running);

        let (this, hold) = (self.clone(), self.entry.services.activity.hold());
        Ok(tokio::spawn(async move {
            let error = tokio::select! {
                error = run.follow(&this.entry) => error,
                never = this.keep_storing(&run.terminal) => never,
            };
            warn(&this.entry, this.gate.expire().and(this.entry.turn_ended()));
            if *this.phase.borrow() != Phase::Restarting {
                this.finish(error);
            }
            drop(hold);
        }))
    }

    async fn end(&self, running: &mut Option<JoinHandle<()>>) {
        let run = self.current.borrow().clone();
        let (Some(run), Some(follower)) = (run, running.take()) else { return };
        if !follower.is_finished() {
            // Only a live process shows which conversation it has.
            run.look(&self.entry).await.ok();
            run.terminal.tree().stop().await;
            follower.await.ok();
        }
    }

    fn finish(&self, error: Option<Error>) {
        warn(&self.entry, self.put_away());
        record(&self.entry, |session| mark_ended(session, error));
        self.phase.send_replace(Phase::Ended);
    }
}

fn mark_ended(session: &mut Session, error: Option<Error>) {
    let status = if error.is_some() { Status::Failed } else { Status::Done };
    (session.running, session.status, session.error) = (false, status, error);
    if let Some(mode) = &mut session.mode {
        let differed = mode.in_force() != mode.chosen;
        (mode.reported, mode.planning) = (None, false);
        mode.note.take_if(|_| differed);
    }
}

fn record(entry: &Entry, change: impl FnOnce(&mut Session)) {
    warn(entry, entry.update(|record| change(&mut record.session)));
}

/// For a failure that has nobody to be told of it.
fn warn(entry: &Entry, result: Result<()>) {
    if let Err(error) = result {
        tracing::warn!("Terminal {}: {error}", entry.id);
    }
}

fn ended() -> Error {
    ErrorCode::Invalid.with("This terminal has ended. Start it again.")
}
