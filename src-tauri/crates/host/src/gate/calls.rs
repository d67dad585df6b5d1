//! The last calls that came to a gate, so that an agent's own prompt about one finds what was already decided.

use std::path::PathBuf;

use reins_gate::{Operation, Ruling, ToolCall};
use reins_types::{
    Result,
    chat::{Action, Request},
    log::{Decider, LogEntry, LogOutcome},
};

use super::{Gate, Policy, log};

/// An agent prompts about a call soon after making it, so only the last so many are remembered.
const RECENT_CALLS: usize = 32;

/// A call that has come to the gate, and what has become of it so far.
#[derive(Clone)]
pub struct Seen {
    pub id: Option<String>,
    pub call: Operation,
    pub action: Action,
    caveats: Vec<String>,
    pub cwd: String,
    /// The files under a rule or a guard that its searches met.
    pub covered: Vec<PathBuf>,
    pub ruling: Ruling,
    pub log: LogEntry,
}

impl Seen {
    pub fn is(&self, id: Option<&str>) -> bool {
        id.is_some() && self.id.as_deref() == id
    }

    pub fn approval(&self, policy: &Policy, reason: Option<String>) -> Request {
        let (session_scope, rules) = policy.offers(self);
        let reasons: Vec<_> =
            reason.as_deref().into_iter().chain(self.caveats.iter().map(String::as_str)).collect();
        let reason = (!reasons.is_empty()).then(|| reasons.join(" "));
        Request::Approval { action: self.action.clone(), reason, session_scope, rules }
    }
}

impl Gate {
    pub(super) fn seen(&self, tool: &ToolCall) -> Seen {
        let session = self.entry.session();
        let cwd = if tool.folder.is_empty() { session.folder.clone() } else { tool.folder.clone() };
        let log = log::of_call(&session, (self.entry.services.now)(), tool);
        Seen {
            id: tool.id.clone(),
            call: tool.operation.clone(),
            action: tool.action.clone(),
            caveats: tool.caveats.clone(),
            cwd,
            covered: vec![],
            ruling: Ruling::Pass,
            log,
        }
    }

    pub(super) fn find(&self, wanted: impl Fn(&Seen) -> bool) -> Option<Seen> {
        self.state.lock().recent.iter().rev().find(|seen| wanted(seen)).cloned()
    }

    /// Whether the person was asked about this very call. A grant for a command does not cover what it may
    /// turn out to hold the next time.
    pub(super) fn was_approved(&self, call: Option<&str>) -> bool {
        let approved =
            |seen: &Seen| (seen.log.outcome, seen.log.decider) == (LogOutcome::Allowed, Decider::Person);
        self.find(|seen| seen.is(call) && approved(seen)).is_some()
    }

    pub(super) fn take_overruled(&self, seen: &Seen) -> bool {
        let overruled = &mut self.state.lock().overruled;
        let at = overruled.iter().position(|(call, cwd)| *call == seen.call && *cwd == seen.cwd);
        at.map(|at| overruled.remove(at)).is_some()
    }

    /// Logs the call as it now stands, and keeps it for a later prompt.
    pub(super) fn remember(&self, seen: &mut Seen) -> Result<()> {
        self.entry.services.log(&mut seen.log)?;
        self.keep(seen);
        Ok(())
    }

    pub(super) fn keep(&self, seen: &Seen) {
        let recent = &mut self.state.lock().recent;
        recent.retain(|old| old.log.id != seen.log.id);
        if recent.len() == RECENT_CALLS {
            recent.pop_front();
        }
        recent.push_back(seen.clone());
    }
}
