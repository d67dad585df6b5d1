//! Ends an idle chat's process to save memory. The next message starts another on the same conversation.

use std::time::Duration;

use reins_session::Machine;
use reins_types::Result;

use super::{process::Process, state::State};

const REST_AFTER: u32 = 15 * 60;
/// There can be many workers, and most never get a second message.
const WORKERS_REST_AFTER: u32 = 60;

impl State {
    /// Starts the wait when the chat falls idle, and calls it off when it no longer is.
    pub fn schedule_rest(&mut self) {
        if !self.is_idle() {
            self.rest.take().inspect(|timer| timer.abort());
        } else if self.rest.is_none() {
            let usual = if self.record.session().parent.is_some() { WORKERS_REST_AFTER } else { REST_AFTER };
            let seconds = self.context.settings.current().settings.rest_after_seconds.unwrap_or(usual);
            self.rest = (seconds > 0).then(|| self.after(Duration::from_secs(seconds.into()), Self::rest));
        }
    }

    /// Ends the process unless it has busy workers or a daemon. Nothing signals their end, so the timer then starts
    /// again.
    fn rest(&mut self) -> Result<()> {
        self.rest = None;
        let has_daemon = self.context.callers.tree(self.record.id()).is_some_and(|tree| tree.has_orphans());
        if self.is_idle() && !has_daemon && !self.record.has_workers_at_work()? {
            self.end_process();
        }
        Ok(())
    }

    fn is_idle(&self) -> bool {
        let Some(agent) = self.process.as_ref().and_then(Process::ready_agent) else { return false };
        // A new process would lose the agent's planning mode.
        let planning = self.record.read(Machine::is_planning);
        !(self.is_at_work() || planning || agent.adapter.has_background_work())
            && agent.adapter.can_resume()
            && self.waiting.is_empty()
            && self.record.oldest_request().is_none()
    }
}
