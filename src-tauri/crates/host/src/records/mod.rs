//! Each session's record: what is stored of it, its transcript, and its state machine.
//!
//! Every change goes through [`change`], which stores it and tells the windows. [`effects`] does the same for what the
//! machine concludes, [`requests`] lets a call wait for its answer, and [`family`] keeps workers under their parents.

mod change;
mod effects;
mod family;
mod requests;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use reins_gate::ToolCall;
use reins_session::{Machine, Stored, Turn};
use reins_store::{Db, StoredSession};
use reins_types::{
    Result,
    app::AppEvent,
    inbox::{InboxEvent, InboxItem},
    session::{Session, SessionId, Status},
    turn::TurnsEvent,
};
use tokio::sync::{Notify, broadcast, watch};

use crate::{
    activity::Activity, checkpoints::Checkpoints, clock::Clock, decision_log::DecisionLog, feed::Feed,
    transcript::Transcript, worktrees::Worktrees,
};
pub use family::is_at_work;
pub use requests::Pending;

pub struct Records {
    pub db: Arc<Db>,
    pub app: Feed<AppEvent>,
    pub inbox: Feed<InboxEvent>,
    /// Each session as it stops working, with a result or a failure.
    pub turn_ended: broadcast::Sender<Session>,
    pub log: Arc<DecisionLog>,
    pub checkpoints: Arc<Checkpoints>,
    pub worktrees: Arc<Worktrees>,
    pub activity: Activity,
    pub now: Clock,
    pub loaded: LoadedRecords,
}

/// There is never more than one of these for a session.
#[derive(Default)]
pub struct LoadedRecords(Mutex<HashMap<SessionId, Arc<Shared>>>);

#[derive(Clone)]
pub struct Record {
    records: Arc<Records>,
    shared: Arc<Shared>,
}

struct Shared {
    id: SessionId,
    transcript: Transcript,
    turn_events: Feed<TurnsEvent>,
    mode_changed: Notify,
    changed: watch::Sender<()>,
    state: Mutex<State>,
}

struct State {
    stored: StoredSession,
    machine: Machine,
    /// While a request is open the session needs you, and this is the status that it would have otherwise.
    status: Status,
    /// A late change must not bring a removed session back.
    removed: bool,
    /// The database lacks some of `stored`.
    unsaved: bool,
    /// A window has announced the end of its last turn.
    announced: bool,
    timer: Option<change::Timer>,
    entries: effects::Entries,
    waiters: HashMap<u32, requests::Waiter>,
}

impl Records {
    pub fn create(self: &Arc<Self>, stored: StoredSession) -> Result<Record> {
        self.db.put_session(&stored)?;
        self.announce(&stored.session);
        self.load(stored)
    }

    fn announce(&self, session: &Session) {
        if session.is_listed() {
            self.app.publish(&AppEvent::Session { session: session.clone() });
        }
    }

    pub fn get(self: &Arc<Self>, id: &str) -> Result<Record> {
        let known = self.loaded.0.lock().get(id).cloned();
        match known {
            Some(shared) => Ok(Record { records: self.clone(), shared }),
            None => self.load(self.db.session(id)?),
        }
    }

    fn load(self: &Arc<Self>, stored: StoredSession) -> Result<Record> {
        let (id, last) = (stored.session.id.clone(), self.db.last_turn(&stored.session.id)?);
        let machine = Machine::restore(Stored {
            mode: stored.session.mode.clone(),
            mode_note: stored.note.clone(),
            grants: stored.grants.clone(),
            turns_begun: last.as_ref().map_or(0, |turn| turn.number),
            turn: (last.filter(|turn| turn.outcome.is_none() && stored.session.running))
                .map(|turn| Turn { number: turn.number, message: turn.message }),
        });
        let (status, (entries, waiters)) = (stored.session.status, Default::default());
        let state = State {
            stored,
            machine,
            status,
            removed: false,
            unsaved: false,
            announced: false,
            timer: None,
            entries,
            waiters,
        };
        let transcript = Transcript::open(self.db.clone(), &id)?;
        let shared = Arc::new(Shared {
            id: id.clone(),
            transcript,
            turn_events: Feed::default(),
            mode_changed: Notify::new(),
            changed: Default::default(),
            state: state.into(),
        });
        let mut loaded = self.loaded.0.lock();
        loaded.retain(|_, shared| Arc::strong_count(shared) > 1 || shared.is_needed());
        loaded.insert(id, shared.clone());
        Ok(Record { records: self.clone(), shared })
    }

