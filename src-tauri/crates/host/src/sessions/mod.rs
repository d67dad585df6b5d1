//! All chats and terminals. Each is loaded when first used, and there is never more than one live object for it.

mod create;
mod memory;
mod ports;

use std::{collections::HashMap, sync::Arc};

use futures_util::future::join_all;
use parking_lot::Mutex;
use reins_session::{Machine, Pick};
use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    session::{SessionId, Surface},
};
use serde_json::Value;

use crate::{
    chat::{Chat, ChatContext},
    gate::{Gate, GateContext},
    launcher::Launcher,
    projects::Projects,
    records::{Record, Records},
    terminal::{TerminalContext, TerminalSession},
    worktrees::Worktrees,
};

pub struct Sessions {
    pub records: Arc<Records>,
    pub launcher: Arc<Launcher>,
    pub projects: Arc<Projects>,
    pub worktrees: Arc<Worktrees>,
    pub gates: Arc<GateContext>,
    pub chats: Arc<ChatContext>,
    pub terminals: Arc<TerminalContext>,
    pub live: Mutex<HashMap<SessionId, LiveSession>>,
}

#[derive(Clone)]
pub enum LiveSession {
    Chat(Arc<Chat>),
    Terminal(Arc<TerminalSession>),
}

impl Sessions {
    /// Ends the turns, requests and timed Full access of sessions whose host was killed under them.
    pub fn recover(&self) -> Result<()> {
        for stored in self.records.db.running_sessions()? {
            if !stored.session.is_listed() {
                self.records.get(&stored.session.id)?.remove()?;
                continue;
            }
            let live = self.get(&stored.session.id)?;
            live.record().expire_stored()?;
            match &live {
                LiveSession::Chat(chat) => chat.recover()?,
                LiveSession::Terminal(terminal) => terminal.recover()?,
            }
            live.record().observe(|_, machine| machine.end_full_access())?;
        }
        Ok(())
    }

    /// Chats that were to go on at the reset of a usage limit still do.
    pub fn take_up_resets(&self) -> Result<()> {
        let db = &self.records.db;
        let Some(awaiting) = db.fact::<Vec<SessionId>>(Fact::AwaitingReset)?.filter(|all| !all.is_empty())
        else {
            return Ok(());
        };
        db.set_fact(Fact::AwaitingReset, &Vec::<SessionId>::new())?;
        for id in awaiting {
            if let Err(error) = self.chat(&id).and_then(|chat| chat.take_up_reset()) {
                tracing::warn!("{id} does not go on at its reset: {error}");
            }
        }
        Ok(())
    }

    pub fn get(&self, id: &str) -> Result<LiveSession> {
        let known = self.live.lock().get(id).cloned();
        known.map_or_else(|| self.load(self.records.get(id)?), Ok)
    }

    pub fn chat(&self, id: &str) -> Result<Arc<Chat>> {
        match self.get(id)? {
            LiveSession::Chat(chat) => Ok(chat),
            LiveSession::Terminal(_) => {
                Err(ErrorCode::Invalid.with(format!("{id} is a terminal. Open it with `reins attach {id}`.")))
            }
        }
    }

    pub fn terminal(&self, id: &str) -> Result<Arc<TerminalSession>> {
        match self.get(id)? {
            LiveSession::Terminal(terminal) => Ok(terminal),
            LiveSession::Chat(_) => {
                Err(ErrorCode::Invalid
                    .with(format!("{id} is a chat. Continue it with `reins run --resume`.")))
            }
        }
    }

    /// Its workers follow, once it can start no more of them.
    pub async fn stop(&self, live: &LiveSession) {
        live.stop().await;
        let workers = self.records.below(live.record().id()).inspect_err(|error| tracing::warn!("{error}"));
        let running = workers.unwrap_or_default().into_iter().filter(|worker| worker.running);
        let running: Vec<_> = running.filter_map(|worker| self.get(&worker.id).ok()).collect();
        join_all(running.iter().map(LiveSession::stop)).await;
        self.records.checkpoints.settled(&live.record().session().folder).await;
    }

