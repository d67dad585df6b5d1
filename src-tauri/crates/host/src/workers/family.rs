//! What a parent's workers follow it in, all the way down: a stricter mode, a stop, its removal.

use futures_util::future::join_all;
use reins_types::{
    PermissionMode, Result,
    log::Decider,
    session::{Session, SessionId, Status},
};

use crate::{
    services::Services,
    sessions::{Entry, Sessions},
};

pub fn is_at_work(session: &Session) -> bool {
    matches!(session.status, Status::Working | Status::NeedsYou)
}

impl Services {
    /// Its parent, that one's parent, and so on.
    pub fn above(&self, session: &Session) -> Vec<SessionId> {
        std::iter::successors(session.parent.clone(), |id| self.db.record(id).ok()?.session.parent).collect()
    }

    /// Its workers, then theirs.
    pub fn below(&self, session: &str) -> Result<Vec<Session>> {
        let (mut found, mut next) = (self.db.workers(session)?, 0);
        while let Some(worker) = found.get(next) {
            found.extend(self.db.workers(&worker.id)?);
            next += 1;
        }
        Ok(found)
    }

    pub fn has_workers_at_work(&self, session: &str) -> Result<bool> {
        Ok(self.below(session)?.iter().any(is_at_work))
    }
}

impl Sessions {
    /// A worker that the person raised may be below one that needs no change, so each is looked at.
    pub fn lower_workers(&self, parent: &str, ceiling: PermissionMode) -> Result<()> {
        let workers = self.services.below(parent)?;
        workers.iter().map(|worker| self.lower(&worker.id, ceiling)).fold(Ok(()), Result::and)
    }

    /// The record changes at once, and the gate holds the worker to it until its agent has been told.
    pub(super) fn lower(&self, worker: &str, ceiling: PermissionMode) -> Result<()> {
        let live = self.get(worker)?;
        let Some(state) = live.entry().session().mode else { return Ok(()) };
        if state.chosen.known().is_some_and(|chosen| chosen <= ceiling) {
            return Ok(());
        }
        let mode = state.offered.into_iter().filter(|mode| *mode <= ceiling).max().unwrap_or_default();
        let stored = live.entry().change_mode(mode, None, Decider::Reins, "its parent was lowered");
        // The caller may be this very chat, and hold its state.
        tokio::spawn(async move { live.refresh().inspect_err(|error| tracing::warn!("{error}")) });
        stored
    }

    pub fn interrupt_workers(&self, parent: &str) -> Result<()> {
        let workers = self.services.below(parent)?;
        workers.iter().map(|worker| self.chat(&worker.id)?.interrupt()).fold(Ok(()), Result::and)
    }

    pub async fn stop_workers(&self, parent: &str) {
        let workers = self.services.below(parent).inspect_err(|error| tracing::warn!("{error}"));
        let running = workers.unwrap_or_default().into_iter().filter(|worker| worker.running);
        let chats: Vec<_> = running.filter_map(|worker| self.chat(&worker.id).ok()).collect();
        join_all(chats.iter().map(|chat| chat.stop())).await;
    }

    /// What they did is not the parent's to take with it. They move up a level, so that timed Full access from
    /// above still ends for them; the parent's own ends now.
    pub fn release_workers(&self, parent: &Entry) -> Result<()> {
        parent.fall_back_if(|_| true)?;
        for worker in self.services.db.workers(&parent.id)? {
            let heir = parent.session().parent;
            self.get(&worker.id)?.entry().update(|record| record.session.parent = heir)?;
        }
        Ok(())
    }
}
