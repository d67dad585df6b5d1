//! The person's answer to a request. It is stored before the agent hears it.

use reins_gate::ToolCall;
use reins_session::{Decided, Machine, Stage};
use reins_types::{
    Result,
    chat::{Answer, Request},
    rules::{Reason, RuleChange, RuleKind},
};
use tokio::sync::watch;

use super::Gate;

impl Gate {
    pub fn answer(&self, position: u32, answer: Answer) -> Result<()> {
        let open = self.record.open_request(position)?;
        open.accept(&answer)?;
        if let Answer::AllowAlways { rules, scope } = &answer {
            let add = |rule: &String| RuleChange::Add { kind: RuleKind::Allow, rule: rule.clone() };
            let changes: Vec<_> = rules.iter().map(add).collect();
            self.context.policies.change_rules(*scope, &self.record.session().folder, &changes)?;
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
            if let Some(answer) = self.answer_by_rules(call, stage).await {
                // It fails if the request has ended meanwhile, or never offered to save a rule.
                self.record.update(|_, machine| machine.answer(position, answer, |_, _| ())).ok();
            }
        }
        std::future::pending().await
    }

    /// `None` wherever a new call like this one would be asked about too.
    async fn answer_by_rules(&self, call: &ToolCall, stage: &Stage) -> Option<Answer> {
        let (policy, findings) = self.findings(call, stage).await.ok()?;
        let Reason::Rule { kind: RuleKind::Allow, scope, .. } = findings.verdict.by else { return None };
        let has_own_reason = match stage {
            Stage::Request(Request::Approval { reason, .. }) => {
                reason.is_some() && self.record.read(Machine::prompting).hears_allow
            }
            Stage::Monitor(trapped) => trapped.by != Reason::Mode,
            Stage::Request(_) | Stage::BeforeRun(_) | Stage::Prompt | Stage::Worker(_) => false,
        };
        let has_own_rule =
            self.repository_access().is_some_and(|it| policy.is_restricted_by(&it.rules, call));
        let plans = self.record.session().mode.is_some_and(|mode| mode.planning);
        if has_own_reason || has_own_rule || plans || call.leaves_sandbox || findings.refusal.is_some() {
            return None;
        }
        let matched = findings.verdict.parts.iter().filter(|part| matches!(part.by, Reason::Rule { .. }));
        let mut rules = Vec::from_iter(matched.map(|part| part.by.label().to_owned()));
        rules.dedup();
        Some(Answer::AllowAlways { rules, scope })
    }

    /// Whether these allow rules would let the request's call through.
    pub fn would_allow(&self, position: u32, rules: Vec<String>) -> bool {
        let open = self.record.open_request(position);
        open.is_ok_and(|open| self.policy().would_allow(open.call(), &open.covered, rules))
    }
}