    /// Newest first, as they are when this is first polled.
    pub async fn list(&self) -> Result<Vec<Session>> {
        let if_unsaved = |shared: &Arc<Shared>| {
            let state = shared.state.lock();
            state.unsaved.then(|| (shared.id.clone(), state.stored.session.clone()))
        };
        let mut unsaved: HashMap<_, _> = self.loaded.0.lock().values().filter_map(if_unsaved).collect();
        let stored = self.db.read_as_of_now(Db::sessions).await?.into_iter().filter(Session::is_listed);
        Ok(stored.map(|session| unsaved.remove(&session.id).unwrap_or(session)).collect())
    }

    /// Every open request, oldest first.
    pub fn open_requests(&self) -> Vec<InboxItem> {
        let of = |shared: &Arc<Shared>| {
            Vec::from_iter(shared.state.lock().machine.requests().map(|it| it.item.clone()))
        };
        let mut items: Vec<_> = self.loaded.0.lock().values().flat_map(of).collect();
        items.sort_by_key(|item| (item.asked, item.position));
        items
    }

    /// Timed Full access ends with the host, so no stored session is ever left in it.
    pub fn end_all_full_access(self: &Arc<Self>) {
        let loaded = Vec::from_iter(self.loaded.0.lock().values().cloned());
        for shared in loaded {
            let record = Record { records: self.clone(), shared };
            record.warn(record.observe(|_, machine| machine.end_full_access()));
        }
    }
}

impl Shared {
    /// Whether it holds something that the database does not.
    fn is_needed(&self) -> bool {
        let state = self.state.lock();
        !state.removed && (state.unsaved || state.timer.is_some() || self.transcript.has_unsaved())
    }
}

impl Record {
    pub fn id(&self) -> &SessionId {
        &self.shared.id
    }

    pub fn transcript(&self) -> &Transcript {
        &self.shared.transcript
    }

    pub fn turn_events(&self) -> &Feed<TurnsEvent> {
        &self.shared.turn_events
    }

    /// See [`Checkpoints::before_call`].
    pub async fn before_call(&self, call: &ToolCall) {
        self.records.checkpoints.before_call(self.id(), call).await;
    }

    pub fn stored(&self) -> StoredSession {
        self.shared.state.lock().stored.clone()
    }

    pub fn session(&self) -> Session {
        self.shared.state.lock().stored.session.clone()
    }

    pub fn read<T>(&self, read: impl FnOnce(&Machine) -> T) -> T {
        read(&self.shared.state.lock().machine)
    }

    pub fn is_removed(&self) -> bool {
        self.shared.state.lock().removed
    }

    /// Waits until the chosen mode changes. Only one task may wait on this, and it misses no change.
    pub async fn mode_changed(&self) {
        self.shared.mode_changed.notified().await;
    }

    /// Tells of each change to the record or its machine.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.shared.changed.subscribe()
    }

    pub fn remove(&self) -> Result<()> {
        self.records.db.remove_session(self.id())?;
        let state = &mut *self.shared.state.lock();
        (state.removed, state.timer) = (true, None);
        self.records.checkpoints.session_removed();
        self.records.app.publish(&AppEvent::SessionRemoved { session: self.id().clone() });
        Ok(())
    }

    /// For a failure that has nobody to be told of it.
    pub fn warn(&self, result: Result<()>) {
        if let Err(error) = result {
            tracing::warn!("Session {}: {error}", self.id());
        }
    }
}
