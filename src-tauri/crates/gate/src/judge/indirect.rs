//! Judges what a command reaches through an alias or a package's script. Neither can ever allow a call.

use reins_types::rules::{Decision, Reason, RuleKind};

use super::{
    Judge,
    command::{JudgedAccesses, is_exact, shown},
};
use crate::{
    analysis::{Action, Expansion, Need, ScriptCall, ScriptReader},
    limits::MAX_NESTING,
};

impl Judge<'_> {
    pub(super) fn alias<'x>(&mut self, command: &str, alias: &'x Expansion, seen: &mut JudgedAccesses<'x>) {
        let rule = alias.named.as_ref().and_then(|named| self.allowing(named));
        let is_allowed = rule.is_some() || alias.named.as_ref().is_some_and(|it| it.need == Need::Nothing);
        let is_spelt_out = rule.is_some_and(is_exact);
        let start = self.parts.len();
        self.actions(command, &alias.actions, seen);
        self.keep_from(start, &alias.source, |by| match by.decision() {
            Decision::Allow => false,
            Decision::Agent => !is_allowed,
            Decision::Ask => !(is_spelt_out && matches!(by, Reason::Guard { .. })),
            Decision::Deny => true,
        });
    }

    /// Only a deny rule that surely matches counts here: a project's own scripts must raise no questions.
    pub(super) fn scripts(&mut self, call: &ScriptCall) {
        let mut lists = self.rules.iter().map(|rules| rules.list(RuleKind::Deny));
        if lists.all(|list| list.commands.is_empty() && list.reads.is_empty() && list.edits.is_empty()) {
            return;
        }
        let mut reader = self.script_reader.take().unwrap_or_else(|| ScriptReader::new(self.context));
        self.scripts_of(call, &mut reader, 0);
        self.script_reader = Some(reader);
    }

    fn scripts_of(&mut self, call: &ScriptCall, reader: &mut ScriptReader, depth: usize) {
        for (name, actions) in reader.scripts(call) {
            let start = self.parts.len();
            self.script_actions(&actions, reader, depth);
            let source = format!("the package.json script `{name}`");
            self.keep_from(start, &source, |by| by.decision() == Decision::Deny);
        }
    }

    fn script_actions(&mut self, actions: &[Action], reader: &mut ScriptReader, depth: usize) {
        for action in actions {
            match action {
                Action::Run(_) => self.actions("", std::slice::from_ref(action), &mut JudgedAccesses::new()),
                Action::File(access, _) if !access.varies => self.file(access, super::OwningCommand::Other),
                Action::Alias(alias) => {
                    let start = self.parts.len();
                    self.script_actions(&alias.actions, reader, depth);
                    self.keep_from(start, &alias.source, |by| by.decision() == Decision::Deny);
                }
                Action::Scripts(call) if depth < MAX_NESTING => self.scripts_of(call, reader, depth + 1),
                Action::File(..)
                | Action::Enter(_)
                | Action::Scripts(_)
                | Action::Sweep(_)
                | Action::Stash { .. }
                | Action::Syntax(_)
                | Action::Unreadable(_) => {}
            }
        }
    }

    /// Keeps those of the parts from `start` on that count, and notes that `source` led to them.
    fn keep_from(&mut self, start: usize, source: &str, counts: impl Fn(&Reason) -> bool) {
        for (text, by) in self.parts.split_off(start).into_iter().filter(|(_, by)| counts(by)) {
            let (own, via) = match self.routes.get(&text) {
                Some((own, inner)) => (own.clone(), format!("{}, then {inner}", shown(source))),
                None => (text, shown(source)),
            };
            let text = format!("{own} (through {via})");
            self.routes.insert(text.clone(), (own, via));
            self.parts.push((text, by));
        }
    }
}
