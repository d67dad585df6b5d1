//! All sessions. Each is loaded when first used, and there is never more than one live object for it.

mod create;
mod entry;
mod memory;
mod timed;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use reins_types::{
    ErrorCode, PermissionMode, Result,
    inbox::InboxItem,
    session::{Session, SessionId, Surface, Timed},
};
use serde_json::Value;

use crate::{
    chat::Chat, db::Record, gate::Gate, launcher, services::Services, terminal::TerminalSession,
    workers::Places,
};
pub use entry::{Entry, title_from};

pub struct Sessions {
    pub services: Arc<Services>,
    pub places: Places,
    live: Mutex<HashMap<SessionId, Live>>,
}

#[derive(Clone)]
pub enum Live {
    Chat(Arc<Chat>),
    Terminal(Arc<TerminalSession>),
}

impl Sessions {
    /// Closes the books of sessions whose host was killed under them.
    pub fn open(services: Arc<Services>) -> Result<Arc<Self>> {
        let sessions = Arc::new(Self { services, places: Places::default(), live: Mutex::default() });
        sessions.services.sessions.get_or_init(|| Arc::downgrade(&sessions));
        for record in sessions.services.db.running_sessions()? {
            let live = sessions.load(record)?;
            live.entry().fall_back_if(|_| true)?;
            live.gate().expire()?;
            match live {
                Live::Chat(chat) => chat.recover()?,
                Live::Terminal(terminal) => terminal.recover()?,
            }
        }
        Ok(sessions)
    }

    pub fn get(&self, id: &str) -> Result<Live> {
        let known = self.live.lock().get(id).cloned();
        known.map_or_else(|| self.load(self.services.db.record(id)?), Ok)
    }

    pub fn chat(&self, id: &str) -> Result<Arc<Chat>> {
        match self.get(id)? {
            Live::Chat(chat) => Ok(chat),
            Live::Terminal(_) => {
                Err(ErrorCode::Invalid.with(format!("{id} is a terminal. Open it with `reins attach {id}`.")))
            }
        }
    }

    pub fn terminal(&self, id: &str) -> Result<Arc<TerminalSession>> {
        match self.get(id)? {
            Live::Terminal(terminal) => Ok(terminal),
            Live::Chat(_) => {
                Err(ErrorCode::Invalid
                    .with(format!("{id} is a chat. Continue it with `reins run --resume`.")))
            }
        }
    }

    pub async fn remove(&self, id: &str) -> Result<()> {
        let live = self.get(id)?;
        live.stop().await;
        self.release_workers(live.entry())?;
        live.entry().remove()?;
        self.live.lock().remove(id);
        // Another client may have started it again while it was stopping.
        live.stop().await;
        launcher::remove_private_files(&self.services.profile, id);
        Ok(())
    }

    pub async fn stop_all(&self) {
        let live = self.loaded();
        futures_util::future::join_all(live.iter().map(Live::stop)).await;
        for live in live {
            live.entry().fall_back_if(|_| true).ok();
        }
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<Session>> {
        let (stored, live) = (self.services.db.sessions()?, self.live.lock());
        let latest =
            |stored: Session| live.get(&stored.id).and_then(|live| live.entry().unsaved()).unwrap_or(stored);
        Ok(stored.into_iter().map(latest).collect())
    }

    pub fn loaded(&self) -> Vec<Live> {
        self.live.lock().values().cloned().collect()
    }

    /// Every open request, oldest first.
    pub fn inbox(&self) -> Vec<InboxItem> {
        let mut inbox: Vec<_> = self.live.lock().values().flat_map(|live| live.gate().inbox()).collect();
        inbox.sort_by_key(|item| (item.asked, item.position));
        inbox
    }

    fn load(&self, record: Record) -> Result<Live> {
        let (id, surface) = (record.session.id.clone(), record.session.surface);
        let entry = Entry::new(self.services.clone(), record);
        let loaded = match surface {
            Surface::Chat => Live::Chat(Chat::open(entry)?),
            Surface::Terminal => Live::Terminal(TerminalSession::open(entry)?),
        };
        let mut live = self.live.lock();
        live.retain(|_, live| !matches!(live, Live::Chat(chat) if chat.can_unload()));
        Ok(live.entry(id).or_insert(loaded).clone())
    }
}

impl Live {
    pub fn entry(&self) -> &Entry {
        match self {
            Self::Chat(chat) => &chat.entry,
            Self::Terminal(terminal) => &terminal.entry,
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
        let agent = reins_agents::driver(&self.entry().session().agent);
        let agent = agent.ok_or_else(|| ErrorCode::Invalid.with("This session's agent has no gate."))?;
        match self {
            Self::Chat(chat) => {
                Ok(agent.reply_to_hook(payload, &chat.hook(agent, &agent.read_hook(payload), None).await?))
            }
            Self::Terminal(terminal) => terminal.hook(agent, payload).await,
        }
    }

    pub async fn start(&self) -> Result<()> {
        match self {
            Self::Chat(chat) => chat.start(),
            Self::Terminal(terminal) => terminal.start().await,
        }
    }

    pub async fn set_mode(&self, mode: PermissionMode, timed: Option<Timed>) -> Result<()> {
        match self {
            Self::Chat(chat) => chat.set_mode(mode, timed),
            Self::Terminal(terminal) => terminal.set_mode(mode, timed).await,
        }
    }

    /// Follows a mode that has fallen back.
    pub fn refresh(&self) -> Result<()> {
        match self {
            Self::Chat(chat) => chat.refresh(),
            Self::Terminal(terminal) => terminal.refresh(),
        }
    }

    /// Its workers follow, once it can start no more of them.
    pub async fn stop(&self) {
        match self {
            Self::Chat(chat) => chat.stop().await,
            Self::Terminal(terminal) => terminal.stop().await,
        }
        if let Some(sessions) = self.entry().sessions() {
            sessions.stop_workers(&self.entry().id).await;
        }
    }
}
