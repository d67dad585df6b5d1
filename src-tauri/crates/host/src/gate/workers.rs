//! The gate's say in an agent's use of workers. It is the same whether the agent came by MCP or by `reins run`.

use std::{path::Path, sync::Arc};

use reins_gate::{Allowed, Grants, Operation, Ruling, ToolCall};
use reins_types::{ErrorCode, PermissionMode, Result, chat::Request, rules::Decision};
use serde_json::Value;

use super::{Asking, Gate, Kind, requests::ruling};

/// How a call goes beyond what the session's mode allows, in words for the person.
pub struct Beyond {
    /// No rule or grant answers for this.
    pub mode: Option<String>,
    pub workspace: Option<String>,
}

/// In the log, the reason for a request that would let a worker go beyond its parent's mode.
pub(super) const LOOSER: &str = "looser worker";

impl Gate {
    pub fn is_unattended(&self) -> bool {
        self.state.lock().unattended
    }

    /// Fails if a rule or the person denies the call. Dropping it withdraws the request.
    pub async fn permit(self: &Arc<Self>, tool: &str, input: Value, beyond: Beyond) -> Result<()> {
        let denied = |why: String| Err(ErrorCode::Forbidden.with(why));
        let tool = ToolCall::own(tool, input);
        let policy = self.settled_policy().await;
        let (record, mut seen) = (self.entry.record(), self.seen(&tool));
        let mode = record.launch.mode.unwrap_or_default();
        let verdict = policy.doubting(policy.judge(&seen.call, Path::new(&seen.cwd), mode, &record.grants));
        let answered = self.take_answer(&seen.call);
        let reason = match verdict.decision {
            Decision::Deny => return denied(format!("Denied by Reins. {}", verdict.by.sentence())),
            Decision::Ask if !answered => Some(verdict.by.sentence()),
            Decision::Agent if !answered => beyond.workspace,
            Decision::Allow | Decision::Ask | Decision::Agent => None,
        };
        let reasons: Vec<_> = beyond.mode.iter().cloned().chain(reason).collect();
        if reasons.is_empty() {
            return Ok(());
        }
        let mut request = seen.approval(&policy, Some(reasons.join(" ")));
        if let (Some(_), Request::Approval { session_scope, rules, .. }) = (&beyond.mode, &mut request) {
            (*session_scope, *rules, seen.log.by) = (None, vec![], LOOSER.to_owned());
        }
        let asking = Asking { request, kind: Kind::Held, parent: None, from_subagent: false };
        match ruling(&self.ask(asking, Some(seen))?.outcome().await) {
            Ruling::Allow(_) => Ok(()),
            Ruling::Deny(why) => denied(why),
            Ruling::Pass | Ruling::Replies(_) => denied(reins_gate::denial(None)),
        }
    }

    /// Whether no rule or guard would stop, or ask about, a read of these files in that mode.
    pub fn reads_freely(&self, paths: Vec<String>, mode: PermissionMode) -> bool {
        let (policy, folder) = (self.policy(), self.entry.session().folder);
        let verdict = policy.judge(&Operation::Read { paths }, Path::new(&folder), mode, &Grants::default());
        matches!(policy.doubting(verdict).decision, Decision::Allow | Decision::Agent)
    }

    /// Uses up the person's answer to the hook's request for this call, so that it is not asked about twice.
    fn take_answer(&self, call: &Operation) -> bool {
        let allowed = Ruling::Allow(Allowed::ByPerson);
        let recent = &mut self.state.lock().recent;
        let seen =
            recent.iter_mut().find(|seen| seen.id.is_some() && seen.call == *call && seen.ruling == allowed);
        seen.map(|seen| seen.ruling = Ruling::Pass).is_some()
    }
}
