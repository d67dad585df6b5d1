//! A call that the person is to be asked about, and the request that shows it to them.

use std::{path::PathBuf, sync::Arc};

use reins_gate::{CallKind, ToolCall};
use reins_types::chat::Request;

use crate::{calls::RecentCall, requests::Waiter};

/// A call that the person is to be asked about.
#[derive(Debug, Clone)]
pub struct Question {
    pub(crate) recent: RecentCall,
    pub(crate) waiter: Waiter,
    pub(crate) reason: Option<String>,
    /// The agent's own request, if it sent one.
    pub(crate) request: Option<Request>,
    /// Whether the gate has seen the call that this is about. If not, only the agent can keep a grant for it.
    pub(crate) known: bool,
    pub(crate) loosens: bool,
    /// The call of one of Reins' own tools that is blocked on this question.
    pub(crate) within: Option<Arc<ToolCall>>,
    /// The files under a rule or a guard that the call's searches met.
    pub covered: Vec<PathBuf>,
    /// Why the mode asks, for a request that has no other reason.
    pub mode_reason: Option<String>,
    /// It is a change that Accept edits would have let through.
    pub plain_edit: bool,
}

/// What a request offers beside allowing once.
#[derive(Debug, Clone, Default)]
pub struct Offers {
    /// What allowing the call for the session would cover.
    pub session_scope: Option<String>,
    /// The rules that would always allow it.
    pub rules: Vec<String>,
}

impl Question {
    pub(crate) fn about(recent: RecentCall, waiter: Waiter, covered: Vec<PathBuf>) -> Self {
        Self {
            recent,
            waiter,
            reason: None,
            request: None,
            known: true,
            loosens: false,
            within: None,
            covered,
            mode_reason: None,
            plain_edit: false,
        }
    }

    /// The call, if the request can offer more than to allow it once.
    pub fn takes_offers(&self) -> Option<&ToolCall> {
        let call = self.recent.call();
        let is_work = !matches!(call.kind, CallKind::Question(_));
        (is_work && self.known && !self.loosens && self.waiter != Waiter::Nobody).then_some(call)
    }

    pub fn request(&self, Offers { session_scope, rules }: Offers) -> Request {
        let call = self.recent.call();
        match (self.request.clone(), &call.kind) {
            (Some(Request::Approval { action, reason, .. }), _) if self.known => {
                let reason = reason.or_else(|| self.mode_reason.clone());
                Request::Approval { action, reason, session_scope, rules }
            }
            (Some(request), _) => request,
            (None, CallKind::Question(request)) => request.clone(),
            (None, CallKind::Work | CallKind::Bookkeeping | CallKind::Own) => {
                let reasons = self.reason.iter().chain(&call.caveats).cloned();
                let reason =
                    reasons.reduce(|all, more| format!("{all} {more}")).or_else(|| self.mode_reason.clone());
                Request::Approval { action: call.action.clone(), reason, session_scope, rules }
            }
        }
    }
}
