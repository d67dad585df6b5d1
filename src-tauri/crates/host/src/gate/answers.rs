//! The person's answer to a request. It is stored before the agent hears it.

use reins_gate::ToolCall;
use reins_session::{Decided, Machine, Stage};
use reins_types::{
    ErrorCode, Result,
    chat::{Answer, Request},
    rules::{Reason, RuleChange, RuleKind, RuleScope, Verdict},
};
use tokio::sync::watch;

use super::Gate;

const STRANGERS_CODE: &str = "This task holds a stranger's code that you have not trusted, so a rule for the project \
    would not apply here. Allow it once or for the session.";

impl Gate {
    pub fn answer(&self, position: u32, answer: Answer) -> Result<()> {
        let open = self.record.open_request(position)?;
        open.accept(&answer)?;
        if let Answer::AllowAlways { rules, scope } = &answer {
            let (policies, folder) = (&self.context.policies, self.record.session().folder);
            if *scope != RuleScope::User && policies.worktrees.holds_stranger(&folder) {
                return Err(ErrorCode::Forbidden.with(STRANGERS_CODE));
            }
            let add = |rule: &String| RuleChange::Add { kind: RuleKind::Allow, rule: rule.clone() };
            let changes: Vec<_> = rules.iter().map(add).collect();
            policies.change_rules(*scope, &folder, &changes)?;
        }
        let (policy, denies) = (self.policy(), matches!(answer, Answer::Deny { .. }));
        let answered = self
            .record
            .update(|_, machine| machine.answer(position, answer, |grants, call| policy.grant(grants, call)));
        // A request whose answer cannot be stored ends all the same, as a denial.
        answered
            .inspect_err(|_| self.record.warn(self.record.observe(|_, machine| machine.expire(position))))?;
        if !denies {
            self.forget_rule(open.asked_by());
        }
        Ok(())
    }

    /// Answers the request once the person saves a rule that allows its call. It never ends: the answer reaches
    /// whoever waits for the request.
    pub(super) async fn answer_when_covered(
        &self,
        call: Option<ToolCall>,
        stage: &Stage,
        position: u32,
        mut saved: watch::Receiver<()>,
    ) -> Decided {
        while let Some(call) = &call
            && saved.changed().await.is_ok()
        {
            if let Some(verdict) = self.allowing_verdict(call, stage).await {
                let answer = |_: &mut _, machine: &mut Machine| {
                    machine.answer_by_rule(position, verdict);
                    Ok(())
                };
                self.record.warn(self.record.update(answer));
            }
        }
        std::future::pending().await
    }

    /// `None` wherever a new call like this one would be asked about too.
    async fn allowing_verdict(&self, call: &ToolCall, stage: &Stage) -> Option<Verdict> {
        let (policy, findings) = self.findings(call, stage).await.ok()?;
        let hears_allow = self.record.read(Machine::prompting).hears_allow;
        let has_own_reason = match stage {
            Stage::Request(Request::Approval { reason, .. }) => reason.is_some() && hears_allow,
            // A hook does not say why the agent prompts, so it may be for a safety check of its own.
            Stage::Prompt => hears_allow,
            Stage::BeforeRun(current) => current.planning,
            Stage::Monitor(trapped) => trapped.by != Reason::Mode,
            Stage::Request(_) | Stage::Worker(_) => false,
        };
        let has_own_rule =
            self.repository_access().is_some_and(|it| policy.is_restricted_by(&it.rules, call));
        let plans = self.record.read(Machine::is_planning);
        if has_own_reason || has_own_rule || plans || call.leaves_sandbox || findings.refusal.is_some() {
            return None;
        }
        Some(findings.verdict).filter(|it| matches!(it.by, Reason::Rule { kind: RuleKind::Allow, .. }))
    }

    /// Whether these allow rules would let the request's call through.
    pub fn would_allow(&self, position: u32, rules: Vec<String>) -> bool {
        let open = self.record.open_request(position);
        open.is_ok_and(|open| self.policy().would_allow(open.call(), &open.covered, rules))
    }
}
