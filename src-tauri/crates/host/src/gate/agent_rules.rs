//! The deny rules in an agent's own settings. The agent refuses such a call without telling its hook, so the gate
//! refuses it first, and the log can say what happened.

use std::path::Path;

use reins_gate::Operation;
use reins_types::{
    PermissionMode, launch,
    rules::{Decision, Reason, RuleScope},
};

use super::{Gate, Policy, Seen};
use crate::trust::AgentRules;

impl Gate {
    /// The rule, and a sentence that says whose it is.
    pub(super) fn denied_by_agent(&self, policy: &Policy, seen: &Seen) -> Option<(String, String)> {
        let denial = |rules: &AgentRules| {
            let by = policy.restriction_by(rules, &seen.call, Path::new(&seen.cwd));
            by.filter(|by| by.decision() == Decision::Deny)
        };
        let (admission, env) = {
            let state = self.state.lock();
            (state.admission.clone()?, state.variables.clone())
        };
        denial(&admission.rules)?;
        // The rule may have been deleted since the agent started.
        let services = &self.entry.services;
        let by = denial(&admission.rules_now(services, &env))?;
        let agent = launch::agent(&services.settings.current().settings, &self.entry.session().agent).ok()?;
        Some((by.label().to_owned(), explain(&by, &agent.name)))
    }
}

impl Policy {
    /// The strictest of an agent's own rules that surely matches the call.
    pub(super) fn restriction_by(&self, rules: &AgentRules, call: &Operation, cwd: &Path) -> Option<Reason> {
        let parts = self.glance(&[&rules.user, &rules.project], call, cwd, PermissionMode::Bypass).parts;
        // An agent does not hold its file rules against the arguments of a program that it does not know.
        let sure = parts.into_iter().filter(|part| !reins_gate::is_mention(part));
        let matched = sure.map(|part| part.by).filter(|by| matches!(by, Reason::Rule { .. }));
        matched.min_by_key(|by| by.decision() != Decision::Deny)
    }
}

pub(super) fn explain(by: &Reason, agent: &str) -> String {
    let Reason::Rule { text, kind, scope } = by else { return by.sentence() };
    let whose = match scope {
        RuleScope::User => "user's",
        RuleScope::Project => "project's",
    };
    format!("The {} rule {text} in the {whose} settings for {agent} matches.", kind.value())
}
