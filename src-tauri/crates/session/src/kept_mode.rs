//! The mode of an agent whose own modes let through more than ours. The gate asks wherever the mode would, and allows
//! the rest, so that the agent need not ask as well. One call may come twice, first as the agent's prompt and then as
//! its hook, and is asked about once.

use std::sync::Arc;

use reins_gate::{Allowed, CallKind, Operation, Ruling, ToolCall};
use reins_types::{PermissionMode, agent::CurrentMode, chat::RequestOutcome, log::Decider, rules::Decision};

use crate::{Findings, Machine, Next, Question, calls::RecentCall, mode::Mode, requests::Waiter};

const PLANNING: &str = "The agent is planning, so your rules and earlier answers do not allow this.";

impl Machine {
    /// Absent where the agent keeps its own mode, as it does for Custom and for Approve for me.
    pub fn kept_mode(&self) -> Option<PermissionMode> {
        let limit = self.mode.as_ref().and_then(Mode::limit).filter(|_| self.prompting().gate_keeps_mode);
        limit.filter(|limit| *limit != PermissionMode::Auto)
    }

    /// Whether something makes sure of the mode, where the agent's own would not.
    pub(crate) fn is_enforced(&self) -> bool {
        let needs_keeping = self.kept_mode().is_some_and(|mode| mode != PermissionMode::Bypass);
        let is_kept = !needs_keeping || self.has_gate() || self.monitor_keeps_mode();
        self.mode.as_ref().is_some_and(|mode| mode.enforced) && is_kept
            || self.reported() == Some(PermissionMode::Bypass)
    }

    /// Whether no rule or grant may allow the call, because it might change something while the agent is planning.
    /// Such an agent's calls do not say that it is.
    pub(crate) fn planning_holds_back(&self, call: &ToolCall) -> bool {
        let only_reads = matches!(
            call.operation,
            Operation::Read { .. }
                | Operation::Search { .. }
                | Operation::List { .. }
                | Operation::Fetch { .. }
        );
        self.prompting().gate_keeps_mode && self.is_planning() && !only_reads
    }

    /// For a call on which no rule or guard has decided.
    pub(crate) fn by_kept_mode(
        &mut self,
        recent: RecentCall,
        mode: PermissionMode,
        findings: Findings,
    ) -> Next {
        // Not every agent's plan mode refuses commands.
        let mode = if self.is_planning() { PermissionMode::Ask } else { mode };
        if recent.call().kind == CallKind::Bookkeeping || mode >= findings.silent_from {
            return self.rule(recent, Ruling::Allow(Allowed::ByMode), Decider::Mode, "");
        }
        let is_held_back = self.is_planning() && findings.verdict.decision == Decision::Allow;
        let reason = is_held_back.then(|| PLANNING.to_owned());
        Next::Ask(Box::new(Question { reason, ..Question::about(recent, Waiter::Call, findings.covered) }))
    }

    /// What the gate has no opinion on goes to the person in a chat, and to the agent's own prompt in a terminal.
    pub(crate) fn prompt_under_kept_mode(&mut self, call: Arc<ToolCall>, findings: Findings) -> Next {
        let recent = RecentCall { prompted: true, awaits_hook: true, ..self.new_call(call.clone()) };
        let covered = findings.covered.clone();
        match self.before_run(recent.clone(), call, CurrentMode::default(), findings) {
            Next::Rule(Ruling::Pass) if self.prompting().over_protocol => {
                Next::Ask(Box::new(Question::about(recent, Waiter::Call, covered)))
            }
            next => next,
        }
    }

    /// The prompt that came before this hook, about this very call. It is given out once.
    pub(crate) fn take_for_hook(&mut self, call: &ToolCall) -> Option<RecentCall> {
        let fits = |recent: &RecentCall| {
            let earlier = recent.call();
            recent.awaits_hook
                && !recent.finished
                && !matches!(recent.ruling, Ruling::Deny(_))
                && (earlier.digest, &earlier.folder) == (call.digest, &call.folder)
                && (earlier.id.is_none() || earlier.id == call.id)
        };
        self.find_mut(fits).map(|recent| {
            recent.awaits_hook = false;
            recent.clone()
        })
    }

    /// The hook that waits for this request can wait no longer. In a terminal the agent's own prompt takes over, and
    /// the call comes again only if the person allows it there.
    pub fn hook_gave_up(&mut self, position: u32) {
        let Some(key) = self.request(position).map(|open| open.recent.entry.key) else { return };
        if self.prompting().over_protocol {
            return self.end_request(position, RequestOutcome::Expired);
        }
        self.end_request(position, RequestOutcome::InTerminal);
        if let Some(recent) = self.find_mut(|recent| recent.entry.key == key) {
            recent.ruling = Ruling::Allow(Allowed::ByPerson);
        }
    }
}
