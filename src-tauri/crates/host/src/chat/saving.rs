//! Stores and publishes a chat's state. What the disk does not take is shown all the same, and tried again.

use std::time::Duration;

use reins_types::{
    Result,
    chat::{ChatEvent, ChatState},
    session::Status,
};

use super::{process::Process, state::State};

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
            stored = stored.and(self.entry.services.db.put_chat_state(&self.entry.id, &self.shared));
        }
        if changed {
            self.transcript.feed.publish(&ChatEvent::State { state: self.shared.clone() });
            self.saved.shown.clone_from(&self.shared);
        }
        self.saved.behind = stored.is_err();
        if self.has_unsaved() && !std::mem::replace(&mut self.saved.flush_due, true) {
            self.after(if self.error.is_some() { RETRY_AFTER } else { FLUSH_AFTER }, Self::flush);
        }
        stored
    }

    pub fn has_unsaved(&self) -> bool {
        (self.saved.behind || self.transcript.has_unsaved()) && !self.entry.is_removed()
    }

    fn flush(&mut self) -> Result<()> {
        self.saved.flush_due = false;
        if self.process.is_none() { self.gate.expire() } else { self.transcript.flush() }
    }

    fn save_session(&self) -> Result<()> {
        let agent = self.process.as_ref().and_then(|process| process.agent.as_ref());
        let report = self.process.as_ref().and_then(Process::report);
        let status = self.status();
        let stands_in = self
            .gate_stands_in()
            .then(|| format!("Reins asks as {} would, until this turn ends.", self.chosen()));
        self.entry.observe(|record| {
            let session = &mut record.session;
            (session.status, session.running) = (status, self.process.is_some());
            session.error.clone_from(&self.error);
            let Some(mode) = &mut session.mode else { return };
            mode.reported = report.map(|report| report.mode);
            mode.planning = report.is_some_and(|report| report.planning);
            let restart = agent.and_then(|agent| agent.restart.clone());
            mode.note =
                stands_in.or(restart).or_else(|| report?.note.clone()).or_else(|| record.note.clone());
            if let (Some(agent), Some(report)) = (agent, report) {
                mode.offered =
                    agent.modes.iter().copied().filter(|mode| !report.unavailable.contains(mode)).collect();
            }
        })
    }

    fn status(&self) -> Status {
        let starting = self
            .process
            .as_ref()
            .is_some_and(|process| !process.is_ending() && process.listening().is_none());
        if self.error.is_some() {
            Status::Failed
        } else if self.is_at_work() {
            Status::Working
        } else if starting {
            Status::Starting
        } else if self.entry.session().conversation.is_some() {
            Status::Done
        } else {
            Status::Idle
        }
    }
}
