//! Sees that an agent's own sandbox does not undo what the person has allowed.

use reins_types::chat::Action;

use super::{Gate, Seen};

/// What the log says of a second attempt.
pub(super) const RETRIED: &str = "again, after it failed in the sandbox";

impl Gate {
    /// Makes the folders that the agent cannot make for an allowed action. If that fails, the agent says so itself.
    pub async fn make_folders_for(&self, action: &Action) {
        let folders = reins_agents::folders_needed(&self.entry.session().agent, action);
        if !folders.is_empty() {
            let make = move || folders.iter().try_for_each(std::fs::create_dir_all);
            tokio::task::spawn_blocking(make).await.ok();
        }
    }

    /// A call that the person allowed has failed in a read-only sandbox, so it has changed nothing. The answer
    /// holds for one more attempt, if that is the very next call.
    pub fn allow_retry(&self, call: &str) {
        let first = self.find(|seen| seen.is(Some(call)) && seen.log.by != RETRIED);
        let approved = first.filter(|_| self.was_approved(Some(call)));
        self.state.lock().retry = approved;
    }

    pub fn forget_retry(&self) {
        self.state.lock().retry = None;
    }

    pub(super) fn take_retry(&self, seen: &Seen) -> bool {
        let first = self.state.lock().retry.take();
        first.is_some_and(|first| first.call == seen.call && first.action == seen.action)
    }
}
