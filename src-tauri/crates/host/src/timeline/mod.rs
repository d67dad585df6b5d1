//! Going back in a session, and branching off from it: [`rewind`] and [`fork`]. [`history`] finds the place in the
//! conversation, and [`files`] moves the files there.
//!
//! Neither changes the agent's own history. A rewound chat goes on in a fork of it, so undoing is only a matter of
//! resuming the conversation that it left.

mod files;
mod fork;
mod history;
mod past;
mod rewind;
mod surface;

use std::sync::Arc;

use reins_git::{Compared, checkpoint::net, off_thread};
use reins_store::{Db, StoredSession};
use reins_types::{
    ErrorCode, Result,
    comparison::{ChangedPath, ScopeFiles},
    turn::TurnsEvent,
};

use crate::{
    activity::Activity, checkpoints::Checkpoints, records::Record, sessions::Sessions, streams::Joined,
    tasks::Tasks,
};

pub struct Timeline {
    pub db: Arc<Db>,
    pub checkpoints: Arc<Checkpoints>,
    pub sessions: Arc<Sessions>,
    pub tasks: Arc<Tasks>,
    pub activity: Activity,
    /// Held while a conversation is opened as a new session, so that a second click makes no second one.
    pub opening: tokio::sync::Mutex<()>,
}

impl Timeline {
    pub async fn join(self: Arc<Self>, record: Record) -> Result<Joined<TurnsEvent>> {
        let (id, subscription) = (record.id().clone(), record.turn_events().subscribe());
        let read = move |db: &Db| {
            let turns = db.turns(&id)?.into_iter().filter(|turn| turn.outcome.is_some()).collect();
            Ok(TurnsEvent::Snapshot { turns, last_rewind: rewind::last_of(&db.rewinds(&id)?) })
        };
        Ok((vec![self.db.read_as_of_now(read).await?], subscription))
    }

    /// Stores a new chat, and tells the windows of it once `fill` has given it its history.
    async fn create_with(
        &self,
        chat: StoredSession,
        fill: impl FnOnce(&Db) -> Result<()> + Send + 'static,
    ) -> Result<Record> {
        self.sessions.projects.add(&chat.session.project)?;
        self.db.put_session(&chat)?;
        self.db.in_background(fill).await.inspect_err(|_| drop(self.db.remove_session(&chat.session.id)))?;
        self.sessions.records.create(chat)
    }

    pub async fn changes(&self, session: &str, turn: u32) -> Result<ScopeFiles> {
        let checkpoint = self.checkpoints.load(self.db.turn(session, turn)?.checkpoint).await?;
        let store = self.checkpoints.store.clone();
        off_thread(move || ScopeFiles {
            unlisted: 0,
            files: store.describe(&net(&checkpoint.steps)),
            left_out: checkpoint.left_out.into_iter().collect(),
            warning: checkpoint.warning,
        })
        .await
    }

    pub async fn compare(
        &self,
        session: &str,
        turn: u32,
        files: Vec<ChangedPath>,
    ) -> Result<Vec<Result<Compared>>> {
        let steps = net(&self.checkpoints.load(self.db.turn(session, turn)?.checkpoint).await?.steps);
        let store = self.checkpoints.store.clone();
        let compare = move |ChangedPath { path, .. }| match steps.iter().find(|step| step.path == path) {
            Some(step) => store.compare(step),
            None => Err(ErrorCode::NotFound.with(format!("That turn did not change {path:?}."))),
        };
        off_thread(move || files.into_iter().map(compare).collect()).await
    }
}