    /// Stops a chat's turn, and those of its workers.
    pub fn interrupt(&self, id: &str) -> Result<()> {
        let own = self.chat(id)?.interrupt();
        self.records.below(id)?.iter().map(|worker| self.chat(&worker.id)?.interrupt()).fold(own, Result::and)
    }

    pub async fn remove(&self, id: &str) -> Result<()> {
        let live = self.get(id)?;
        self.stop(&live).await;
        live.record().release_workers()?;
        live.record().remove()?;
        self.live.lock().remove(id);
        // Another client may have started it again while it was stopping.
        live.stop().await;
        self.launcher.remove_private_files(id);
        Ok(())
    }

    pub async fn stop_all(&self) {
        for live in self.loaded() {
            if let LiveSession::Chat(chat) = live {
                chat.hand_on_reset();
            }
        }
        join_all(self.loaded().iter().map(|live| self.stop(live))).await;
        self.records.end_all_full_access();
    }

    pub fn loaded(&self) -> Vec<LiveSession> {
        self.live.lock().values().cloned().collect()
    }

    /// Its processes, while it runs.
    fn tree_of(&self, live: &LiveSession) -> Option<reins_process::Tree> {
        match live {
            LiveSession::Chat(chat) => self.gates.callers.tree(chat.record.id()),
            LiveSession::Terminal(terminal) => terminal.tree(),
        }
    }

    fn load(&self, record: Record) -> Result<LiveSession> {
        let (id, gate) = (record.id().clone(), Gate::new(record.clone(), self.gates.clone()));
        let loaded = match record.session().surface {
            Surface::Chat => LiveSession::Chat(Chat::open(record, gate, self.chats.clone())?),
            Surface::Terminal => {
                LiveSession::Terminal(TerminalSession::open(record, gate, self.terminals.clone()))
            }
        };
        let mut live = self.live.lock();
        live.retain(|_, live| !matches!(live, LiveSession::Chat(chat) if chat.can_unload()));
        Ok(live.entry(id).or_insert(loaded).clone())
    }
}

impl LiveSession {
    pub fn record(&self) -> &Record {
        match self {
            Self::Chat(chat) => &chat.record,
            Self::Terminal(terminal) => &terminal.record,
        }
    }

    pub fn gate(&self) -> &Arc<Gate> {
        match self {
            Self::Chat(chat) => &chat.gate,
            Self::Terminal(terminal) => &terminal.gate,
        }
    }

    /// Returns the hook's output.
    pub async fn hook(&self, payload: &Value) -> Result<Value> {
        let driver = reins_agents::driver(&self.record().session().agent);
        let driver = driver.ok_or_else(|| ErrorCode::Invalid.with("This session's agent has no gate."))?;
        let mut input = driver.read_hook(payload);
        // The agent's own mode is not the one in force where the gate keeps that.
        input.mode.exact.take_if(|_| self.record().read(Machine::kept_mode).is_some());
        let ruling = match self {
            Self::Chat(chat) => chat.hook(&input, None).await,
            Self::Terminal(terminal) => terminal.hook(&input).await?,
        };
        Ok(driver.reply_to_hook(payload, &ruling))
    }

    pub async fn start(&self) -> Result<()> {
        match self {
            Self::Chat(chat) => chat.start(),
            Self::Terminal(terminal) => terminal.start().await,
        }
    }

    pub async fn pick(&self, pick: Pick) -> Result<()> {
        match self {
            Self::Chat(chat) => chat.pick(pick),
            Self::Terminal(terminal) => terminal.pick(pick).await,
        }
    }

    async fn stop(&self) {
        match self {
            Self::Chat(chat) => chat.stop().await,
            Self::Terminal(terminal) => terminal.stop().await,
        }
    }
}
