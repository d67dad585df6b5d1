//! Sessions and the workers below them. No worker stays looser than its parent once that is lowered.

use std::sync::Arc;

use reins_types::{
    PermissionMode, Result,
    session::{Session, SessionId, Status},
};

use super::{Record, Records};

pub fn is_at_work(session: &Session) -> bool {
    matches!(session.status, Status::Working | Status::NeedsYou)
}

impl Records {
    /// Its parent, that one's parent, and so on.
    pub fn above(&self, session: &Session) -> Vec<SessionId> {
        std::iter::successors(session.parent.clone(), |id| self.db.session(id).ok()?.session.parent).collect()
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

    /// Lowers all workers below `parent`, at every depth: one that the person raised can be below one that needs no
    /// change. The gate enforces the new mode until each agent has been sent it.
    pub(super) fn lower_workers(self: &Arc<Self>, parent: &str, ceiling: PermissionMode) -> Result<()> {
        let lower = |worker: &Session| self.get(&worker.id)?.observe(|_, machine| machine.lower_to(ceiling));
        self.below(parent)?.iter().map(lower).fold(Ok(()), Result::and)
    }
}

impl Record {
    pub fn has_workers_at_work(&self) -> Result<bool> {
        Ok(self.records.below(self.id())?.iter().any(is_at_work))
    }

    /// For a session that is being removed. Ends its timed Full access, and gives its workers to its parent, so
    /// that the end of that parent's timed Full access still reaches them.
    pub fn release_workers(&self) -> Result<()> {
        self.observe(|_, machine| machine.end_full_access())?;
        let heir = self.session().parent;
        self.records.db.workers(self.id())?.iter().try_for_each(|worker| {
            self.records.get(&worker.id)?.update(|stored, _| {
                stored.session.parent.clone_from(&heir);
                Ok(())
            })
        })
    }
}
