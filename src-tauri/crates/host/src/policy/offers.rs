//! What a request offers beside allowing once, and why it asks where no rule or guard says so.

use std::path::PathBuf;

use reins_gate::{Context, Disk, Grants, Operation, Rules, ToolCall};
use reins_session::{Findings, Offers};
use reins_types::{
    PermissionMode,
    rules::{Decision, Reason, RuleLists, RuleScope},
};

use super::{Policy, walks::DiskView};

/// A reason names at most so many parts of a chain.
const NAMED_PARTS: usize = 3;

impl Policy {
    /// What allowing the call for the session would cover, and the rules that would always allow it.
    pub fn offers(&self, call: &ToolCall, covered: &[PathBuf]) -> Offers {
        let (cwd, operation, files) = (&self.folder_of(call), &call.operation, &DiskView::Replay(covered));
        let context = Context { files, ..self.context(cwd, PermissionMode::Ask) };
        let mut grants = Grants::default();
        grants.add(operation, &context);
        // An allow rule is no use against an ask rule, and no grant against Reins' own files.
        let by = self.judge_on(files, operation, cwd, PermissionMode::Ask, &Grants::default()).by;
        let outranked = by.decision() != Decision::Allow
            && matches!(by, Reason::Rule { .. } | Reason::MayMatch { .. } | Reason::Removed { .. });
        // A stranger's code must not prompt a rule that then holds in the person's own project.
        let offers_none = outranked || self.holds_stranger;
        let mut rules = if offers_none { vec![] } else { reins_gate::propose_rules(operation, &context) };
        // A part of a chain that is allowed already needs no second rule.
        for at in (0..rules.len()).rev() {
            let others = [&rules[..at], &rules[at + 1..]].concat();
            if !others.is_empty() && self.would_allow(call, covered, others.clone()) {
                rules = others;
            }
        }
        let granted =
            self.judge_on(files, operation, cwd, PermissionMode::Ask, &grants).decision == Decision::Allow;
        Offers { session_scope: Grants::scope(operation).filter(|_| granted), rules }
    }

    /// Whether these allow rules, beside those in force, would let the call through.
    pub fn would_allow(&self, call: &ToolCall, covered: &[PathBuf], allow: Vec<String>) -> bool {
        let (cwd, call) = (self.folder_of(call), &call.operation);
        let context =
            Context { files: &DiskView::Replay(covered), ..self.context(&cwd, PermissionMode::Ask) };
        Rules::compile(&RuleLists { allow, ..RuleLists::default() }, RuleScope::User, reins_launch::tools())
            .is_ok_and(|added| {
                let rules = Vec::from_iter(self.rules().chain([&added]));
                reins_gate::judge(call, &rules, &Grants::default(), &context).decision == Decision::Allow
            })
    }

    /// The rules for those of the project's own checks that no rule decides yet.
    pub fn starter_rules(&self) -> Vec<String> {
        let context = self.context(&self.workspace, PermissionMode::Ask);
        let rules = |command| {
            let call = Operation::Command { command };
            let verdict = self.judge_on(&Disk, &call, context.cwd, context.mode, &Grants::default());
            if verdict.by == Reason::Mode { reins_gate::propose_rules(&call, &context) } else { vec![] }
        };
        super::project_checks::commands(&self.workspace).into_iter().flat_map(rules).collect()
    }
}

/// Why the mode asks about a call that no rule or guard has decided.
pub fn why_mode_asks(call: &Operation, findings: &Findings, mode: PermissionMode) -> Option<String> {
    let Findings { verdict, silent_from, .. } = findings;
    if verdict.by != Reason::Mode || mode >= *silent_from {
        return None;
    }
    let is_allowed = |by: &Reason| matches!(by, Reason::Rule { .. });
    Some(match call {
        Operation::Command { .. } if verdict.parts.iter().any(|part| is_allowed(&part.by)) => {
            let open = Vec::from_iter(verdict.parts.iter().filter(|part| part.by == Reason::Mode));
            let named = Vec::from_iter(open.iter().take(NAMED_PARTS).map(|part| format!("`{}`", part.text)));
            let more = if open.len() > NAMED_PARTS { " and more" } else { "" };
            format!("Rules allow part of this, but not {}{more}.", named.join(", "))
        }
        Operation::Command { .. } => "No rule allows this command yet.".into(),
        Operation::Edit { .. } if *silent_from == PermissionMode::AcceptEdits => {
            format!("In {mode}, each change to a file waits for you.")
        }
        Operation::Edit { .. }
        | Operation::Read { .. }
        | Operation::Search { .. }
        | Operation::List { .. } => "Its path leaves the workspace.".into(),
        Operation::Fetch { .. } => "No rule allows this site yet.".into(),
        Operation::Other { .. } | Operation::Tool { .. } => "No rule allows this yet.".into(),
        Operation::Question { .. } | Operation::Unreadable { .. } => return None,
    })
}
