//! The deny and ask rules in an agent's own settings, as far as Reins can read them.

use std::path::Path;

use reins_gate::{Operation, ToolCall};
use reins_types::{
    PermissionMode,
    rules::{Decision, Reason, RuleScope},
};

use super::{Policies, Policy};
use crate::trust::AgentRules;

impl Policies {
    /// A sentence that says whose rule it is.
    pub fn explain_agent_rule(&self, by: &Reason, agent: &str) -> String {
        let known = reins_launch::agent(&self.settings.current().settings, agent);
        explain(by, known.as_ref().map_or(agent, |agent| &agent.name))
    }
}

impl Policy {
    pub fn denial_by(&self, rules: &AgentRules, call: &ToolCall) -> Option<Reason> {
        let by = self.restriction_by(rules, &call.operation, &self.folder_of(call));
        by.filter(|by| by.decision() == Decision::Deny)
    }

    pub fn is_restricted_by(&self, rules: &AgentRules, call: &ToolCall) -> bool {
        self.restriction_by(rules, &call.operation, &self.folder_of(call)).is_some()
    }

    /// The strictest of an agent's own rules that surely matches the call, in whichever worktree it is made.
    pub(super) fn restriction_by(&self, rules: &AgentRules, call: &Operation, cwd: &Path) -> Option<Reason> {
        let (rules, moved) = ([&rules.user, &rules.project], self.moved_to(cwd));
        let parts = moved
            .iter()
            .chain([self])
            .flat_map(|it| it.glance(&rules, call, cwd, PermissionMode::Bypass).parts);
        // An agent does not hold its file rules against the arguments of a program that it does not know, nor
        // any rule against what an alias or a script holds.
        let sure = parts.filter(|part| !reins_gate::is_mention(part) && part.via.is_none());
        let matched = sure.map(|part| part.by).filter(|by| matches!(by, Reason::Rule { .. }));
        matched.min_by_key(|by| by.decision() != Decision::Deny)
    }
}

pub(super) fn explain(by: &Reason, agent: &str) -> String {
    let Reason::Rule { text, kind, scope } = by else { return by.sentence() };
    let whose = match scope {
        RuleScope::User | RuleScope::Local => "user's",
        RuleScope::Project => "project's",
    };
    format!("The {} rule {text} in the {whose} settings for {agent} matches.", kind.value())
}
