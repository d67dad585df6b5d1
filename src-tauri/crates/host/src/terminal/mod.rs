//! A terminal session: the program that runs in it now, and the viewers who stay across its restarts.
//!
//! Every start states the session's mode again, and resumes the exact conversation if there is one.

mod ended;
mod gated;
mod message;
mod observe;
mod probe;
mod prompt;
mod run;

use std::sync::Arc;

use parking_lot::Mutex;
use reins_session::Pick;
use reins_store::Db;
use reins_terminal::Update;
use reins_types::{
    Error, ErrorCode, Result,
    chat::TurnOutcome,
    launch::{Conversation, LaunchRequest},
    session::{SHELL, Status},
    terminal::{TerminalColours, TerminalEvent, TerminalSize},
};
use tokio::{
    sync::{Notify, watch},
    task::JoinHandle,
};

use crate::{
    activity::Activity,
    callers::Callers,
    clock::Clock,
    gate::Gate,
    launcher::{Launcher, Prepared},
    records::Record,
    secrets::Secrets,
    streams::StreamSender,
};
use run::Run;

const HOST_STOPPED: &str = "Reins was stopped during this turn. Start the terminal again to go on.";

pub struct TerminalContext {
    pub db: Arc<Db>,
    pub launcher: Arc<Launcher>,
    pub callers: Arc<Callers>,
    pub secrets: Arc<Secrets>,
    pub activity: Activity,
    pub now: Clock,
    /// What a program is told when it asks for the terminal's colours.
    pub colours: Mutex<TerminalColours>,
}

pub struct TerminalSession {
    pub record: Record,
    pub gate: Arc<Gate>,
    context: Arc<TerminalContext>,
    /// Absent once its last screen has been stored.
    current: watch::Sender<Option<Arc<Run>>>,
    phase: watch::Sender<Phase>,
    /// The size that a viewer last asked for.
    size: Mutex<Option<TerminalSize>>,
    /// The task that follows the program. Starting and stopping hold this lock, so they take turns.
    running: tokio::sync::Mutex<Option<JoinHandle<()>>>,
    /// Messages are typed one at a time.
    sending: tokio::sync::Mutex<()>,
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
    pub fn open(record: Record, gate: Arc<Gate>, context: Arc<TerminalContext>) -> Arc<Self> {
        Arc::new(Self {
            record,
            gate,
            context,
            current: watch::Sender::new(None),
            phase: watch::Sender::new(Phase::Ended),
            size: Mutex::default(),
            running: Default::default(),
            sending: Default::default(),
            turn_started: Notify::new(),
        })
    }

