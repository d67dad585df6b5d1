//! Stores and publishes a chat's state. If a write fails, the state is still shown, and the write is tried again.

use std::time::Duration;

use reins_types::{
    Result,
    chat::{ChatEvent, ChatState},
    session::Status,
};

use super::state::State;

const FLUSH_AFTER: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_secs(3);

pub struct Saved {
    shown: ChatState,
    /// The database lacks some of what was shown.
    behind: bool,
    flush_due: bool,
}

impl Saved {
    pub fn of(stored: &ChatState) -> Self {
        Self { shown: stored.clone(), behind: false, flush_due: false }
    }
}

impl State {
    pub fn save(&mut self) -> Result<()> {
        let changed = self.shared != self.saved.shown;
        let mut stored = self.save_session();
        if changed || self.saved.behind {
            stored = stored.and(self.context.db.put_chat_state(self.record.id(), &self.shared));
        }
        if changed {
            self.transcript().feed.publish(&ChatEvent::State { state: self.shared.clone() });
            self.saved.shown.clone_from(&self.shared);
        }
        self.saved.behind = stored.is_err();
        if self.has_unsaved() && !std::mem::replace(&mut self.saved.flush_due, true) {
            self.after(if self.error.is_some() { RETRY_AFTER } else { FLUSH_AFTER }, Self::flush);
        }
        stored
    }

    pub fn has_unsaved(&self) -> bool {
        (self.saved.behind || self.transcript().has_unsaved()) && !self.record.is_removed()
    }

    fn flush(&mut self) -> Result<()> {
        self.saved.flush_due = false;
        if self.process.is_none() { self.record.expire_stored() } else { self.transcript().flush() }
    }

    fn save_session(&self) -> Result<()> {
        let status = self.status();
        self.record.observe(|stored, _| {
            let session = &mut stored.session;
            (session.status, session.running) = (status, self.process.is_some());
            session.error.clone_from(&self.error);
        })
    }

    fn status(&self) -> Status {
        let starting = self
            .process
            .as_ref()
            .is_some_and(|process| !process.is_ending() && process.ready_agent().is_none());
        if self.error.is_some() {
            Status::Failed
        } else if self.is_at_work() {
            Status::Working
        } else if starting {
            Status::Starting
        } else if self.record.session().conversation.is_some() {
            Status::Done
        } else {
            Status::Idle
        }
    }
}
