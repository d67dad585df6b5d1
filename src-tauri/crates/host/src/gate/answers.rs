//! The person's answer to a request. It is stored before the agent hears it.

use reins_types::{
    Result,
    chat::Answer,
    rules::{RuleChange, RuleKind},
};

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

    /// Whether these allow rules would let the request's call through.
    pub fn would_allow(&self, position: u32, rules: Vec<String>) -> bool {
        let open = self.record.open_request(position);
        open.is_ok_and(|open| self.policy().would_allow(open.call(), &open.covered, rules))
    }
}