    /// For a terminal whose host was killed while it ran. A turn that this cut off has failed.
    pub fn recover(&self) -> Result<()> {
        let cut_off = crate::records::is_at_work(&self.record.session())
            .then(|| ErrorCode::AgentFailed.with(HOST_STOPPED));
        self.run_ended(cut_off.clone()).and(self.mark_ended(cut_off))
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
    pub async fn pick(self: &Arc<Self>, pick: Pick) -> Result<()> {
        let mut running = self.running.lock().await;
        if !self.record.read(|machine| machine.mode_for(pick).map(|mode| machine.restarts_for(mode)))? {
            return self.record.pick(pick);
        }
        let _hold = self.context.activity.hold();
        self.phase.send_replace(Phase::Restarting);
        self.end(&mut running).await;
        let restarted = async {
            self.record.pick(pick)?;
            *running = Some(self.spawn_again().await?);
            Ok(())
        };
        let restarted: Result<()> = restarted.await;
        if let Err(error) = &restarted {
            self.finish(Some(error.clone())).await;
        }
        restarted
    }

    pub fn write(&self, data: Vec<u8>) -> Result<()> {
        let (run, entered) = (self.current.borrow().clone().ok_or_else(ended)?, data.contains(&b'\r'));
        self.record.warn(self.note_input(&data));
        run.terminal.write(data).map_err(|error| match error.kind() {
            std::io::ErrorKind::QuotaExceeded => ErrorCode::TooLarge.with(error.to_string()),
            _ => ended(),
        })?;
        if entered {
            self.assume_conversation(&run);
        }
        Ok(())
    }

    pub fn tree(&self) -> Option<reins_process::Tree> {
        Some(self.current.borrow().as_ref()?.terminal.tree().clone())
    }

    /// Changes with each piece of output from now on, while a program runs.
    pub fn output(&self) -> Option<watch::Receiver<()>> {
        let mut output = self.current.borrow().as_ref()?.terminal.output();
        output.mark_unchanged();
        Some(output)
    }

    pub fn resize(&self, size: TerminalSize) {
        let changed = self.size.lock().replace(size) != Some(size);
        // Viewers of an ended terminal get its screen again, at the new size.
        self.current.send_if_modified(|current| {
            current.iter().for_each(|run| run.terminal.resize(size));
            changed && current.is_none()
        });
    }

    pub async fn show(self: Arc<Self>, mut stream_sender: StreamSender) -> Option<()> {
        let mut current = self.current.subscribe();
        loop {
            let run = current.borrow_and_update().clone();
            tokio::select! {
                biased;
                changed = current.changed() => changed.ok()?,
                shown = self.show_run(run, &mut stream_sender) => {
                    shown?;
                    current.changed().await.ok()?;
                }
            }
        }
    }

    async fn show_run(&self, run: Option<Arc<Run>>, stream_sender: &mut StreamSender) -> Option<()> {
        let Some(run) = run else { return self.show_ended(stream_sender).await };
        let mut viewer = run.terminal.viewer();
        *stream_sender.acks.lock() = Some(viewer.acks());
        while let Some(update) = viewer.next().await {
            if let Update::Event(TerminalEvent::Exited { .. }) = update {
                self.phase.subscribe().wait_for(|phase| *phase == Phase::Ended).await.ok()?;
            }
            match update {
                Update::Event(event) => stream_sender.event(event).await?,
                Update::Bytes(bytes) => stream_sender.bytes(&bytes).await?,
            }
        }
        Some(())
    }

    async fn spawn_again(self: &Arc<Self>) -> Result<JoinHandle<()>> {
        let stored = self.record.stored();
        if stored.session.agent == SHELL {
            return self.spawn(None, None).await;
        }
        let conversation = Some(match stored.session.conversation.clone() {
            Some(id) => Conversation::Resume { id },
            None => Conversation::New { id: uuid::Uuid::new_v4().to_string() },
        });
        let prepared =
            self.context.launcher.prepare(&LaunchRequest { conversation, ..stored.next_launch() }).await?;
        self.spawn(Some(prepared), None).await
    }

    async fn spawn(
        self: &Arc<Self>,
        prepared: Option<Prepared>,
        prompt: Option<String>,
    ) -> Result<JoinHandle<()>> {
        let run = Arc::new(self.start_run(prepared, prompt).await?);
        self.record.warn(self.context.db.remove_last_screen(self.record.id()));
        self.current.send_replace(Some(run.clone()));
        self.phase.send_replace(Phase::Running);

        let (this, hold) = (self.clone(), self.context.activity.hold());
        Ok(tokio::spawn(async move {
            let error = this.follow(&run).await;
            this.record.warn(this.run_ended(error.clone()));
            if *this.phase.borrow() != Phase::Restarting {
                this.finish(error).await;
            }
            drop(hold);
        }))
    }

    async fn end(&self, running: &mut Option<JoinHandle<()>>) {
        let run = self.current.borrow().clone();
        let (Some(run), Some(follower)) = (run, running.take()) else { return };
        if !follower.is_finished() {
            // Only a live process shows which conversation it has.
            self.look(&run).await;
            run.terminal.tree().stop().await;
            follower.await.ok();
        }
    }

    async fn finish(&self, error: Option<Error>) {
        self.record.warn(self.store_screen().await);
        self.record.warn(self.mark_ended(error));
        self.phase.send_replace(Phase::Ended);
    }

    fn run_ended(&self, error: Option<Error>) -> Result<()> {
        let outcome = error.map_or(TurnOutcome::Interrupted, |error| TurnOutcome::Failed { error });
        self.record.observe(|_, machine| machine.agent_ended(outcome)).and(self.record.expire_stored())
    }

    fn mark_ended(&self, error: Option<Error>) -> Result<()> {
        let status = if error.is_some() { Status::Failed } else { Status::Done };
        self.record.observe(|stored, _| {
            (stored.session.running, stored.session.status, stored.session.error) = (false, status, error);
        })
    }
}

fn ended() -> Error {
    ErrorCode::Invalid.with("This terminal has ended. Start it again.")
}
