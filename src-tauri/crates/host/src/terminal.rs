//! A terminal session: the program that runs in it now, and the viewers who stay across its restarts.

use std::sync::Arc;

use parking_lot::Mutex;
use reins_terminal::{Terminal, Update};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    launch::{Conversation, LaunchRequest},
    session::{SHELL, Status},
    terminal::{TerminalEvent, TerminalSize},
};
use tokio::{sync::watch, task::JoinHandle};

use crate::{connection::Outlet, launcher::Prepared, sessions::Entry};

pub struct TerminalSession {
    pub entry: Entry,
    /// Kept after its program ends, for the last screen.
    current: watch::Sender<Option<Terminal>>,
    size: Mutex<TerminalSize>,
    /// The task that waits for the program's end. Starting and stopping hold this lock, so they take turns.
    running: tokio::sync::Mutex<Option<JoinHandle<()>>>,
}

impl TerminalSession {
    pub fn open(entry: Entry) -> Arc<Self> {
        Arc::new(Self {
            entry,
            current: watch::Sender::new(None),
            size: Mutex::default(),
            running: Default::default(),
        })
    }

    /// For a terminal whose host was killed while it ran.
    pub fn recover(&self) -> Result<()> {
        self.entry.update(|record| (record.session.running, record.session.status) = (false, Status::Done))
    }

    /// The first start. A shell has nothing prepared, and gets the prompt typed in.
    pub async fn begin(
        self: &Arc<Self>,
        prepared: Option<Prepared>,
        prompt: Option<String>,
        size: TerminalSize,
    ) -> Result<()> {
        *self.size.lock() = size;
        let paste = prepared.as_ref().map_or(prompt, |prepared| prepared.launch.paste.clone());
        *self.running.lock().await = Some(self.spawn(prepared, paste).await?);
        Ok(())
    }

    pub async fn start(self: &Arc<Self>) -> Result<()> {
        let mut running = self.running.lock().await;
        if !self.entry.session().running {
            *running = Some(self.spawn(self.prepare_again().await?, None).await?);
        }
        Ok(())
    }

    pub async fn stop(&self) {
        self.end(&mut *self.running.lock().await).await;
    }

    pub async fn set_mode(self: &Arc<Self>, mode: PermissionMode) -> Result<()> {
        let mut running = self.running.lock().await;
        let was_running = self.entry.session().running;
        self.entry.choose_mode(mode)?;
        if was_running {
            self.end(&mut running).await;
            *running = Some(self.spawn(self.prepare_again().await?, None).await?);
        }
        Ok(())
    }

    pub fn write(&self, data: Vec<u8>) -> Result<()> {
        let terminal = self.current.borrow().clone();
        let terminal =
            terminal.ok_or_else(|| ErrorCode::Invalid.with("This terminal has ended. Start it again."))?;
        terminal.write(data).map_err(|error| ErrorCode::Invalid.with(error.to_string()))
    }

    pub fn resize(&self, size: TerminalSize) {
        *self.size.lock() = size;
        self.current.borrow().iter().for_each(|terminal| terminal.resize(size));
    }

    pub async fn show(self: Arc<Self>, mut outlet: Outlet) -> Option<()> {
        let mut current = self.current.subscribe();
        loop {
            let terminal = current.borrow_and_update().clone();
            let shown = async {
                let Some(terminal) = terminal else {
                    let size = *self.size.lock();
                    outlet.event(TerminalEvent::Snapshot { size }).await?;
                    return outlet.event(TerminalEvent::Exited { code: None }).await;
                };
                let mut viewer = terminal.viewer();
                *outlet.acks.lock() = Some(viewer.acks());
                while let Some(update) = viewer.next().await {
                    match update {
                        Update::Event(event) => outlet.event(event).await?,
                        Update::Bytes(bytes) => outlet.bytes(&bytes).await?,
                    }
                }
                Some(())
            };
            tokio::select! {
                shown = shown => {
                    shown?;
                    current.changed().await.ok()?;
                }
                changed = current.changed() => changed.ok()?,
            }
        }
    }

    async fn prepare_again(&self) -> Result<Option<Prepared>> {
        let record = self.entry.record();
        if record.session.agent == SHELL {
            return Ok(None);
        }
        let conversation = record.session.conversation.map(|id| Conversation::Resume { id });
        self.entry.services.prepare(&LaunchRequest { conversation, ..record.launch }).await.map(Some)
    }

    async fn spawn(
        self: &Arc<Self>,
        prepared: Option<Prepared>,
        paste: Option<String>,
    ) -> Result<JoinHandle<()>> {
        let (services, id) = (&self.entry.services, &self.entry.id);
        let spec = match &prepared {
            Some(prepared) => prepared.spec(id, prepared.launch.argv.clone())?,
            None => services.shell(id, &self.entry.session().folder).await?,
        };
        let terminal = Terminal::spawn(&spec, *self.size.lock()).map_err(|error| {
            ErrorCode::AgentFailed.with(format!("Cannot start {}: {error}.", spec.program.display()))
        })?;
        paste.into_iter().for_each(|text| terminal.paste_when_ready(text));
        self.current.send_replace(Some(terminal.clone()));
        self.record(|session| (session.running, session.status, session.error) = (true, Status::Idle, None));

        let (this, hold) = (self.clone(), services.activity.hold());
        Ok(tokio::spawn(async move {
            let code = terminal.exited().await.filter(|code| *code != 0 && prepared.is_some());
            let error = code.zip(prepared).map(|(code, prepared)| {
                let (name, said) = (prepared.agent.name, terminal.last_lines(5));
                ErrorCode::AgentFailed.with(format!("{name} exited with code {code}. It said:\n{said}"))
            });
            let status = if error.is_some() { Status::Failed } else { Status::Done };
            this.record(|session| (session.running, session.status, session.error) = (false, status, error));
            drop(hold);
        }))
    }

    async fn end(&self, running: &mut Option<JoinHandle<()>>) {
        let terminal = self.current.borrow().clone();
        if let (Some(terminal), Some(waiter)) = (terminal, running.take()) {
            terminal.tree().stop().await;
            waiter.await.ok();
        }
    }

    fn record(&self, change: impl FnOnce(&mut reins_types::session::Session)) {
        if let Err(error) = self.entry.update(|record| change(&mut record.session)) {
            tracing::warn!("Terminal {}: {error}", self.entry.id);
        }
    }
}
