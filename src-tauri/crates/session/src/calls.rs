//! The latest calls that came to the gate, with their rulings. An agent may prompt about a call that the gate has
//! already allowed. The stored ruling answers that one prompt, so that the person is not asked twice.

use std::sync::Arc;

use reins_gate::{Ruling, ToolCall};
use reins_types::{
    chat::RequestOutcome,
    log::{Decider, LogOutcome},
};

use crate::{Effect, Machine, requests::Waiter};

/// An agent prompts about a call soon after making it. Past this many, the prompt reaches the person.
const RECENT_CALLS: usize = 32;

/// The decision log's reason for a call that is allowed a second attempt.
pub(crate) const RETRIED: &str = "again, after it failed in the sandbox";

/// What the decision log says of a call.
#[derive(Debug, Clone)]
pub struct CallEntry {
    /// Names the entry within this machine.
    pub key: u64,
    pub call: Arc<ToolCall>,
    pub outcome: LogOutcome,
    pub decider: Decider,
    /// The rule or guard, or what else there is to say of the decider.
    pub by: String,
    /// Why the rule or guard applies, as a sentence.
    pub explanation: Option<String>,
    /// What the person said with a denial.
    pub note: Option<String>,
    /// The allow rule that would have spared asking.
    pub suggested: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct RecentCall {
    pub entry: CallEntry,
    pub ruling: Ruling,
    /// The agent's own prompt for it has been answered, or put to the person.
    pub prompted: bool,
    /// Its prompt came first, and its hook is still to come.
    pub awaits_hook: bool,
    /// It is a call of Reins' own tool, and the host has acted on it.
    pub served: bool,
    pub finished: bool,
}

impl RecentCall {
    pub fn call(&self) -> &Arc<ToolCall> {
        &self.entry.call
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.call().id.as_deref() == Some(id)
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// Whether the person was asked about this very call. A grant for a command does not cover what the command may
    /// turn out to hold the next time.
    pub fn was_approved(&self) -> bool {
        (self.entry.outcome, self.entry.decider) == (LogOutcome::Allowed, Decider::Person)
    }
}

impl Machine {
    /// The call that the gate saw under this id.
    pub fn call(&self, id: &str) -> Option<Arc<ToolCall>> {
        Some(self.find(|recent| recent.has_id(id))?.call().clone())
    }

    /// Whether the entry of this key may still change.
    pub fn keeps_entry(&self, key: u64) -> bool {
        let mut asked = self.requests.values().map(|request| &request.recent);
        asked.any(|recent| recent.entry.key == key)
            || self.recent.iter().any(|recent| recent.entry.key == key)
    }

    /// The call of this id is over. Its approval covers nothing more, and nobody waits for what it was asking.
    pub fn call_finished(&mut self, id: &str) {
        self.end_requests(&RequestOutcome::Cancelled, |request| request.during.as_deref() == Some(id));
        self.recent.iter_mut().filter(|recent| recent.has_id(id)).for_each(RecentCall::finish);
    }

    /// As [`Self::call_finished`], for a call that has run in a terminal, where its prompt may have been answered.
    pub fn call_ran(&mut self, id: &str) {
        self.end_requests(&RequestOutcome::InTerminal, |request| {
            request.waiter != Waiter::Nobody && request.recent.has_id(id)
        });
        let answered =
            self.find(|recent| recent.has_id(id) && recent.entry.outcome == LogOutcome::InTerminal);
        if let Some(mut recent) = answered.cloned() {
            recent.entry.outcome = LogOutcome::Allowed;
            self.remember(recent);
        }
        self.call_finished(id);
    }

    /// A call that the person allowed has failed in the agent's read-only sandbox, so it has changed nothing. The
    /// answer holds for one more attempt, if that is the very next call.
    pub fn failed_in_sandbox(&mut self, id: &str) {
        let first =
            self.find(|recent| recent.has_id(id) && recent.was_approved() && recent.entry.by != RETRIED);
        self.retry = first.map(|recent| recent.call().clone());
    }

    /// The agent's own settings have refused the call of this id, after the gate had left it to the mode.
    pub fn agent_denied(&mut self, id: &str, why: &str) {
        if let Some(mut recent) =
            self.find(|recent| recent.has_id(id) && recent.ruling == Ruling::Pass).cloned()
        {
            (recent.entry.outcome, recent.entry.decider) = (LogOutcome::Denied, Decider::Rule);
            (recent.entry.by, recent.entry.explanation) =
                ("the agent's own settings".into(), Some(why.to_owned()));
            self.remember(recent);
        }
    }

    /// The newest recent call that `wanted` accepts.
    pub(crate) fn find(&self, wanted: impl Fn(&RecentCall) -> bool) -> Option<&RecentCall> {
        self.recent.iter().rev().find(|recent| wanted(recent))
    }

    pub(crate) fn find_mut(&mut self, wanted: impl Fn(&RecentCall) -> bool) -> Option<&mut RecentCall> {
        self.recent.iter_mut().rev().find(|recent| wanted(recent))
    }

    /// A call with a new entry in the log, on which nothing has been decided.
    pub(crate) fn new_call(&mut self, call: Arc<ToolCall>) -> RecentCall {
        self.entries_made += 1;
        let (outcome, decider) = (LogOutcome::LeftToMode, Decider::Mode);
        let entry = CallEntry {
            key: self.entries_made,
            call,
            outcome,
            decider,
            by: String::new(),
            explanation: None,
            note: None,
            suggested: None,
        };
        RecentCall {
            entry,
            ruling: Ruling::Pass,
            prompted: false,
            awaits_hook: false,
            served: false,
            finished: false,
        }
    }

    /// Logs the call as it now stands, and keeps it.
    pub(crate) fn remember(&mut self, recent: RecentCall) {
        self.effects.push(Effect::Logged(recent.entry.clone()));
        self.recent.retain(|old| old.entry.key != recent.entry.key);
        if self.recent.len() == RECENT_CALLS {
            self.recent.pop_front();
        }
        self.recent.push_back(recent);
    }
}
